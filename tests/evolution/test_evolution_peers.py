import json
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.tournaments import Population

pytestmark = pytest.mark.peers
EGTTOOLS = json.loads(Path(__file__).with_name("egttools_answers.json").read_text())


def table(seed, *shape):
    return np.random.default_rng(seed).uniform(-2, 2, shape)


@pytest.mark.parametrize("case", EGTTOOLS["rare mutation"], ids=lambda case: case["size"])
def test_fixation_and_rare_mutation_agree_with_egttools(case):
    found = Population(np.array(case["payoffs"]), size=case["size"], selection=case["selection"]).invasions()
    fixation, unlike = np.array(case["fixation"]), ~np.eye(4, dtype=bool)
    assert found.fixation.to_numpy()[unlike] == pytest.approx(fixation.T[unlike], rel=1e-9)
    assert found.stationary.to_numpy() == pytest.approx(case["stationary"], rel=1e-7)


def test_mutation_is_that_of_egttools():
    case = EGTTOOLS["frequent mutation"]
    population, expected = Population(np.array(case["payoffs"]), size=case["size"]), case["shares"]
    average = population.simulate(200_000, mutation=case["mutation"], repetitions=30, seed=1).average
    assert (np.abs(average["share"] - expected) < average["high"] - average["low"]).all()


@pytest.mark.parametrize("alpha", [0.01, 0.3])
@pytest.mark.parametrize("shapes", [[(6, 6)], [(3, 4), (3, 4)]], ids=["one", "two"])
def test_alpha_rank_agrees_with_open_spiel(alpha, shapes):
    alpharank = pytest.importorskip("open_spiel.python.egt.alpharank")
    tables = [table(seed, *shape) for seed, shape in enumerate(shapes)]
    population = Population(tables[0] if len(tables) == 1 else arena.Game(*tables))
    expected = alpharank.compute(tables, m=50, alpha=alpha)[2]
    assert population.alpha_rank(alpha).masses.to_numpy() == pytest.approx(expected, abs=1e-8)


def test_replicator_equations_agree_with_nashpy():
    nashpy = pytest.importorskip("nashpy")
    first, second, times = table(1, 3, 3) + 2, table(2, 3, 3), np.linspace(0, 5, 11)
    expected = np.hstack(nashpy.Game(first, second).asymmetric_replicator_dynamics(timepoints=times))
    found = Population(arena.Game(first, second)).replicator(5, samples=10).shares
    assert found.to_numpy() == pytest.approx(expected, abs=1e-6)
    changes = np.array([[0.8, 0.2, 0], [0.1, 0.8, 0.1], [0, 0.3, 0.7]])
    expected = nashpy.Game(first).replicator_dynamics(timepoints=times, mutation_matrix=changes)
    found = Population(first, fitness="linear").replicator(5, samples=10, mutation=changes).shares
    assert found.to_numpy() == pytest.approx(expected, abs=1e-6)
