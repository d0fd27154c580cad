import json
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

from arena.cli import main

matplotlib.use("Agg")
# A shell's background job starts with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("arena", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("arena")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs the arena command in this process."""

    def run(*words):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main.run([str(word) for word in words])
        return Run(stop.value.code, *capsys.readouterr())

    digits = sys.get_int_max_str_digits()  # a command may lift this limit for its process
    yield run
    sys.set_int_max_str_digits(digits)


@pytest.fixture
def examples():
    return Path(__file__).parent.parent / "examples"
