"""Shared by the tests of stored, guarded and distributed tournaments."""

import subprocess
import sys
import time

import numpy as np
from pandas.testing import assert_frame_equal

from arena.tournaments.result import TABLES

# Each match that it starts leaves a mark, so tests can count and wait for matches in any process.
COUNTED = """
import time
from pathlib import Path

class Counted:
    '''Copies the opponent, and counts its matches.'''

    def act(self, view):
        if view.turn == 0:
            with open(Path(__file__).with_name("marks"), "a") as marks:
                marks.write("x")
            time.sleep({pause})
        return view.theirs[-1] if view.turn else int(view.random() < 0.5)
"""


def counted(folder, pause=0):
    (folder / "counted.py").write_text(COUNTED.format(pause=pause))
    (folder / "marks").write_text("")
    return str(folder / "counted.py")


def marks(folder):
    return (folder / "marks").stat().st_size


def assert_same(first, second):
    assert np.array_equal(first.tallies.rows, second.tallies.rows, equal_nan=True)
    for table in TABLES:
        assert_frame_equal(getattr(first, table), getattr(second, table), check_exact=True)
    assert (first.summary, first.interpreted, first.spec) == (second.summary, second.interpreted, second.spec)


def start_arena(*words):
    command = [sys.executable, "-m", "arena", "tournament", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and file.name != ".lock"}
