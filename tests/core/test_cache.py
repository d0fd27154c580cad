import subprocess
import sys

from arena.jit.fingerprint import fingerprint

SCRIPT = """
import helpers
from arena.jit.kernels import kernel

@kernel
def outer(x):
    return helpers.inner(x)

print(outer(1), sum(outer.stats.cache_hits.values()))
"""
HELPER = "from arena.jit.kernels import helper\nSTEP = {}\n@helper\ndef inner(x):\n    return x {} STEP\n"


def test_the_cache_sees_edits_to_a_helper_in_another_file(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "script.py").write_text(SCRIPT)

    def run(step, operator):
        (tmp_path / "helpers.py").write_text(HELPER.format(step, operator))
        return subprocess.check_output([sys.executable, "-B", tmp_path / "script.py"], text=True).split()

    assert [run(5, "+"), run(5, "+"), run(6, "+"), run(6, "-")] == [
        ["6", "0"],
        ["6", "1"],
        ["7", "0"],
        ["-5", "0"],
    ]


def test_fingerprints_follow_captured_values():
    def adder(step):
        return lambda x: x + step

    assert fingerprint(adder(1)) == fingerprint(adder(1))
    assert len({fingerprint(adder(step)) for step in (1, 1.0, True, 2, (1, 2), ((1,), 2))}) == 6
