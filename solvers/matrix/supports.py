"""From the supports that a search in floating point found to exact strategies."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from arena.core.arrays import Array
from arena.solvers.matrix.payoffs import Mix
from arena.solvers.rational import ZERO, solve_system, whole_array


def spread(weights: Sequence[int], actions: Sequence[int], count: int) -> Mix:
    """The mix over `count` actions that plays `actions` in proportion to `weights`."""
    mix, total = [ZERO] * count, sum(weights)
    for action, weight in zip(actions, weights, strict=True):
        if weight:
            mix[action] = Fraction(weight, total)
    return tuple(mix)


def equalise(payoffs: Array, best: Sequence[int], used: Sequence[int]) -> tuple[Mix, Fraction] | None:
    """The one mix of the columns `used` that makes all the rows `best` best responses, and what those earn."""
    numerators, denominator = whole_array(payoffs[:, used])
    equations = [[*row, -1, 0] for row in numerators[list(best)].tolist()]
    solved = solve_system([*equations, [1] * len(used) + [0, 1]])
    if solved is None:
        return None
    (*weights, earned), scale = solved
    if min(weights) < 0 or numerators.dot(np.array(weights, dtype=object)).max() > earned:
        return None
    return spread(weights, used, payoffs.shape[1]), Fraction(earned, scale * denominator)
