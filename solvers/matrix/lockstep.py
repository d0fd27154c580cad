"""The simplex method on several small zero-sum games at once, one in each lane, without branches.

It has none of the safeguards of `arena.solvers.stage`; the gaps that it measures show where it needed them.
"""

import numpy as np

from arena.core.arrays import Floats
from arena.jit.kernels import helper, kernel
from arena.solvers.lanes import WIDTH, any_less, if_equal, if_less, load, repeat, store
from arena.solvers.simplex import LEAST_GAIN, LEAST_PIVOT


@kernel
def solve_each(games: Floats, values: Floats, gaps: Floats, row_mixes: Floats, column_mixes: Floats) -> None:
    count, rows, columns = games.shape
    payoffs, tableau = np.empty((rows, columns, WIDTH)), np.empty((rows + 2, columns + 1, WIDTH))
    labels, line = np.empty((rows + columns, WIDTH)), np.empty((rows + columns + 2, WIDTH))
    for first in range(0, count, WIDTH):
        for lane in range(WIDTH):
            game = np.uint64(min(first + lane, count - 1))
            for i in range(rows):
                for j in range(columns):
                    payoffs[i, j, lane] = games[game, i, j]
        _start(payoffs, tableau, labels)
        for step in range(5 * (rows + columns)):
            if not _step(tableau, labels, line, np.uint64(rows + (step == 0))):
                break
        _finish(payoffs, tableau, labels, line)
        for lane in range(min(WIDTH, count - first)):
            game = np.uint64(first + lane)
            for j in range(columns):
                column_mixes[game, j] = line[j, lane]
            for i in range(rows):
                row_mixes[game, i] = line[np.uint64(columns + i), lane]
            values[game], gaps[game] = line[-2, lane], line[-1, lane]


@helper
def _start(payoffs: Floats, tableau: Floats, labels: Floats) -> None:
    """All costs tie at first, so an extra row below them steers the first pivot to the safest column."""
    rows, columns = payoffs.shape[0], payoffs.shape[1]
    low = high = load(payoffs, (0, 0, 0))
    for i in range(rows):
        for j in range(columns):
            entry = load(payoffs, (i, j, 0))
            low, high = if_less(entry, low, entry, low), if_less(high, entry, entry, high)
    unit = if_less(low, high, 1.0 / (high - low), 0.0)
    for j in range(columns):
        worst = repeat(0.0)
        for i in range(rows):
            entry = 1.0 + (load(payoffs, (i, j, 0)) - low) * unit
            store(tableau, (i, j, 0), entry)
            worst = if_less(worst, entry, entry, worst)
        store(tableau, (rows, j, 0), -1.0)
        store(tableau, (rows + 1, j, 0), worst - 3.0)
    for i in range(rows + 1):
        store(tableau, (i, columns, 0), 1.0)
    for label in range(rows + columns):
        store(labels, (label, 0), label)


@helper
def _step(tableau: Floats, labels: Floats, factors: Floats, pricing: np.uint64) -> bool:
    """Pivot in each lane that is not yet optimal. The others have -1 for a row and column, and do not change."""
    rows, columns = tableau.shape[0] - 2, tableau.shape[1] - 1
    column, least, entering = repeat(-1.0), repeat(-LEAST_GAIN), repeat(0.0)
    for j in range(columns):
        cost = load(tableau, (pricing, j, 0))
        column, entering = (
            if_less(cost, least, j, column),
            if_less(cost, least, load(labels, (j, 0)), entering),
        )
        least = if_less(cost, least, cost, least)
    if not any_less(-1.0, column):
        return False
    row, pivot, room, leaving = repeat(-1.0), repeat(0.0), repeat(1.0), repeat(0.0)
    for i in range(rows):
        factor, bound = repeat(0.0), load(tableau, (i, columns, 0))
        for j in range(columns):
            factor = if_equal(column, j, load(tableau, (i, j, 0)), factor)
        store(factors, (i, 0), factor)
        lead = if_less(LEAST_PIVOT, factor, bound * pivot - room * factor, 0.0)
        row, leaving = if_less(lead, 0.0, i, row), if_less(lead, 0.0, load(labels, (columns + i, 0)), leaving)
        pivot, room = if_less(lead, 0.0, factor, pivot), if_less(lead, 0.0, bound, room)
    store(factors, (rows, 0), least if pricing == rows else repeat(-1.0))
    inverse = if_less(row, 0.0, 0.0, 1.0 / pivot)
    for j in range(columns + 1):
        lead, keep = repeat(0.0), if_equal(column, j, 0.0, 1.0)
        for i in range(rows):
            lead = if_equal(row, i, load(tableau, (i, j, 0)), lead)
        lead = if_equal(column, j, 1.0, lead) * inverse
        for i in range(rows + 1):
            entry = load(tableau, (i, j, 0)) * keep - load(factors, (i, 0)) * lead
            store(tableau, (i, j, 0), if_equal(row, i, lead, entry))
    for j in range(columns):
        store(labels, (j, 0), if_equal(column, j, leaving, load(labels, (j, 0))))
    for i in range(rows):
        store(labels, (columns + i, 0), if_equal(row, i, entering, load(labels, (columns + i, 0))))
    return True


@helper
def _finish(payoffs: Floats, tableau: Floats, labels: Floats, line: Floats) -> None:
    """Write to `line` the chance of each label's action, then the value, then the gap."""
    rows, columns = payoffs.shape[0], payoffs.shape[1]
    row_total = column_total = repeat(0.0)
    for j in range(columns):
        weight = repeat(0.0)
        for i in range(rows):
            weight = if_equal(load(labels, (columns + i, 0)), j, abs(load(tableau, (i, columns, 0))), weight)
        store(line, (j, 0), weight)
        column_total += weight
    floor, ceiling = repeat(np.inf), repeat(-np.inf)
    for i in range(rows):
        weight, earned = repeat(0.0), repeat(0.0)
        for j in range(columns):
            weight = if_equal(load(labels, (j, 0)), columns + i, abs(load(tableau, (rows, j, 0))), weight)
            earned += load(payoffs, (i, j, 0)) * load(line, (j, 0))
        store(line, (columns + i, 0), weight)
        row_total += weight
        ceiling = if_less(earned, ceiling, ceiling, earned)
    for i in range(rows):
        store(line, (columns + i, 0), load(line, (columns + i, 0)) / row_total)
    for j in range(columns):
        store(line, (j, 0), load(line, (j, 0)) / column_total)
        earned = repeat(0.0)
        for i in range(rows):
            earned += load(payoffs, (i, j, 0)) * load(line, (columns + i, 0))
        floor = if_less(floor, earned, floor, earned)
    store(line, (rows + columns, 0), floor)
    store(line, (rows + columns + 1, 0), abs(ceiling / column_total - floor))
