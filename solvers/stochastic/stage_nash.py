"""One Nash equilibrium of a small game, in floating point, for kernels that need millions."""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper
from arena.solvers import stage
from arena.solvers.matrix.path_kernel import ARRIVED, VALUES, advance, empty_path
from arena.solvers.simplex import normalise

_empty_path = helper(empty_path)


@helper
def best_cell(first: Floats, second: Floats, rows: int, columns: int, stable: bool) -> int:
    """The first outcome with the highest total; if `stable`, among the pure equilibria, or -1."""
    best, highest = -1, -np.inf
    for i in range(rows):
        for j in range(columns):
            total = first[i, j] + second[i, j]
            fit = total > highest
            for other in range(rows if stable and fit else 0):
                fit = fit and first[other, j] <= first[i, j]
            for other in range(columns if stable and fit else 0):
                fit = fit and second[i, other] <= second[i, j]
            if fit:
                best, highest = i * columns + j, total
    return best


@helper
def mixed_equilibrium(
    first: Floats, second: Floats, rows: int, columns: int, row_mix: Floats, column_mix: Floats
) -> float:
    """The end of the first Lemke-Howson path that holds up, and the most that a deviation would gain."""
    count, largest = rows + columns, 1e-300
    for i in range(rows):
        for j in range(columns):
            largest = max(largest, abs(first[i, j]), abs(second[i, j]))
    of_row, of_column = np.empty((rows, columns)), np.empty((columns, rows))
    for i in range(rows):
        for j in range(columns):
            of_row[i, j], of_column[j, i] = 2 + second[i, j] / largest, 2 + first[i, j] / largest
    lines, labels = _empty_path(rows, columns)
    gain = np.inf
    for dropped in range(count):
        if advance(of_row, of_column, lines, labels, dropped, dropped, 200 * count) == ARRIVED:
            _read_mix(lines[0, VALUES], labels[0], 0, rows, columns, row_mix)
            _read_mix(lines[1, VALUES], labels[1], rows, columns, rows, column_mix)
            gain = _regret(first, second, rows, columns, row_mix, column_mix)
            if gain <= stage.ACCURACY * largest:
                break
    return gain


@helper
def _read_mix(values: Floats, labels: Ints, first_label: int, count: int, others: int, mix: Floats) -> None:
    for action in range(count):
        mix[action] = 0.0
    for row in range(others):
        if 0 <= labels[row] - first_label < count:
            mix[labels[row] - first_label] = max(values[row], 0.0)
    normalise(mix, count)


@helper
def _regret(
    first: Floats, second: Floats, rows: int, columns: int, row_mix: Floats, column_mix: Floats
) -> float:
    row_best = column_best = -np.inf
    row_mean = column_mean = 0.0
    for i in range(rows):
        payoff = 0.0
        for j in range(columns):
            payoff += first[i, j] * column_mix[j]
        row_best, row_mean = max(row_best, payoff), row_mean + row_mix[i] * payoff
    for j in range(columns):
        payoff = 0.0
        for i in range(rows):
            payoff += second[i, j] * row_mix[i]
        column_best, column_mean = max(column_best, payoff), column_mean + column_mix[j] * payoff
    return max(row_best - row_mean, column_best - column_mean)
