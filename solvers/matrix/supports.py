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
    block = payoffs[:, used]
    numerators, denominator = whole_array(block[list(best)])
    solved = solve_system([*([*row, -1, 0] for row in numerators.tolist()), [1] * len(used) + [0, 1]])
    if solved is None or min(solved[0][:-1]) < 0:
        return None
    (*weights, level), scale = solved
    earned, rounded = Fraction(level, scale * denominator), block.astype(np.float64)
    # Rows that fall short by far more than any rounding need no exact check.
    margin = 1e-9 * np.abs(rounded).max() + 1e-300
    close = rounded @ [weight / scale for weight in weights] >= float(earned) - margin
    close[list(best)] = False
    if close.any():
        rivals, unit = whole_array(block[close])
        if Fraction(rivals.dot(np.array(weights, dtype=object)).max(), scale * unit) > earned:
            return None
    return spread(weights, used, payoffs.shape[1]), earned
