"""Compiled solvers of one small game, for kernels that solve millions. They allocate nothing.

Make a workspace once, for the largest game to come. Each solver reads the top left `rows` by
`columns` corner of its payoffs, so one buffer serves games of any smaller size:

    tableau, labels = zero_sum_workspace(5, 5)
    value, gap = zero_sum_stage(payoffs, 5, 4, tableau, labels, row_mix, column_mix)

Each checks its own answer against the payoffs and returns the error that it measured. That is
usually below 1e-12 of the range of the payoffs. It tries again if it is above `ACCURACY` of it.
"""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper, kernel
from arena.solvers.simplex import maximise, normalise, read_prices

ACCURACY = 1e-9
UTILITARIAN, EGALITARIAN, BEST_FOR_ROW, BEST_FOR_COLUMN = range(4)

# Odd attempts refine the one before; even ones start afresh, jogged further off their ties.
_ATTEMPTS = 12
_GOLDEN = 0.6180339887498949


@kernel
def zero_sum_workspace(rows: int, columns: int) -> tuple[Floats, Ints]:
    return np.empty((rows + 2, columns + 1)), np.empty(2 * (rows + columns), np.int64)


@kernel
def correlated_workspace(rows: int, columns: int) -> tuple[Floats, Ints]:
    """It is large enough for `zero_sum_stage` too."""
    height, width = rows * columns + 1, rows * (rows - 1) + columns * (columns - 1) + 2
    return np.empty((height + 2, width + 1)), np.empty(2 * (height + width), np.int64)


@kernel
def zero_sum_stage(
    payoffs: Floats,
    rows: int,
    columns: int,
    tableau: Floats,
    labels: Ints,
    row_mix: Floats,
    column_mix: Floats,
) -> tuple[float, float]:
    """The value to the row player, who maximises, and the gap between what the two mixes guarantee.

    Optimal strategies are written to `row_mix` and `column_mix`. Of several saddle points, the first is taken.
    """
    low, high = _extremes(payoffs, rows, columns)
    floor, ceiling = _play_safe(payoffs, rows, columns, row_mix, column_mix)
    unit = 1.0 / (high - low)
    for attempt in range(_ATTEMPTS):
        if floor == ceiling or (attempt > 0 and ceiling - floor <= ACCURACY * (high - low)):
            break
        # Maximise the sum of y subject to (payoffs + shift) y <= 1.
        start = attempt // 2
        jog = 1e-13 * 10.0**start if start else 0.0
        for i in range(rows):
            for j in range(columns):
                tableau[i, j] = 1.0 + (payoffs[i, j] - low) * unit
            tableau[i, columns] = 1.0 + jog * _scatter(i + start * rows)
        for j in range(columns):
            tableau[rows, j] = -1.0 - jog * _scatter(j + start * columns)
            column_mix[j] = 0.0
        tableau[rows, columns] = 0.0
        maximise(tableau, labels, rows, columns, attempt % 2 == 1)
        read_prices(tableau, labels, rows, columns, row_mix, rows)
        for i in range(rows):
            if labels[columns + i] < columns:
                column_mix[labels[columns + i]] = max(tableau[i, columns], 0.0)
        normalise(column_mix, columns)
        floor, ceiling = _guarantees(payoffs, rows, columns, row_mix, column_mix, low)
    return floor + 0.5 * (ceiling - floor), max(ceiling - floor, 0.0)


@kernel
def correlated_stage(
    row_payoffs: Floats,
    column_payoffs: Floats,
    rows: int,
    columns: int,
    objective: int,
    tableau: Floats,
    labels: Ints,
    joint: Floats,
) -> tuple[float, float, float]:
    """Each player's payoff in a correlated equilibrium, and the most that a deviation would gain.

    The equilibrium is the best for `objective`, one of this module's four, to within `ACCURACY`.
    The chance of each outcome is written to `joint[row * columns + column]`.
    """
    cells, width = rows * columns, rows * (rows - 1) + columns * (columns - 1) + 2
    row_low, row_high = _extremes(row_payoffs, rows, columns)
    column_low, column_high = _extremes(column_payoffs, rows, columns)
    row_range, column_range = max(row_high - row_low, 1e-300), max(column_high - column_low, 1e-300)
    row_gain = column_gain = 0.0
    # The dual program is solved: its origin is feasible, and is optimal if the best outcome is stable.
    for attempt in range(_ATTEMPTS):
        start = attempt // 2
        for cell in range(cells + 2):
            for j in range(width + 1):
                tableau[cell, j] = 0.0
        _write_objective(row_payoffs, column_payoffs, rows, columns, objective, tableau, width, start)
        _write_incentives(row_payoffs, column_payoffs, rows, columns, tableau, row_range, column_range)
        for j in range(2, width):
            tableau[cells + 1, j] = 1e-11 * 10.0**start if start else 0.0
        maximise(tableau, labels, cells + 1, width, attempt % 2 == 1)
        read_prices(tableau, labels, cells + 1, width, joint, cells)
        row_gain, column_gain = _deviation_gains(row_payoffs, column_payoffs, rows, columns, joint)
        if max(row_gain / row_range, column_gain / column_range) <= ACCURACY * 10.0 ** max(start - 1, 0):
            break
    row_value = column_value = 0.0
    for i in range(rows):
        for j in range(columns):
            row_value += joint[i * columns + j] * row_payoffs[i, j]
            column_value += joint[i * columns + j] * column_payoffs[i, j]
    return row_value, column_value, max(row_gain, column_gain)


@helper
def _scatter(index: int) -> float:
    """Numbers between 0 and 1 with no linear pattern, to break ties with."""
    spread = (index + 1) * _GOLDEN
    spread = (spread - int(spread) + 3.0) ** 3 * 7.0
    return spread - int(spread)


@helper
def _extremes(payoffs: Floats, rows: int, columns: int) -> tuple[float, float]:
    low = high = payoffs[0, 0]
    for i in range(rows):
        for j in range(columns):
            low, high = min(low, payoffs[i, j]), max(high, payoffs[i, j])
    return low, high


@helper
def _play_safe(
    payoffs: Floats, rows: int, columns: int, row_mix: Floats, column_mix: Floats
) -> tuple[float, float]:
    """Write each player's safest action as a mix, and return what the two guarantee."""
    floor, ceiling, row, column = -np.inf, np.inf, 0, 0
    for i in range(rows):
        worst, row_mix[i] = np.inf, 0.0
        for j in range(columns):
            worst = min(worst, payoffs[i, j])
        if worst > floor:
            floor, row = worst, i
    for j in range(columns):
        worst, column_mix[j] = -np.inf, 0.0
        for i in range(rows):
            worst = max(worst, payoffs[i, j])
        if worst < ceiling:
            ceiling, column = worst, j
    row_mix[row] = column_mix[column] = 1.0
    return floor, ceiling


@helper
def _guarantees(
    payoffs: Floats, rows: int, columns: int, row_mix: Floats, column_mix: Floats, low: float
) -> tuple[float, float]:
    floor, ceiling = np.inf, -np.inf
    for j in range(columns):
        total = 0.0
        for i in range(rows):
            total += row_mix[i] * (payoffs[i, j] - low)
        floor = min(floor, total)
    for i in range(rows):
        total = 0.0
        for j in range(columns):
            total += column_mix[j] * (payoffs[i, j] - low)
        ceiling = max(ceiling, total)
    return low + floor, low + ceiling


@helper
def _write_objective(
    first: Floats,
    second: Floats,
    rows: int,
    columns: int,
    objective: int,
    tableau: Floats,
    width: int,
    start: int,
) -> None:
    """Column 0 is how far welfare falls short of the best outcome's; column 1 weighs the egalitarian's players."""
    cells = rows * columns
    top, bottom = -np.inf, np.inf
    for i in range(rows):
        for j in range(columns):
            mine, theirs = first[i, j], second[i, j]
            welfare = (
                mine + theirs
                if objective == UTILITARIAN
                else theirs
                if objective == BEST_FOR_COLUMN
                else mine
            )
            other = theirs if objective == EGALITARIAN else welfare
            tableau[i * columns + j, 1], tableau[i * columns + j, width] = other - welfare, welfare
            top, bottom = max(top, max(welfare, other)), min(bottom, min(welfare, other))
    unit = 1.0 / max(top - bottom, 1e-300)
    for cell in range(cells):
        jog = 1e-10 * 10.0**start * (1.0 + _scatter(cell + start * cells))
        tableau[cell, 0] = 1.0
        tableau[cell, 1] *= unit
        tableau[cell, width] = (top - tableau[cell, width]) * unit + jog
    tableau[cells, 1] = tableau[cells, width] = 1.0
    tableau[cells + 1, 0] = -1.0


@helper
def _write_incentives(
    first: Floats,
    second: Floats,
    rows: int,
    columns: int,
    tableau: Floats,
    first_range: float,
    second_range: float,
) -> None:
    """A column for each action that a player may be told and each other that they might play instead."""
    at = 2
    for told in range(rows):
        for instead in range(rows):
            if instead != told:
                for j in range(columns):
                    tableau[told * columns + j, at] = (first[told, j] - first[instead, j]) / first_range
                at += 1
    for told in range(columns):
        for instead in range(columns):
            if instead != told:
                for i in range(rows):
                    tableau[i * columns + told, at] = (second[i, told] - second[i, instead]) / second_range
                at += 1


@helper
def _deviation_gains(
    first: Floats, second: Floats, rows: int, columns: int, joint: Floats
) -> tuple[float, float]:
    row_gain = column_gain = 0.0
    for told in range(rows):
        for instead in range(rows):
            gain = 0.0
            for j in range(columns):
                gain += joint[told * columns + j] * (first[instead, j] - first[told, j])
            row_gain = max(row_gain, gain)
    for told in range(columns):
        for instead in range(columns):
            gain = 0.0
            for i in range(rows):
                gain += joint[i * columns + told] * (second[i, instead] - second[i, told])
            column_gain = max(column_gain, gain)
    return row_gain, column_gain
