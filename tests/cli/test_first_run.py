import os
import pty
import subprocess
import sys

SCRIPT = """
import sys
from arena.cli import main
from arena.jit.kernels import kernel

main.run = lambda words: print(kernel(lambda x: x + 1)(1), kernel(lambda x: x + 2)(1))
main.main()
"""


def test_a_terminal_is_told_once_why_the_first_run_waits(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    def on_a_terminal():
        screen, terminal = pty.openpty()
        assert subprocess.check_output([sys.executable, "-c", SCRIPT], stderr=terminal) == b"2 3\n"
        os.write(terminal, b"end")
        os.close(terminal)
        with os.fdopen(screen, "rb", buffering=0) as shown:
            text = b""
            while not text.endswith(b"end"):
                text += shown.read(1000)
        return text

    assert on_a_terminal().count(b"Compiling") == 1
    assert on_a_terminal() == b"end"
