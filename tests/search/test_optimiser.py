import functools
import itertools

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

import arena
from arena.learners import Annealing, Box, HillClimbing, Space, four_peaks, maximise
from arena.learners.search.distributions import dependency_tree
from arena.learners.search.optimiser import METHODS

PEAKS = functools.partial(four_peaks, threshold=2)


def test_four_peaks_has_two_optima_of_2n_less_t_less_1():
    scores = PEAKS(list(itertools.product([0, 1], repeat=12)))
    assert (scores.max(), (scores == 21).sum(), scores[0], scores[-1]) == (21, 2, 12, 12)
    assert four_peaks([1] * 11 + [0] * 89, threshold=10) == 189


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_every_method_finds_the_optimum_of_four_peaks(method, seed):
    found = maximise(PEAKS, Space.bits(12), method, generations=500, target=21, seed=seed)
    assert found.fitness == PEAKS(found.best) == 21
    assert found.curve.best.is_monotonic_increasing


@pytest.mark.parametrize("method", METHODS)
def test_genes_of_unequal_sizes(method):
    sizes = np.array([1, 2, 7, 3, 12, 5, 9])
    found = maximise(lambda genes: genes.sum(axis=1), Space(sizes), method, generations=300, seed=1)
    assert found.best.tolist() == (sizes - 1).tolist()


@pytest.mark.parametrize("method", METHODS)
def test_reals_one_candidate_at_a_time(method):
    def bowl(point):
        return -((point[0] - 0.3) ** 2) - (point[1] + 2) ** 2

    found = maximise(
        bowl, Box([-5, -5], [5, 5], bits=12), method, vectorised=False, target=-1e-3, generations=500, seed=1
    )
    assert found.best == pytest.approx([0.3, -2], abs=0.04)


def trap(genes):
    """Every step towards the optimum, all ones, loses."""
    ones = genes.sum(axis=1)
    return np.where(ones == genes.shape[1], ones + 1, genes.shape[1] - ones)


def test_restarts_and_heat_escape_a_trap_that_holds_a_plain_climber():
    def rate(method):
        return np.mean(
            [
                maximise(trap, Space.bits(6), method, generations=150, target=7, seed=s).fitness == 7
                for s in range(20)
            ]
        )

    assert rate(HillClimbing(4, patience=10**6)) < 0.5 < rate(HillClimbing(4, patience=1))
    assert rate(Annealing(4, temperature=1e-9)) < 0.5 < rate(Annealing(4, temperature=1000))


def test_the_dependency_tree_is_the_maximum_spanning_tree_of_mutual_information():
    generator = np.random.default_rng(0)
    sizes = np.array([2, 3, 4, 2, 3, 5])
    genes = (generator.integers(3, size=(200, 1)) + generator.binomial(2, 0.2, (200, 6))) % sizes
    graph = nx.Graph(
        (a, b, {"weight": mutual_info_score(genes[:, a], genes[:, b])})
        for a, b in itertools.combinations(range(6), 2)
    )
    order, parents = dependency_tree(genes, sizes)
    assert {frozenset((gene, parents[gene])) for gene in order[1:]} == set(
        map(frozenset, nx.maximum_spanning_tree(graph).edges)
    )


@pytest.mark.parametrize(
    ("objective", "method", "message"),
    [
        (np.sum, "genetic", "vectorised=False"),
        (lambda g: np.full(len(g), np.nan), "mimic", "nan"),
        (PEAKS, "ga", "one of"),
    ],
)
def test_bad_input(objective, method, message):
    with pytest.raises(arena.ArenaError, match=message):
        maximise(objective, Space.bits(5), method)


def test_a_number_is_not_a_space():
    for call in (lambda: maximise(sum, 8), lambda: Space(8)):
        with pytest.raises(arena.ArenaError, match="give"):
            call()
