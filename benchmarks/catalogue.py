"""Axelrod's whole field in arena against Axelrod itself, and the catalogue's start-up."""

import harness

# isort: split
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

import arena
from arena import strategies

TURNS, NOISE = 200, 0.05


def field():
    import axelrod

    kinds = axelrod.short_run_time_strategies
    both = [
        (kind, ours) for kind, ours in zip(kinds, strategies.roster("axelrod"), strict=True) if ours.compiled
    ]
    harness.row(
        "Axelrod's short-running strategies compiled",
        len(both),
        f"of {len(kinds)}",
        "",
        190,
        len(both) >= 190,
    )
    players, results = [ours for _, ours in both], []

    def ours(repetitions):
        result = arena.Tournament(
            players, turns=TURNS, noise=NOISE, repetitions=repetitions, seed=1, workers=1
        ).play()
        results.append((result.ranking, result.payoff_matrix))
        assert not result.interpreted

    # A random sample of the pairings in which everyone appears equally often, as in the round-robin.
    rng = np.random.default_rng(1)
    sample = [pair for _ in range(6) for pair in enumerate(rng.permutation(len(both)))]
    entrants, scores = [kind() for kind, _ in both], []

    def peer():
        scores.clear()
        for seed, (row, column) in enumerate(sample):
            match = axelrod.Match(
                (entrants[row].clone(), entrants[column].clone()), TURNS, noise=NOISE, seed=seed
            )
            match.play()
            scores.append(match.final_score_per_turn()[0])

    ours(1)
    theirs, few, many = harness.alternately(peer, lambda: ours(10), lambda: ours(100))
    theirs /= len(sample) * TURNS
    turns = len(players) * (len(players) + 1) // 2 * TURNS
    for repetitions, taken, target in (10, few, None), (100, many, 1000):
        work = f"those, 5% noise, {repetitions} repetitions ({harness.duration(taken)} in all): a turn"
        harness.compare(work, taken / (turns * repetitions), "Axelrod's matches", theirs, target=target)
    gaps = results[-1][1].to_numpy()[tuple(np.transpose(sample))] - scores
    assert abs(gaps.mean()) < 4 * gaps.std() / len(gaps) ** 0.5


def start_up():
    def python(code, **variables):
        command = [sys.executable, "-c", code]
        return lambda: subprocess.run(command, check=True, capture_output=True, env=os.environ | variables)

    everyone = "strategies.roster('all') + strategies.roster('any-game')"
    enter = f"import arena; from arena import strategies; arena.Tournament({everyone}, turns=1, repetitions=1).play()"
    theirs = harness.seconds(python("import axelrod"), repeat=1, warm_up=False)
    harness.compare(
        "start Python and enter the whole catalogue, cached",
        harness.seconds(python(enter), repeat=2),
        "import axelrod",
        theirs,
        target=1,
    )
    with tempfile.TemporaryDirectory() as empty:
        started = time.perf_counter()
        spent = harness.seconds(python(enter, NUMBA_CACHE_DIR=empty), repeat=1, warm_up=False)
        waited = time.perf_counter() - started
    work, against = (
        "the same for the first time, by the wall clock",
        f"processor time {harness.duration(spent)}",
    )
    harness.row(work, harness.duration(waited), against, f"{spent / waited:.1f} cores busy", "", True)


if __name__ == "__main__":
    harness.run(field, start_up)
