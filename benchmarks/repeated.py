"""Equilibrium sets, exact round-robins and best responses, beside their peers."""

import tracemalloc

import harness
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


def compare_sets(work, games, discount):
    from scipy.spatial import QhullError

    solved = []
    for game in games:
        ours = solvers.equilibrium_payoffs(game, discount).vertices
        try:
            theirs = quantecon_set(game, discount)
        except (QhullError, ValueError):
            continue
        assert distance(ours, theirs) < 1e-6, work
        solved.append(game)
    ours = harness.seconds(lambda: [solvers.equilibrium_payoffs(game, discount) for game in solved])
    theirs = harness.seconds(lambda: [quantecon_set(game, discount) for game in solved], warm_up=False)
    harness.compare(
        f"Equilibrium set, {work}, discount {discount}",
        ours / len(solved),
        "QuantEcon",
        theirs / len(solved),
        target=5,
    )
    if len(solved) < len(games):
        refused = f"QuantEcon raises on {len(games) - len(solved)}"
        harness.row(f"The same {len(games)} games", "all answered", refused, "", "an answer", True)


def equilibrium_sets():
    rng = np.random.default_rng()
    for discount in (0.5, 0.8, 0.9):
        compare_sets("15x15 Cournot", [arena.get_game("cournot")], discount)
    for size, discount in [(3, 0.6), (5, 0.9), (10, 0.6), (30, 0.9)]:
        games = [arena.Game(*rng.random((2, size, size))) for _ in range(20)]
        compare_sets(f"random {size}x{size}", games, discount)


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
    exact = harness.seconds(lambda: scores(exact=True), warm_up=False)
    simulated = harness.seconds(lambda: scores(repetitions=10), warm_up=False)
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
