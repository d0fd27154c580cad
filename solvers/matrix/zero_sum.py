"""The value and optimal strategies of one matrix, whose row player maximises."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats
from arena.solvers.lp import maximise
from arena.solvers.matrix.payoffs import Mix, as_number, pure_mix, unit_scaled
from arena.solvers.matrix.supports import equalise
from arena.solvers.rational import whole_array

_COMPILED_FROM = 10_000
_ACCURACY = 1e-8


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
    if not exact:
        return _in_floats(matrix)
    return (_from_floats(matrix) if matrix.size > _COMPILED_FROM else None) or _in_fractions(matrix)


def _from_floats(matrix: Array) -> Saddle | None:
    """The exact solution with the supports of the floating-point one, unless ties make that ambiguous."""
    rows, columns = (np.flatnonzero(mix > 1e-12).tolist() for mix in _simplex(unit_scaled(matrix)))
    column_mix = equalise(matrix, rows, columns)
    row_mix = column_mix and equalise(-matrix.T, columns, rows)
    return Saddle(column_mix[1], row_mix[0], column_mix[0]) if row_mix and column_mix else None


def _in_fractions(matrix: Array) -> Saddle:
    numerators, denominator = whole_array(matrix)
    # The value is moved above 0, but no further than typical payoffs, or one huge one would drown the rest.
    low, high = numerators.min(axis=1).max(), numerators.max(axis=0).min()
    span = max(high - low, sorted(np.abs(numerators - low).flat)[numerators.size // 2])
    best = maximise([1] * matrix.shape[1], numerators + (span - low), [span] * matrix.shape[0])
    return Saddle(
        (span / best.value - span + low) / denominator,
        tuple(price * span / best.value for price in best.prices),
        tuple(weight / best.value for weight in best.point),
    )


def _simplex(scaled: Floats) -> tuple[Floats, Floats]:
    from arena.solvers.stage import zero_sum_stage, zero_sum_workspace

    rows, columns = scaled.shape
    row_mix, column_mix = np.empty(rows), np.empty(columns)
    zero_sum_stage(scaled, rows, columns, *zero_sum_workspace(rows, columns), row_mix, column_mix)
    return row_mix, column_mix


def _in_floats(matrix: Array) -> Saddle:
    """Where rounding spoils the answer, it is the exact one rounded."""
    scaled, rounded = unit_scaled(matrix), matrix.astype(np.float64, copy=False)
    row_mix, column_mix = _simplex(scaled)
    floor, ceiling = float((row_mix @ rounded).min()), float((rounded @ column_mix).max())
    scaled_gap = max((scaled @ column_mix).max() - (row_mix @ scaled).min(), 1e-16)
    # Errors are judged against small payoffs and small differences, which huge ones do not inflate.
    if scaled_gap <= _ACCURACY * _small(np.diff(_sample(scaled))) and (
        ceiling - floor <= _ACCURACY * max(abs(floor), _small(_sample(rounded)))
    ):
        mixes = tuple(row_mix.tolist()), tuple(column_mix.tolist())
        return Saddle(floor / 2 + ceiling / 2, *mixes, abs(ceiling - floor))
    saddle = solve_matrix(matrix)
    return Saddle(
        float(saddle.value), tuple(map(float, saddle.row_mix)), tuple(map(float, saddle.column_mix))
    )


def _sample(matrix: Floats) -> Floats:
    return matrix.ravel()[:: matrix.size // 997 + 1]


def _small(numbers: Floats) -> float:
    sizes = np.sort(np.abs(numbers[numbers != 0]))
    return float(sizes[len(sizes) // 20]) if len(sizes) else 1.0
