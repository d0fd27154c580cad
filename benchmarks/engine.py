"""The engine against Axelrod and EGTtools; its scaling, memory and start-up."""

import harness

# isort: split
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import arena
from arena.strategies.rosters import CLASSIC

COMMAND = str(Path(sys.executable).with_name("arena"))


def tournament(players=CLASSIC, workers=1, **settings):
    result = arena.Tournament(players, seed=1, workers=workers, **settings).play()
    return result.ranking, result.payoff_matrix, result.wins, result.cooperation, result.outcomes


def classics():
    import axelrod

    names = "TitForTat Grudger WinStayLoseShift Cooperator Defector Random GTFT TitFor2Tats "
    names += "SuspiciousTitForTat Alternator"
    players = [getattr(axelrod, name)() for name in names.split()]
    turns, peer_repetitions = 55 * 200, 40
    results = []

    def peer():
        played = axelrod.Tournament(players, turns=200, repetitions=peer_repetitions, noise=0.05, seed=1)
        results.append(played.play(progress_bar=False))

    theirs = harness.seconds(peer, repeat=2, warm_up=False) / (turns * peer_repetitions)
    for repetitions, target in ((20_000, 3000), (100, None)):
        ours = harness.seconds(lambda n=repetitions: tournament(noise=0.05, repetitions=n)) / (
            turns * repetitions
        )
        harness.compare(
            f"ten classics, 5% noise, {repetitions:,} repetitions: a turn",
            ours,
            "Axelrod",
            theirs,
            target=target,
        )
    difference = tournament(noise=0.05, repetitions=1000)[1].to_numpy() - results[0].payoff_matrix
    assert np.abs(difference).mean() < 0.05


def long_matches():
    from egttools.behaviors.NormalForm import TwoActions
    from egttools.games import NormalFormGame

    twins = {
        "tft": "TFT",
        "grim": "GRIM",
        "pavlov": "Pavlov",
        "allc": "Cooperator",
        "alld": "Defector",
        "stft": "SuspiciousTFT",
    }
    players, turns = [getattr(TwoActions, name)() for name in twins.values()], 5_000_000

    def peer():
        # EGTtools numbers defection 0.
        return NormalFormGame(turns, np.array([[1.0, 5], [0, 3]]), players).expected_payoffs().copy()

    assert np.allclose(tournament(twins, turns=turns)[1], peer(), atol=1e-5)
    theirs = harness.seconds(peer) / (21 * turns)
    for label, repetitions, shortcuts, target in [
        ("with the cycle shortcut", 1, True, 2),
        ("every turn played", 1, False, None),
        ("every turn of 16 repetitions played", 16, False, None),
    ]:
        settings = {"turns": turns, "repetitions": repetitions, "shortcuts": shortcuts}
        ours = harness.seconds(lambda s=settings: tournament(twins, **s), repeat=2) / (
            21 * turns * repetitions
        )
        harness.compare(
            f"deterministic matches of 5 million turns, {label}: a turn",
            ours,
            "EGTtools",
            theirs,
            target=target,
        )


def two_workers():
    settings = {"noise": 0.05, "repetitions": 50_000}
    one, two = (
        harness.seconds(lambda w=w: tournament(workers=w, **settings), clock=time.perf_counter)
        for w in (1, 2)
    )
    assert all(
        a.equals(b) for a, b in zip(tournament(**settings), tournament(workers=2, **settings), strict=True)
    )
    harness.compare("two workers, identical results", two, "one worker", one, target=1.7)


def peak_megabytes(machines, turns, repetitions):
    script = f"""
import arena, numpy as np
chances = np.random.default_rng(0).random(({machines}, 4))
players = [arena.strategies.memory_one(*row, name=str(index)) for index, row in enumerate(chances)]
result = arena.Tournament(players, turns={turns}, repetitions={repetitions}, noise=0.05, workers=1).play()
result.ranking, result.payoff_matrix, result.wins, result.cooperation, result.outcomes
print(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1])
"""
    return int(subprocess.check_output([sys.executable, "-c", script])) / 1000


def memory():
    tournament()
    base = peak_megabytes(1000, 200, 4)
    harness.row("1000 machines: peak memory", f"{base:.0f} MB", "", "", "under 1 GB", base < 1000)
    for what, before, after in [
        ("1000 machines, ten times the repetitions", base, peak_megabytes(1000, 200, 40)),
        ("10 machines, 100,000 times the turns", peak_megabytes(10, 100, 2), peak_megabytes(10, 10**7, 2)),
    ]:
        growth = after / before - 1
        harness.row(
            f"{what}: peak memory",
            f"{after:.0f} MB",
            f"{before:.0f} MB",
            f"{growth:+.1%}",
            "under +10%",
            growth < 0.1,
        )


def start_up():
    def timed(*words, cold=False):
        def work():
            with tempfile.TemporaryDirectory() as empty:
                environment = os.environ | ({"NUMBA_CACHE_DIR": empty} if cold else {})
                subprocess.run(words, check=True, capture_output=True, env=environment)

        return harness.seconds(work, repeat=2 if cold else 7, warm_up=not cold, clock=time.perf_counter)

    imports = timed(sys.executable, "-c", "import numpy, pandas, numba")
    for what, spent, limit in [
        ("`arena tournament`, warm", timed(COMMAND, "tournament"), 2),
        ("`arena tournament`, first run", timed(COMMAND, "tournament", cold=True), 15),
        ("`arena --help`", timed(COMMAND, "--help"), 1),
    ]:
        against = f"importing numpy, pandas, numba {harness.duration(imports)}"
        harness.row(
            what,
            harness.duration(spent),
            against,
            f"{spent / imports:.1f} times",
            f"within {limit}",
            spent <= limit * imports,
        )


if __name__ == "__main__":
    harness.run(classics, long_matches, two_workers, memory, start_up)
