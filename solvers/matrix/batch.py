"""Many small zero-sum games at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arguments import float_array
from arena.core.arrays import Floats, frozen
from arena.core.errors import GameError
from arena.jit.kernels import kernel
from arena.solvers.matrix.zero_sum import solve_matrix
from arena.solvers.stage import zero_sum_stage, zero_sum_workspace


@dataclass(frozen=True, eq=False)
class MinimaxBatch:
    """The row player's `values` [game], both players' `strategies` [game, action], and the `gaps` [game]
    between what those guarantee, which bound the errors."""

    values: Floats
    strategies: tuple[Floats, Floats]
    gaps: Floats
    method: str = "simplex method in floating point"

    def __str__(self) -> str:
        return f"{len(self.values):,} zero-sum games, each solved to within {self.gaps.max(initial=0):.1g}."


def minimax_batch(matrices: Any) -> MinimaxBatch:
    """Solve zero-sum games given as the row player's payoffs, [game, row, column], in floating point.

    >>> minimax_batch([[[1, -1], [-1, 1]], [[2, 3], [0, 1]]]).values.round(12) + 0
    array([0., 2.])
    """
    payoffs = float_array(matrices, "matrices")
    if payoffs.ndim != 3 or 0 in payoffs.shape[1:]:
        raise GameError(f"matrices has shape {payoffs.shape}; give an array indexed [game, row, column]")
    count, rows, columns = payoffs.shape
    values, gaps = np.empty(count), np.empty(count)
    row_mixes, column_mixes = np.empty((count, rows)), np.empty((count, columns))
    _solve_each(payoffs, values, gaps, row_mixes, column_mixes)
    for index in np.flatnonzero(~(gaps <= 1e-9 * np.abs(values))):
        if not gaps[index] <= 1e-12 * np.median(np.abs(payoffs[index])):
            saddle = solve_matrix(payoffs[index])
            values[index], gaps[index] = saddle.value, 0.0
            row_mixes[index], column_mixes[index] = saddle.row_mix, saddle.column_mix
    return MinimaxBatch(frozen(values), (frozen(row_mixes), frozen(column_mixes)), frozen(gaps))


@kernel
def _solve_each(
    payoffs: Floats, values: Floats, gaps: Floats, row_mixes: Floats, column_mixes: Floats
) -> None:
    count, rows, columns = payoffs.shape
    tableau, labels = zero_sum_workspace(rows, columns)
    for k in range(count):
        values[k], gaps[k] = zero_sum_stage(
            payoffs[k], rows, columns, tableau, labels, row_mixes[k], column_mixes[k]
        )
