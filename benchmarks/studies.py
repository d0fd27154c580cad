"""What safety costs: saving, guarding and a cluster; and how time and memory grow with the work."""

import harness

# isort: split
import itertools
import logging
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np

import arena

NOISY = {"noise": 0.05, "seed": 1}


def tables(**settings):
    result = arena.Tournament(**{"workers": 1, **NOISY, **settings}).play()
    return result.ranking, result.payoff_matrix, result.wins, result.cooperation, result.outcomes


def wall(work, repeat=2):
    return harness.seconds(work, repeat=repeat, warm_up=False, clock=time.perf_counter)


def machines(count):
    chances = np.random.default_rng(0).random((count, 4))
    return [arena.strategies.memory_one(*row, name=f"m{index}") for index, row in enumerate(chances)]


def small():
    conditions = itertools.count()
    for what, work in [
        ("again", tables),
        ("with a noise not seen before", lambda: tables(noise=0.05 + next(conditions) * 1e-9)),
    ]:
        spent = harness.duration(harness.seconds(work, repeat=20))
        harness.row(f"ten classics, 100 repetitions, five tables, {what}", spent, "", "", "", True)


def saving():
    def saved(**settings):
        with tempfile.TemporaryDirectory() as out:
            return tables(out=out, **settings)

    assert all(a.equals(b) for a, b in zip(saved(), tables(), strict=True))
    for what, settings in [
        ("ten classics, 200,000 repetitions", {"repetitions": 200_000}),
        ("300 machines, 500 repetitions", {"players": machines(300), "repetitions": 500}),
    ]:
        plain, kept = harness.alternately(
            partial(tables, **settings), partial(saved, **settings), clock=time.perf_counter
        )
        cost, against = kept / plain - 1, f"without {harness.duration(plain)}"
        harness.row(
            f"{what}, with --out", harness.duration(kept), against, f"{cost:+.1%}", "under +10%", cost < 0.1
        )


def guarding():
    @arena.strategy
    def mirror(view):
        return view.theirs[-1] if view.turn else 0

    for repetitions in (2, 20_000):
        settings = {"players": [mirror], "against": ["classic"], "repetitions": repetitions}
        tables(**settings)
        guarded, bare = (
            wall(lambda t=timeout, s=settings: tables(timeout=t, **s), 3) for timeout in (30, None)
        )
        against, cost = f"unguarded {harness.duration(bare)}", f"{1000 * (guarded - bare):+.0f} ms"
        harness.row(
            f"a user's function, {repetitions:,} repetitions, guarded",
            harness.duration(guarded),
            against,
            cost,
            "",
            True,
        )


def cluster():
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as workers, Client(workers) as client:
        remote, local = tables(scheduler=client, repetitions=5000), tables(repetitions=5000)
        assert all(a.equals(b) for a, b in zip(remote, local, strict=True))
        here = wall(lambda: tables(repetitions=300_000, workers=2), repeat=1)
        there = wall(lambda: tables(repetitions=300_000, scheduler=client), repeat=1)
        against, share = f"two local workers {harness.duration(here)}", here / there
        harness.row("two Dask workers", harness.duration(there), against, f"{share:.0%}", "80%", share >= 0.8)
        scheduling(client, workers.scheduler)


def scheduling(client, scheduler):
    """The scheduler and the client run in this process. Matches without chance cost the workers nothing."""
    repetitions, tasks = 2_000_000, scheduler.n_tasks
    settings = {"players": ["tft"] * 10, "noise": 0, "repetitions": repetitions, "scheduler": client}
    spent = harness.seconds(lambda: tables(**settings), repeat=1, warm_up=False, clock=time.process_time)
    pieces = scheduler.n_tasks - tasks
    play = harness.seconds(lambda: tables(repetitions=repetitions // 100), repeat=1) * 100
    against, busy = f"it plays for {harness.duration(play / pieces)}", f"keeps {play / spent:.0f} cores busy"
    harness.row(
        "scheduler and client, for a piece", harness.duration(spent / pieces), against, busy, "", True
    )


def measured(count, turns, repetitions):
    script = f"""
import tempfile, time, arena, numpy as np
from studies import machines, tables
peak = lambda: int(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1])
with tempfile.TemporaryDirectory() as out:
    tables(out=out + "/warm")
    started = time.process_time()
    tables(players=machines({count}), turns={turns}, repetitions={repetitions}, out=out + "/run")
print(time.process_time() - started, peak() / 1000)
"""
    return np.array(subprocess.check_output([sys.executable, "-c", script], cwd=sys.path[0]).split(), float)


def growth():
    base = measured(30, 200, 500)
    for what, sizes, work in [
        ("entrants", (300, 200, 500), 301 * 300 / (31 * 30)),
        ("turns", (30, 2000, 500), 10),
        ("repetitions", (30, 200, 5000), 10),
    ]:
        seconds, megabytes = after = measured(*sizes)
        ours, (slower, larger) = f"{harness.duration(seconds)}, {megabytes:.0f} MB", after / base
        harness.row(
            f"30 machines with --out, ten times the {what}",
            ours,
            f"{harness.duration(base[0])}, {base[1]:.0f} MB",
            f"time {slower:.1f}x, memory {larger:.2f}x",
            f"within {work:.0f}x",
            max(slower, larger) <= work,
        )


if __name__ == "__main__":
    harness.run(small, saving, guarding, cluster, growth)
