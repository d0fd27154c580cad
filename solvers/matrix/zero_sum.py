"""The value and optimal strategies of one matrix, whose row player maximises."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats
from arena.solvers.lp import maximise
from arena.solvers.matrix.payoffs import Mix, as_number, pure_mix, unit_scaled
from arena.solvers.rational import whole_array


@dataclass(frozen=True)
class Saddle:
    """`gap` is the distance between what the two mixes guarantee, so it bounds the error of `value`."""

    value: Any
    row_mix: Mix
    column_mix: Mix
    gap: float = 0.0


def solve_matrix(matrix: Array, *, exact: bool = True) -> Saddle:
    """Solve an array of ints, floats or Fractions."""
    row, column = int(matrix.min(axis=1).argmax()), int(matrix.max(axis=0).argmin())
    if matrix[row].min() == matrix[:, column].max():
        one = as_number(1, exact)
        mixes = pure_mix(row, matrix.shape[0], one), pure_mix(column, matrix.shape[1], one)
        return Saddle(as_number(matrix[row, column], exact), *mixes)
    return _in_fractions(matrix) if exact else _in_floats(matrix)


def _in_fractions(matrix: Array) -> Saddle:
    numerators, denominator = whole_array(matrix)
    low, high = numerators.min(), numerators.max()
    span = high - low
    best = maximise([1] * matrix.shape[1], numerators + (span - low), [span] * matrix.shape[0])
    return Saddle(
        (span / best.value - span + low) / denominator,
        tuple(price * span / best.value for price in best.prices),
        tuple(weight / best.value for weight in best.point),
    )


def _in_floats(matrix: Array) -> Saddle:
    from arena.solvers.stage import zero_sum_stage, zero_sum_workspace

    scaled = unit_scaled(matrix)
    rows, columns = scaled.shape
    row_mix, column_mix = np.empty(rows), np.empty(columns)
    workspace = zero_sum_workspace(rows, columns)
    zero_sum_stage(scaled, rows, columns, *workspace, row_mix, column_mix)
    if not _is_accurate(scaled, row_mix, column_mix):
        saddle = _in_fractions(matrix)
        row_mix, column_mix = np.array(saddle.row_mix, np.float64), np.array(saddle.column_mix, np.float64)
    rounded = matrix.astype(np.float64, copy=False)
    floor, ceiling = float((row_mix @ rounded).min()), float((rounded @ column_mix).max())
    return Saddle(
        floor / 2 + ceiling / 2, tuple(row_mix.tolist()), tuple(column_mix.tolist()), abs(ceiling - floor)
    )


def _is_accurate(scaled: Floats, row_mix: Floats, column_mix: Floats) -> bool:
    """Judged against a typical difference of payoffs, which one huge penalty does not inflate."""
    gap = (scaled @ column_mix).max() - (row_mix @ scaled).min()
    sample = scaled.ravel()[:: scaled.size // 1000 + 1]
    typical = np.median(np.abs(sample - np.median(sample))) or 1.0
    return bool(max(gap, 1e-16) <= 1e-8 * typical)
