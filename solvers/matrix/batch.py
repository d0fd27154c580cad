"""Many small zero-sum games at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arguments import float_array
from arena.core.arrays import Floats, frozen
from arena.core.errors import GameError
from arena.solvers.matrix.lockstep import solve_each
from arena.solvers.matrix.zero_sum import solve_matrix

_LOCKSTEP_UP_TO = 2500


@dataclass(frozen=True, repr=False, eq=False)
class MinimaxBatch:
    """The row player's `values` [game], both players' `strategies` [game, action], and the `gaps` [game]
    between what those guarantee, which bound the errors."""

    values: Floats
    strategies: tuple[Floats, Floats]
    gaps: Floats
    method: str = "simplex method in floating point"

    def __repr__(self) -> str:
        return f"{len(self.values):,} zero-sum games, each solved to within {self.gaps.max(initial=0):.1g}."


def minimax_batch(matrices: Any) -> MinimaxBatch:
    """Solve zero-sum games given as the row player's payoffs, [game, row, column], in floating point.

    >>> minimax_batch([[[1, -1], [-1, 1]], [[2, 3], [0, 1]]]).values.round(12) + 0
    array([0., 2.])
    """
    # A copy would take as long as the work.
    ready = isinstance(matrices, np.ndarray) and matrices.dtype == np.float64 and np.isfinite(matrices).all()
    payoffs = np.require(matrices, requirements=["C", "W"]) if ready else float_array(matrices, "matrices")
    if payoffs.ndim != 3 or 0 in payoffs.shape[1:]:
        raise GameError(f"matrices has shape {payoffs.shape}; give an array indexed [game, row, column]")
    count, rows, columns = payoffs.shape
    values, gaps = np.zeros(count), np.full(count, np.inf)
    row_mixes, column_mixes = np.empty((count, rows)), np.empty((count, columns))
    if rows * columns <= _LOCKSTEP_UP_TO:
        solve_each(payoffs, values, gaps, row_mixes, column_mixes)
    doubtful = np.flatnonzero(~(gaps <= 1e-10 * np.abs(values)))
    # A value near 0 is judged against the smallest payoff, which huge ones do not inflate.
    sizes = np.abs(payoffs[doubtful])
    for index in doubtful[
        ~(gaps[doubtful] <= 1e-10 * sizes.min(axis=(1, 2), where=sizes > 0, initial=1e300))
    ]:
        saddle = solve_matrix(payoffs[index], exact=False)
        values[index], gaps[index] = saddle.value, saddle.gap
        row_mixes[index], column_mixes[index] = saddle.row_mix, saddle.column_mix
    return MinimaxBatch(frozen(values), (frozen(row_mixes), frozen(column_mixes)), frozen(gaps))
