"""Pivots in floating point on a tableau of integers, with a rigorous bound on the error of every entry.

A decision is taken only where the bounds prove it. They can prove a tie too: every entry, and every
2x2 minor, is a whole multiple of the grain, 1 / |determinant of the basis|, so one that is surely
smaller than that is zero. Bounds are doubled before use, which covers the rounding in computing them.

Tableaus are laid out as in `arena.solvers.simplex`, without an objective, padded with zeros to
whole lanes, and stacked in levels.
"""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper
from arena.solvers.lanes import WIDTH, count_from, if_equal, if_less, load, repeat, store

DOUBT = -2
ROUNDOFF = 2.0**-53
_UNDERFLOW = 1e-140


@helper
def sign(value: float, error: float, grain: float) -> int:
    """1, -1, 0 or `DOUBT`."""
    if abs(value) > 2 * error:
        return 1 if value > 0 else -1
    return 0 if 2 * (abs(value) + error) < grain else DOUBT


@helper
def bounded_pivot(
    values: Floats,
    errors: Floats,
    labels: Ints,
    grains: Floats,
    source: int,
    target: int,
    row: int,
    column: int,
) -> None:
    """Write the tableau at level `source`, pivoted on an entry that is surely not zero, to level `target`."""
    old, new, r, s = np.uint64(source), np.uint64(target), np.uint64(row), np.uint64(column)
    rows = values.shape[1]
    columns = labels.shape[1] - rows
    size, slip = abs(values[old, r, s]), 2 * errors[old, r, s]
    inverse = 1.0 / values[old, r, s]
    relative = errors[old, r, s] / (size - slip) + 4 * ROUNDOFF
    stretch = abs(inverse) * (1 + relative)
    for j in range(0, columns + 1, WIDTH):
        # The pivot's column takes over that of the leaving variable: exactly 1 in its row, and 0 elsewhere.
        keep = if_equal(count_from(j), column, 0.0, 1.0)
        lead = (load(values, (old, r, j)) * keep + (1.0 - keep)) * inverse
        lead_error = load(errors, (old, r, j)) * keep * stretch + abs(lead) * relative + _UNDERFLOW
        reach = abs(lead) + lead_error
        for i in range(rows):
            factor = repeat(values[old, i, s])
            value = load(values, (old, i, j)) * keep - factor * lead
            inherited = (
                load(errors, (old, i, j)) * keep + abs(factor) * lead_error + errors[old, i, s] * reach
            )
            store(values, (new, i, j), value)
            store(errors, (new, i, j), inherited + (ROUNDOFF * abs(value) + _UNDERFLOW))
        store(values, (new, r, j), lead)
        store(errors, (new, r, j), lead_error)
    for place in range(labels.shape[1]):
        labels[new, place] = labels[old, place]
    labels[new, column], labels[new, columns + row] = labels[old, columns + row], labels[old, column]
    grain = grains[old] / (size + slip)
    grains[new] = grain if grain > _UNDERFLOW else 0.0


@helper
def blocking_rows(
    values: Floats, errors: Floats, labels: Ints, grain: float, level: int, blockers: Ints, scratch: Floats
) -> bool:
    """Write `Tableau.blocking_row` of each column to `blockers[level]`. False if any is in doubt."""
    at, rows = np.uint64(level), values.shape[1]
    columns = labels.shape[1] - rows
    last = np.uint64(columns)
    for i in range(rows):
        scratch[1, i] = 1.0 / (abs(values[at, i, last]) + 8 * errors[at, i, last] + _UNDERFLOW)
        scratch[2, i] = values[at, i, last] - 8 * errors[at, i, last]
    # A column is settled if only one row could block within an upper bound on its step, 1 / `fastest`.
    # Each such row adds a mark, so that the sum tells both how many there are and which.
    for j in range(0, columns, WIDTH):
        fastest = marks = repeat(0.0)
        for i in range(rows):
            rate = (load(values, (at, i, j)) - 8.0 * load(errors, (at, i, j))) * scratch[1, i]
            fastest = if_less(fastest, rate, rate, fastest)
        mark = repeat(64.0)
        for i in range(rows):
            most = load(values, (at, i, j)) + 8.0 * load(errors, (at, i, j))
            marks += if_less(most, fastest * scratch[2, i], 0.0, mark)
            mark += 1.0
        store(scratch, (0, j), if_less(_UNDERFLOW, fastest, if_less(fastest, np.inf, marks, 0.0), 0.0))
    for j in range(columns):
        settled = 64 <= scratch[0, j] < 128
        row = int(scratch[0, j]) - 64 if settled else _contested_row(values, errors, labels, grain, level, j)
        if row < 0:
            return False
        blockers[at, j] = row
    return True


@helper
def _contested_row(
    values: Floats, errors: Floats, labels: Ints, grain: float, level: int, column: int
) -> int:
    rows, columns = values.shape[1], labels.shape[1] - values.shape[1]
    best = -1
    for row in range(rows):
        direction = sign(values[level, row, column], errors[level, row, column], grain)
        if direction == DOUBT:
            return DOUBT
        if direction == 1:
            lead = 1 if best < 0 else _lead(values, errors, grain, level, row, best, column, columns)
            for label in range(columns, columns + rows):
                if lead != 0:
                    break
                if label == labels[level, columns + row] or label == labels[level, columns + best]:
                    lead = 1 if label == labels[level, columns + best] else -1
                for j in range(columns):
                    if labels[level, j] == label:
                        lead = _lead(values, errors, grain, level, row, best, column, j)
            if lead == DOUBT:
                return DOUBT
            best = row if lead == 1 else best
    return best


@helper
def _lead(
    values: Floats, errors: Floats, grain: float, level: int, one: int, other: int, column: int, by: int
) -> int:
    """The sign of the amount by which row `one` has the smaller ratio of column `by` to `column`."""
    first, first_error = _product(values, errors, level, other, by, one, column)
    second, second_error = _product(values, errors, level, one, by, other, column)
    return sign(first - second, first_error + second_error, grain)


@helper
def _product(
    values: Floats, errors: Floats, level: int, i: int, j: int, k: int, m: int
) -> tuple[float, float]:
    a, b = values[level, i, j], values[level, k, m]
    a_error, b_error = errors[level, i, j], errors[level, k, m]
    return a * b, (abs(a) + a_error) * b_error + a_error * abs(b) + 2 * ROUNDOFF * abs(a * b)
