"""Evolutionary dynamics against EGTtools, OpenSpiel, Nashpy and Axelrod."""

import harness  # isort: skip

import tempfile
import tracemalloc
from functools import partial

import numpy as np

from arena.tournaments import Lattice, Population


def table(strategies):
    return np.random.default_rng(strategies).random((strategies, strategies))


def fermi_steps():
    import egttools

    payoffs, steps, population = table(5), 10**6, Population(table(5), size=100, workers=1)
    game = egttools.games.Matrix2PlayerGameHolder(5, payoffs)
    peer = egttools.numerical.PairwiseComparisonNumerical(100, game, 10**6)
    runs = []
    theirs = harness.seconds(
        lambda: runs.append(peer.run_with_mutation(steps, 1.0, 0.01, np.full(5, 20)).mean(axis=0)), repeat=1
    )
    ours = harness.seconds(lambda: population.simulate(steps, mutation=0.01, seed=1))
    shares = population.simulate(10**7, mutation=0.01, seed=1).average["share"]
    assert np.abs(shares - np.mean(runs, axis=0) / 100).max() < 0.1
    harness.compare(
        "a Fermi step, 5 strategies, 100 individuals", ours / steps, "EGTtools", theirs / steps, target=10
    )
    ours = harness.seconds(
        lambda: Population(payoffs, workers=1).simulate(1000, mutation=0.01, seed=1).shares
    )
    theirs = harness.seconds(lambda: peer.run_with_mutation(1000, 1.0, 0.01, np.full(5, 20)))
    harness.compare("1,000 such steps, each one kept", ours, "EGTtools", theirs, target=2)


def fixation_matrix():
    """The peer's whole matrix would take many minutes, so it is timed on some of the 39,800 pairs."""
    import egttools

    payoffs, pairs = table(200), [(mutant, (7 * mutant + 1) % 200) for mutant in range(0, 200, 10)]
    game = egttools.games.Matrix2PlayerGameHolder(200, payoffs)
    peer, found = egttools.analytical.PairwiseComparison(100, game), []
    theirs = harness.seconds(
        lambda: found.extend(peer.calculate_fixation_probability(*pair, 1.0) for pair in pairs),
        repeat=1,
        warm_up=False,
    )
    matrix = Population(payoffs).invasions().fixation.to_numpy()
    assert np.allclose([matrix[pair] for pair in pairs], found, rtol=1e-8, atol=1e-7)
    ours = harness.seconds(lambda: Population(payoffs).invasions().fixation)
    harness.compare(
        "fixation matrix, 200 strategies (peer: scaled up from 20 pairs)",
        ours,
        "EGTtools",
        theirs * 39_800 / len(pairs),
        target=2,
    )
    game = egttools.games.Matrix2PlayerGameHolder(20, table(20))
    theirs = harness.seconds(
        lambda: egttools.analytical.PairwiseComparison(
            100, game
        ).calculate_transition_and_fixation_matrix_sml(1.0),
        repeat=1,
        warm_up=False,
    )
    ours = harness.seconds(lambda: Population(table(20)).invasions().fixation)
    harness.compare("fixation matrix, 20 strategies", ours, "EGTtools", theirs, target=2)


def sparse_graph():
    """The same number of steps for each node, so that both graphs are equally far along."""
    for rule in ("fermi", "death-birth", "moran"):
        costs = []
        for side in (100, 1000):
            population = Population(table(3), graph=Lattice(side, neighbours=4), rule=rule, workers=1)
            runs = max(1, 10**6 // side**2)

            def run(steps, population=population, runs=runs):
                return harness.seconds(
                    lambda: population.simulate(steps, mutation=0.01, seed=1, samples=1, repetitions=runs),
                    repeat=2,
                )

            costs.append((run(2 * side**2) - run(1)) / (2 * side**2 * runs))
        small, large = map(harness.duration, costs)
        harness.row(
            f"a {rule} step at a million nodes",
            large,
            f"ten thousand nodes {small}",
            f"{costs[1] / costs[0]:.1f}x as long",
            "under 2x, waits for memory included",
            costs[1] < 2 * costs[0],
        )


def alpha_rank():
    from open_spiel.python.egt import alpharank

    payoffs, found = table(100), []
    theirs = harness.seconds(
        lambda: found.append(alpharank.compute([payoffs], alpha=0.1)[2]), repeat=1, warm_up=False
    )
    assert np.allclose(Population(payoffs).alpha_rank(0.1).masses, found[0])
    harness.compare(
        "alpha-rank, 100 strategies",
        harness.seconds(lambda: Population(payoffs).alpha_rank(0.1)),
        "OpenSpiel",
        theirs,
        target=2,
    )


def replicator():
    """EGTtools has the equation, and leaves it to scipy's `odeint`, as Nashpy does."""
    import egttools
    import nashpy
    from scipy.integrate import odeint

    times, cycle = np.linspace(0, 100, 1001), np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0.0]])
    Population(table(200)).replicator()  # Large enough to be compiled, and not interpreted.
    for name, payoffs, start in (
        ("rock-paper-scissors", cycle, np.array([0.6, 0.3, 0.1])),
        ("10 strategies", 5 * table(10), np.full(10, 0.1)),
        ("200 strategies", 5 * table(200), np.full(200, 0.005)),
    ):

        def ours(payoffs=payoffs, start=start):
            return Population(payoffs).replicator(100, start=start).shares

        peers = {
            "Nashpy": partial(nashpy.Game(payoffs).replicator_dynamics, y0=start, timepoints=times),
            "EGTtools": partial(
                odeint,
                lambda x, _, table: egttools.analytical.replicator_equation(x, table),
                start,
                times,
                (payoffs,),
            ),
        }
        for peer, theirs in peers.items():
            assert np.allclose(ours(), theirs(), atol=1e-3)
            seconds = [harness.seconds(each, repeat=10) for each in (ours, theirs)]
            harness.compare(f"replicator path, {name}", seconds[0], peer, seconds[1], target=2)


def moran_with_fresh_matches():
    import axelrod

    def theirs():
        players = [kind() for kind in (axelrod.TitForTat, axelrod.Random, axelrod.GTFT, axelrod.Defector)] * 5
        process = axelrod.MoranProcess(
            [each.clone() for each in players], turns=200, noise=0.01, mutation_rate=0.1, seed=1
        )
        for _ in range(5):
            next(process)

    population = Population(["tft", "random", "gtft", "always-defect"], noise=0.01, size=20, fitness="linear")
    ours = harness.seconds(lambda: population.simulate(300, mutation=0.1, sampled=True, seed=1), repeat=1)
    peer = harness.seconds(theirs, repeat=1, warm_up=False)
    harness.compare(
        "a Moran step with fresh matches, 20 individuals", ours / 300, "Axelrod", peer / 5, target=2
    )


def long_runs():
    population, peaks = Population(table(5), workers=1), []
    population.simulate(10)
    for steps in (10**5, 10**8):
        tracemalloc.start()
        plain = harness.seconds(
            lambda steps=steps: population.simulate(steps, mutation=0.01, seed=1), repeat=1, warm_up=False
        )
        peaks.append(tracemalloc.get_traced_memory()[1] / 1000)
        tracemalloc.stop()
    growth = peaks[1] / peaks[0]
    harness.row(
        "memory of 10^8 steps",
        f"{peaks[1]:.0f} kB",
        f"10^5 steps {peaks[0]:.0f} kB",
        f"{growth:.1f}x",
        "no growth",
        growth < 1.5,
    )
    with tempfile.TemporaryDirectory() as folder:
        population.simulate(10, out=f"{folder}/first")
        saving = harness.seconds(
            lambda: population.simulate(10**8, mutation=0.01, seed=1, out=f"{folder}/long"),
            repeat=1,
            warm_up=False,
        )
    harness.row(
        "10^8 steps, saved as they go",
        harness.duration(saving),
        f"not saved {harness.duration(plain)}",
        f"{saving / plain - 1:+.0%}",
        "under +10%",
        saving < 1.1 * plain,
    )


if __name__ == "__main__":
    harness.run(
        fermi_steps,
        fixation_matrix,
        sparse_graph,
        alpha_rank,
        replicator,
        moran_with_fresh_matches,
        long_runs,
    )
