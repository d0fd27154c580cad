import itertools
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from support.hard_games import KINDS, hard_game

from arena.core.errors import SolverError
from arena.solvers import stage
from arena.solvers.lp import maximise
from arena.solvers.rational import whole_array

SHAPES = [(1, 1), (1, 4), (3, 1), (2, 2), (3, 4), (5, 5)]


@pytest.mark.parametrize("shape", [(3, 4), (20, 16)], ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_exact_optimum_comes_with_its_proof(kind, shape):
    matrix, other = hard_game(kind, shape, 3).exact
    matrix = np.vstack([matrix - other, np.ones(shape[1], int)])
    bounds = matrix.sum(axis=1)  # feasible at all ones, and often not at the origin
    best = maximise(other[0], matrix, bounds)
    point, prices = np.array(best.point), np.array(best.prices)
    assert min(point) >= 0 and all(matrix @ point <= bounds)
    assert min(prices) >= 0 and all(prices @ matrix >= other[0])
    assert other[0] @ point == best.value == prices @ bounds


def test_beales_cycling_example():
    matrix = [[0.25, -8, -1, 9], [0.5, -12, -0.5, 3], [0, 0, 1, 0]]
    assert maximise([0.75, -20, 0.5, -6], matrix, [0, 0, 1]).value == 1.25


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(
    ("matrix", "bounds"), [([[1]], [-1]), ([[-1]], [1])], ids=["infeasible", "unbounded"]
)
def test_no_optimum_is_an_error(matrix, bounds, exact):
    with pytest.raises(SolverError):
        maximise([1], matrix, bounds, exact=exact)


def scipy_maximin(functions, constraints):
    """The most that the least of some linear functions can be, over distributions with constraints p <= 0."""
    rows = [[*-function, 1] for function in functions] + [[*row, 0] for row in constraints]
    size = len(functions[0])
    limits = [(0, None)] * size + [(None, None)]
    return -linprog([0] * size + [-1], rows, [0] * len(rows), [[1] * size + [0]], [1], limits).fun


def incentives(first, second):
    rows = []
    for axis, table in enumerate((first, second.T)):
        for told, instead in itertools.permutations(range(len(table)), 2):
            gain = np.zeros(table.shape)
            gain[told] = table[instead] - table[told]
            rows.append((gain.T if axis else gain).ravel())
    return np.array(rows).reshape(-1, first.size)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("kind", ["floats", "win or lose", "small integers", "all equal"])
def test_stage_solvers_agree_with_scipy(kind, shape):
    workspace = stage.correlated_workspace(5, 5)
    first, second = hard_game(kind, shape, 4).payoffs.copy()
    value, _ = stage.zero_sum_stage(first, *shape, *workspace, np.empty(5), np.empty(5))
    assert value == pytest.approx(scipy_maximin(first.T, []), abs=1e-9)
    a, b = first.ravel(), second.ravel()
    for objective, functions in enumerate([[a + b], [a, b], [a], [b]]):
        joint = np.empty(a.size)
        found = stage.correlated_stage(first, second, *shape, objective, *workspace, joint)
        assert found == pytest.approx((a @ joint, b @ joint, 0), abs=1e-8)
        expected = scipy_maximin(functions, incentives(first, second))
        assert min(function @ joint for function in functions) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("noise", [0, 1e-15, 1e-12, 1e-10, 1e-8, 1e-5, 1])
def test_stage_solvers_survive_the_near_ties_that_learning_makes(noise):
    rng = np.random.default_rng(5)
    workspace, x, y, joint = stage.correlated_workspace(5, 5), np.empty(5), np.empty(5), np.empty(25)
    for _ in range(200):
        base = rng.integers(-1, 2, (5, 5))[rng.integers(0, 5, 5)]
        first, second = base + noise * rng.random((5, 5)), noise * rng.random((5, 5)) - base
        value, _ = stage.zero_sum_stage(first, 5, 5, *workspace, x, y)
        assert (first @ y).max() - 1e-8 <= value <= (x @ first).min() + 1e-8
        stage.correlated_stage(first, second, 5, 5, stage.UTILITARIAN, *workspace, joint)
        assert joint.min() >= 0 and joint.sum() == pytest.approx(1)
        assert (incentives(first, second) @ joint).max() < 1e-6


@given(st.integers(0, 10**6), st.integers(0, 17), st.integers(-8, 16))
def test_an_array_of_floats_stands_for_its_shortest_decimals(seed, digits, size):
    table = np.random.default_rng(seed).normal(size=60).round(digits)
    table = np.array([float(f"{number!r}".partition("e")[0] + f"e{size}") for number in table.tolist()])
    numerators, denominator = whole_array(table)
    assert [F(numerator, denominator) for numerator in numerators] == [F(repr(x)) for x in table.tolist()]
