"""The compiled steps of a Lemke-Howson path, in floating point.

Supports stay small beside the game, so this is the revised simplex method. Each side, 0 for the row
player's mix and 1 for the column player's, keeps just the columns of the tableau that belong to
tight constraints, which are as many as the actions in use. Any other column is worked out when it enters.

`lines[side]` holds the entering column, the `VALUES` of the basic variables, and then those columns.
`labels[side]` names the basic variables, then the tight constraints, and ends with their number.
"""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper, kernel
from arena.solvers.lanes import WIDTH, load, store

ARRIVED = -1
_ENTERING, VALUES, _TIGHT = range(3)
_LEAST_PIVOT = 1e-9
_TIE = 1e-11


def empty_path(rows: int, columns: int) -> tuple[Floats, Ints]:
    """Room for `lines` and `labels`."""
    lines = np.empty((2, _TIGHT + min(rows, columns) + 1, max(rows, columns) + WIDTH))
    return lines, np.empty((2, rows + columns + 2), np.int64)


@kernel
def advance(
    first: Floats, second: Floats, lines: Floats, labels: Ints, dropped: int, entering: int, steps: int
) -> int:
    """Make an even number of pivots, and return the label to enter next, or `ARRIVED` if the path has ended.

    `first` and `second` are what each player's actions give the other, [own action, other's], all
    positive. The path starts afresh when `entering` is `dropped`.
    """
    rows, columns = first.shape
    for side in range(2 if entering == dropped else 0):
        count, first_slack = (rows, 0) if side else (columns, rows)
        for i in range(lines.shape[2]):
            lines[side, VALUES, i], lines[side, _ENTERING, i] = i < count, 0.0
        for i in range(count):
            labels[side, i] = first_slack + i
        labels[side, -1] = 0
    for step in range(steps):
        side = (step + (dropped >= rows)) % 2
        payoffs, first_own, first_slack = (second, rows, 0) if side else (first, 0, rows)
        own_lines, own_labels, count = lines[side], labels[side], payoffs.shape[1]
        if 0 <= entering - first_slack < count:
            _release(own_lines, own_labels, count, entering)
        else:
            _work_out(own_lines, own_labels, payoffs[entering - first_own], first_slack)
        row = _blocking_row(own_lines, own_labels, count, first_slack)
        if row < 0:
            return ARRIVED
        entering, own_labels[row] = own_labels[row], entering
        _pivot(own_lines, own_labels, count, row, entering if 0 <= entering - first_slack < count else -1)
        if entering == dropped:
            return ARRIVED
    return entering


@helper
def _place(labels: Ints, label: int, start: int) -> int:
    while labels[start] != label:
        start += 1
    return start


@helper
def _release(lines: Floats, labels: Ints, count: int, slack: int) -> None:
    """A tight constraint's column enters, and changes places with the last, where ties still find it."""
    labels[-1] -= 1
    at, last = _place(labels, slack, count) - count, labels[-1]
    labels[count + at], labels[count + last] = labels[count + last], slack
    for i in range(0, count, WIDTH):
        store(lines, (_ENTERING, i), load(lines, (_TIGHT + at, i)))
        store(lines, (_TIGHT + at, i), load(lines, (_TIGHT + last, i)))
        store(lines, (_TIGHT + last, i), load(lines, (_ENTERING, i)))


@helper
def _work_out(lines: Floats, labels: Ints, payoffs: Floats, first_slack: int) -> None:
    """An action's column enters: its payoffs times the inverse of the basis."""
    count = len(payoffs)
    for i in range(count):
        constraint = np.uint64(labels[i] - first_slack)
        lines[_ENTERING, i] = payoffs[constraint] if constraint < np.uint64(count) else 0.0
    for at in range(labels[-1]):
        weight = payoffs[labels[count + at] - first_slack]
        for i in range(0, count, WIDTH):
            store(lines, (_ENTERING, i), load(lines, (_ENTERING, i)) + weight * load(lines, (_TIGHT + at, i)))


@helper
def _pivot(lines: Floats, labels: Ints, count: int, row: int, slack: int) -> None:
    """`slack` is the constraint that turns tight, or -1 if an action drops out instead."""
    if slack >= 0:
        for i in range(0, count, WIDTH):
            store(lines, (_TIGHT + labels[-1], i), 0.0)
        lines[_TIGHT + labels[-1], row], labels[count + labels[-1]] = 1.0, slack
        labels[-1] += 1
    inverse = 1.0 / lines[_ENTERING, row]
    for line in range(VALUES, _TIGHT + labels[-1]):
        lead = lines[line, row] * inverse
        for i in range(0, count, WIDTH):
            store(lines, (line, i), load(lines, (line, i)) - lead * load(lines, (_ENTERING, i)))
        lines[line, row] = lead


@helper
def _blocking_row(lines: Floats, labels: Ints, count: int, first_slack: int) -> int:
    """`Tableau.blocking_row`, with a tolerance for ties."""
    best, least = -1, 1e300
    for row in range(count):
        rate = lines[_ENTERING, row]
        # The first test seldom passes, so it is well predicted, and it spares a division.
        if lines[VALUES, row] <= (least + _TIE) * rate and rate > _LEAST_PIVOT:
            ratio = lines[VALUES, row] / rate
            lead = least - ratio
            for label in range(first_slack, first_slack + count):
                if abs(lead) > _TIE:
                    break
                at = _place(labels, label, 0)
                if at >= count:
                    line = _TIGHT + at - count
                    lead = lines[line, best] / lines[_ENTERING, best] - lines[line, row] / rate
                else:
                    lead = 1.0 if at == best else -1.0 if at == row else 0.0
            if lead > 0:
                best, least = row, ratio
    return best
