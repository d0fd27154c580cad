"""Timing and reporting for every benchmark. Import this first: it holds libraries to one thread.

Each script prints rows of one Markdown table, and exits with 1 if it misses a target.
"""

import os
import resource
import sys
import time

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"

_missed = []


def cpu_time():
    """Processor time of this process and of its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(work, *, repeat=3, warm_up=True, clock=cpu_time):
    """The best of `repeat` runs of `work()`."""
    if warm_up:
        work()
    spent = []
    for _ in range(repeat):
        started = clock()
        work()
        spent.append(clock() - started)
    return min(spent)


def alternately(*works, clock=cpu_time):
    """The best of three runs of each, taken in turns: for seconds at a time, a shared machine can be half as fast."""
    rounds = [[seconds(work, repeat=1, warm_up=False, clock=clock) for work in works] for _ in range(3)]
    return [min(spent) for spent in zip(*rounds, strict=True)]


def duration(value):
    scale, unit = next((s for s in [(1, "s"), (1e-3, "ms"), (1e-6, "µs")] if value >= s[0]), (1e-9, "ns"))
    return f"{value:,.0f} s" if value >= 1000 else f"{value / scale:.3g} {unit}"


def times(ratio):
    return f"{ratio:,.{0 if ratio >= 100 else 1 if ratio >= 0.1 else 2}f}x"


def compare(work, ours, peer_name, peer, *, target=None):
    """A row for two times in seconds; `target` is the least speed-up that counts."""
    ratio = peer / ours
    goal = "" if target is None else f"{target:,}x"
    row(
        work,
        duration(ours),
        f"{peer_name} {duration(peer)}",
        times(ratio),
        goal,
        target is None or ratio >= target,
    )


def row(work, ours, against, result, target, met):
    """A row for anything else, such as memory."""
    if not met:
        _missed.append(work)
    print(f"| {work} | {ours} | {against} | {result} | {target}{'' if met else ' (missed)'} |", flush=True)


def run(*benchmarks):
    """Run the given functions, or those of them that the command line names."""
    print("| work | arena | against | result | target |\n|---|---|---|---|---|")
    for benchmark in benchmarks:
        if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
            benchmark()
    sys.exit(1 if _missed else 0)
