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
import time
from pathlib import Path

from sweep_jobs import jobs

COMMAND = str(Path(sys.executable).with_name("arena"))
HEADER = """\
| work | command, first run | command | Python, first call | Python | peer | its script | its call | whole | call |
|---|---|---|---|---|---|---|---|---|---|"""
# The last line of a snippet is the call. Unless it is a slow peer's, it is repeated for two seconds and once more.
TIMER = """
import time
{setup}
def timed():
    started = time.perf_counter()
    {call}
    return time.perf_counter() - started
times = [timed()]
first = time.time()
again = {compiles} or times[0] < 1
while again and time.time() < first + 2:
    times.append(timed())
times += [timed()] if again else []
print(first, min(times))
"""


def output(words, cache=None):
    environment = os.environ | ({} if cache is None else {"NUMBA_CACHE_DIR": cache})
    done = subprocess.run(words, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def whole_process(words, cache, repeat=1):
    return harness.seconds(
        lambda: output(words, cache), repeat=repeat, warm_up=False, clock=time.perf_counter
    )


def first_and_later(snippet, cache=None, *, compiles):
    """From the start of Python to the end of the first call, and the best time of a call."""
    setup, _, call = snippet.rpartition("\n")
    script, started = TIMER.format(setup=setup, call=call, compiles=compiles), time.time()
    first, best = map(float, output([sys.executable, "-c", script], cache).split()[-2:])
    return first - started, best


def measure(job):
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as another:
        words = [COMMAND, *shlex.split(job.command)]
        cold, warm = whole_process(words, one), whole_process(words, one, repeat=2)
        first, later = first_and_later(f"import arena\n{job.python}", another, compiles=True)
    cells = [job.name, *map(harness.duration, (cold, warm, first, later))]
    if job.peer is None:
        return [*cells, *[""] * 5]
    if compiles := job.peer == "QuantEcon":
        first_and_later(job.peer_python, compiles=True)  # to fill its cache
    whole, call = first_and_later(job.peer_python, compiles=compiles)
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
