"""Equilibrium sets, exact round-robins and best responses, beside their peers."""

import tempfile
import tracemalloc
from collections import Counter

import harness
import loky
import numpy as np

import arena
from arena import solvers, strategies


def quantecon_set(game, discount):
    from quantecon.game_theory import NormalFormGame, RepeatedGame

    hull = RepeatedGame(NormalFormGame(np.stack(game.payoffs, axis=-1)), discount).equilibrium_payoffs()
    return hull.points[hull.vertices]


def distance(first, second):
    """Between two convex sets, by how far each reaches in 360 directions."""
    ways = np.array([np.cos(np.radians(np.arange(360))), np.sin(np.radians(np.arange(360)))])
    return np.abs((np.array(first) @ ways).max(axis=0) - (np.array(second) @ ways).max(axis=0)).max()


def quantecon_answer(game, discount):
    try:
        return quantecon_set(game, discount)
    except Exception as error:
        return type(error).__name__


def compare_sets(work, games, discount, checker):
    solved, failures = [], Counter()
    for game, theirs in zip(
        games, checker.map(quantecon_answer, games, [discount] * len(games)), strict=True
    ):
        ours = solvers.equilibrium_payoffs(game, discount).vertices
        if isinstance(theirs, str):
            failures[theirs] += 1
        elif not ours or distance(ours, theirs) > 1e-6:
            failures["another set"] += 1
        else:
            solved.append(game)
    ours = harness.seconds(lambda: [solvers.equilibrium_payoffs(game, discount) for game in solved])
    theirs = harness.seconds(lambda: [quantecon_set(game, discount) for game in solved], repeat=2)
    harness.compare(
        f"Equilibrium set, {work}, discount {discount}",
        ours / len(solved),
        "QuantEcon",
        theirs / len(solved),
        target=5,
    )
    if failures:
        listed = ", ".join(f"{kind} on {count}" for kind, count in failures.items())
        harness.row(
            f"The same {len(games)} games",
            "all answered",
            f"QuantEcon: {listed}",
            "",
            "an answer",
            "another set" not in failures,
        )


def equilibrium_sets():
    """QuantEcon can write past an array's end, so a process with bounds checks first finds where it is safe."""
    rng = np.random.default_rng()
    with tempfile.TemporaryDirectory() as cache:
        checker = loky.ProcessPoolExecutor(1, env={"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": cache})
        for discount in (0.5, 0.8, 0.9):
            compare_sets("15x15 Cournot", [arena.get_game("cournot")], discount, checker)
        for size, discount in [(3, 0.8), (5, 0.9), (10, 0.6), (20, 0.8)]:
            games = [arena.Game(*rng.random((2, size, size))) for _ in range(10)]
            compare_sets(f"random {size}x{size}", games, discount, checker)
        checker.shutdown()


def exact_round_robin():
    roster = [
        strategies.memory_one(*chances, name=f"m{i}")
        for i, chances in enumerate(np.random.default_rng().random((1000, 4)))
    ]

    def scores(**settings):
        return (
            arena.Tournament(roster, noise=0.05, workers=1, **settings)
            .play()
            .ranking.set_index("name")["score"]
        )

    assert (scores(exact=True) - scores(repetitions=10)).abs().max() < 0.02
    exact = harness.seconds(lambda: scores(exact=True), warm_up=False, repeat=2)
    simulated = harness.seconds(lambda: scores(repetitions=10), warm_up=False, repeat=2)
    harness.compare(
        "Exact round-robin, 1000 memory-one, 200 turns, noise",
        exact,
        "10 simulated repetitions",
        simulated,
        target=1,
    )


def best_responses():
    rng, count = np.random.default_rng(), 10_000
    opponent = strategies.Machine(rng.dirichlet([1, 1], count), rng.integers(count, size=(count, 2, 2)))
    for discount in (0.99, 1):
        took = harness.seconds(lambda discount=discount: solvers.best_response("pd", opponent, discount))
        tracemalloc.start()
        reply = solvers.best_response("pd", opponent, discount)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        work = f"Best response to 10,000 random states {reply.horizon}"
        harness.row(
            work, harness.duration(took), "one dense matrix 800 MB", f"{peak:.0f} MB", "sparse", peak < 80
        )


if __name__ == "__main__":
    harness.run(equilibrium_sets, exact_round_robin, best_responses)
