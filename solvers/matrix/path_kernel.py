"""The compiled steps of a Lemke-Howson path, in floating point."""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper, kernel
from arena.solvers.simplex import pivot

ARRIVED = -1
_LEAST_PIVOT = 1e-9
_TIE = 1e-11


@kernel
def advance(
    first: Floats,
    second: Floats,
    first_labels: Ints,
    second_labels: Ints,
    dropped: int,
    entering: int,
    steps: int,
) -> int:
    """Make an even number of pivots, and return the label to enter next, or `ARRIVED` if the path has ended."""
    actions = len(second)
    for step in range(steps):
        in_first = (dropped < actions) == (step % 2 == 0)
        tableau, labels = (first, first_labels) if in_first else (second, second_labels)
        rows, columns = tableau.shape[0], tableau.shape[1] - 1
        column = _place(labels, entering)
        row = _blocking_row(tableau, labels, column, actions if in_first else 0)
        if row < 0:
            return ARRIVED
        # With no objective, the last constraint stands in its row.
        pivot(tableau, labels, rows - 1, columns, row, column)
        entering = labels[column]
        if entering == dropped:
            return ARRIVED
    return entering


@helper
def _place(labels: Ints, label: int) -> int:
    place = 0
    while labels[place] != label:
        place += 1
    return place


@helper
def _blocking_row(tableau: Floats, labels: Ints, column: int, first_slack: int) -> int:
    """`Tableau.blocking_row`, with a tolerance for ties."""
    rows, columns = tableau.shape[0], tableau.shape[1] - 1
    best, least = -1, np.inf
    for row in range(rows):
        if tableau[row, column] > _LEAST_PIVOT:
            ratio = tableau[row, columns] / tableau[row, column]
            lead = least - ratio
            for label in range(first_slack, first_slack + rows):
                if abs(lead) > _TIE:
                    break
                at = _place(labels, label)
                if at < columns:
                    lead = tableau[best, at] / tableau[best, column] - tableau[row, at] / tableau[row, column]
                else:
                    lead = 1.0 if at == columns + best else -1.0 if at == columns + row else 0.0
            if lead > 0:
                best, least = row, ratio
    return best
