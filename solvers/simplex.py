"""One small compiled simplex method, for loops in which a call to scipy would be all the cost.

A tableau holds {x >= 0 : A x <= b} in its top left corner: `rows` constraints on `columns`
variables, then b as a further column and minus the objective as a further row. `labels` names the
variable of each column and then of each row: x from 0, and after it the slacks.
"""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper
from arena.solvers.lanes import WIDTH, load, store

# These suit entries scaled to about 1.
LEAST_GAIN = 1e-12
LEAST_PIVOT = 1e-11
_TIE = 1e-14


@helper
def pivot(tableau: Floats, labels: Ints, rows: int, columns: int, row: int, column: int) -> None:
    """Exchange the basic variable of `row` for the nonbasic variable of `column`."""
    # Unsigned indices spare numba its test for negative ones.
    r, s = np.uint64(row), np.uint64(column)
    inverse, whole = 1.0 / tableau[r, s], (columns + 1) // WIDTH * WIDTH
    for j in range(columns + 1):
        tableau[r, j] *= inverse
    for i in range(rows + 1):
        factor = tableau[i, s]
        if i != row and factor != 0.0:
            for j in range(0, whole, WIDTH):
                store(tableau, (i, j), load(tableau, (i, j)) - factor * load(tableau, (r, j)))
            for k in range(np.uint64(whole), np.uint64(columns + 1)):
                tableau[i, k] -= factor * tableau[r, k]
            tableau[i, s] = -factor * inverse
    tableau[r, s] = inverse
    labels[column], labels[columns + row] = labels[columns + row], labels[column]


@helper
def maximise(tableau: Floats, labels: Ints, rows: int, columns: int, again: bool) -> None:
    """Pivot from the origin, which must be feasible, to an optimum. The caller checks what is reached.

    A path through a tiny pivot loses digits. To win them back, write the tableau afresh and call with
    `again`: that goes straight to the last call's basis by the largest pivots, and corrects it from there.
    The row below the objective is scratch space, and so is a second half of `labels`.
    """
    count = rows + columns
    if again:
        for place in range(count):
            labels[count + labels[place]] = place >= columns
    for label in range(count):
        labels[label] = label
    returning = again
    for _ in range(20 * count):
        row = column = -1
        if returning:
            row, column = _pivot_towards_basis(tableau, labels, rows, columns)
            returning = row >= 0
        if again and row < 0:
            row, column = _dual_pivot(tableau, rows, columns)
        if row < 0:
            column = _steepest_column(tableau, rows, columns)
            row = _blocking_row(tableau, rows, columns, column) if column >= 0 else -1
        if row < 0:
            return
        pivot(tableau, labels, rows, columns, row, column)


@helper
def _pivot_towards_basis(tableau: Floats, labels: Ints, rows: int, columns: int) -> tuple[int, int]:
    wanted = rows + columns
    row, column, largest = -1, -1, 1e-14
    for i in range(rows):
        if not labels[wanted + labels[columns + i]]:
            for j in range(columns):
                if labels[wanted + labels[j]] and abs(tableau[i, j]) > largest:
                    row, column, largest = i, j, abs(tableau[i, j])
    return row, column


@helper
def _dual_pivot(tableau: Floats, rows: int, columns: int) -> tuple[int, int]:
    """A step of the dual simplex method on the most negative variable, if there is one."""
    row, lowest = -1, -LEAST_GAIN
    for i in range(rows):
        if tableau[i, columns] < lowest:
            row, lowest = i, tableau[i, columns]
    column, step = -1, np.inf
    for j in range(columns if row >= 0 else 0):
        if tableau[row, j] < -LEAST_PIVOT:
            ratio = (max(tableau[rows, j], 0.0) + LEAST_GAIN) / -tableau[row, j]
            if ratio < step:
                column, step = j, ratio
    return (row, column) if column >= 0 else (-1, -1)


@helper
def _steepest_column(tableau: Floats, rows: int, columns: int) -> int:
    """The edge that gains most for its length, or in a small tableau for a unit of its variable."""
    costs, lengths = np.uint64(rows), np.uint64(rows + 1)
    for j in range(columns):
        tableau[lengths, j] = 1.0
    if min(rows, columns) > 12:
        whole = columns // WIDTH * WIDTH
        for i in range(rows):
            for j in range(0, whole, WIDTH):
                entries = load(tableau, (i, j))
                store(tableau, (lengths, j), load(tableau, (lengths, j)) + entries * entries)
            for k in range(np.uint64(whole), np.uint64(columns)):
                tableau[lengths, k] += tableau[i, k] * tableau[i, k]
    best, steepest = -1, 0.0
    for j in range(columns):
        cost = tableau[costs, j]
        slope = cost * cost / tableau[lengths, j] if cost < -LEAST_GAIN else 0.0
        if slope > steepest:
            best, steepest = j, slope
    return best


@helper
def _blocking_row(tableau: Floats, rows: int, columns: int, column: int) -> int:
    """Harris's ratio test: the largest pivot among the rows that all but tie for first."""
    s, last = np.uint64(column), np.uint64(columns)
    step = np.inf
    for i in range(rows):
        rate = tableau[i, s]
        step = min(step, (max(tableau[i, last], 0.0) + _TIE) / rate if rate > LEAST_PIVOT else np.inf)
    best, largest = -1, LEAST_PIVOT
    for i in range(rows):
        rate = tableau[i, s] if tableau[i, last] <= step * tableau[i, s] else 0.0
        if rate > largest:
            best, largest = i, rate
    if best >= 0:
        tableau[best, last] = max(tableau[best, last], 0.0)
    return best


@helper
def read_prices(tableau: Floats, labels: Ints, rows: int, columns: int, prices: Floats, count: int) -> None:
    """The shadow prices of the first `count` constraints, scaled to sum to one."""
    for i in range(count):
        prices[i] = 0.0
    for j in range(columns):
        if columns <= labels[j] < columns + count:
            prices[labels[j] - columns] = max(tableau[rows, j], 0.0)
    normalise(prices, count)


@helper
def normalise(weights: Floats, count: int) -> None:
    total = 0.0
    for i in range(count):
        total += weights[i]
    for i in range(count):
        weights[i] = weights[i] / total if total > 0.0 else 1.0 / count
