"""Every feature from start to answer: by command and from Python, first run and later ones, beside a peer's script.

Inputs are drawn anew for each run. Give words to run only the jobs whose names hold one of them.
"""

import harness

# isort: split
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from sweep_jobs import jobs

COMMAND = str(Path(sys.executable).with_name("arena"))
HEADER = """\
| work | command, first run | command | Python, first call | Python | peer | its script | its call | whole | call |
|---|---|---|---|---|---|---|---|---|---|"""
# The last line of a snippet is the call. It is repeated for up to two seconds, unless a peer took longer than that.
TIMER = """
import time
{setup}
def timed():
    started = time.process_time()
    {call}
    return time.process_time() - started
times = [timed()]
first = time.process_time()
while len(times) < {least} or (sum(times) < 2 and len(times) < 20):
    times.append(timed())
print(first, min(times))
"""


def output(words, cache=None):
    environment = os.environ | ({} if cache is None else {"NUMBA_CACHE_DIR": cache})
    done = subprocess.run(words, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def whole_process(words, cache=None, repeat=1):
    return harness.seconds(lambda: output(words, cache), repeat=repeat, warm_up=False)


def first_and_later(snippet, cache=None, least=1):
    """From the start of Python to the end of the first call, and the best time of at least `least` calls."""
    setup, _, call = snippet.rpartition("\n")
    script = TIMER.format(setup=setup, call=call, least=least)
    return tuple(map(float, output([sys.executable, "-c", script], cache).split()[-2:]))


def measure(job):
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as another:
        words = [COMMAND, *shlex.split(job.command)]
        cold, warm = whole_process(words, one), whole_process(words, one, repeat=2)
        first, later = first_and_later(f"import arena\n{job.python}", another, least=3)
    cells = [job.name, *map(harness.duration, (cold, warm, first, later))]
    if job.peer is None:
        return [*cells, *[""] * 5]
    if job.peer == "QuantEcon":
        first_and_later(job.peer_python)  # it compiles too, and keeps most of that
    whole, call = first_and_later(job.peer_python, least=2 if job.peer == "QuantEcon" else 1)
    shown = [*map(harness.duration, (whole, call)), harness.times(whole / warm), harness.times(call / later)]
    return [*cells, job.peer, *shown]


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(HEADER)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for job in jobs():
            if len(sys.argv) == 1 or any(word in job.name for word in sys.argv[1:]):
                print(f"| {' | '.join(measure(job))} |", flush=True)
