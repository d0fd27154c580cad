"""How many examples suffice for an error of at most `error`, with chance at least 1 - `failure`."""

import math
from typing import Any

import numpy as np

from arena.core.arguments import probability, whole_number
from arena.core.errors import InputError, SolverError
from arena.learners.supervised.version_space import coded_table

MAX_SEARCH_STEPS = 5_000_000


def haussler_bound(hypotheses: int, *, error: float = 0.1, failure: float = 0.05) -> int:
    """(ln |H| + ln(1 / failure)) / error, rounded up (Haussler 1988).

    >>> haussler_bound(10, error=0.1, failure=0.2)
    40
    """
    error, failure = _checked(error, failure)
    # Classes are often larger than any float: there are 2 ** 1024 tables on five turns.
    count = (
        hypotheses if type(hypotheses) is int and hypotheses > 0 else whole_number(hypotheses, "hypotheses")
    )
    return math.ceil((math.log(count) - math.log(failure)) / error)


def vc_bound(dimension: int, *, error: float = 0.1, failure: float = 0.05) -> int:
    """(8 VC log2(13 / error) + 4 log2(2 / failure)) / error, rounded up (Blumer et al. 1989)."""
    error, failure = _checked(error, failure)
    dimension = whole_number(dimension, "dimension", least=0)
    return math.ceil((8 * dimension * math.log2(13 / error) + 4 * math.log2(2 / failure)) / error)


def vc_dimension(hypotheses: Any) -> int:
    """The size of the largest set of instances that a two-label table [hypothesis, instance] shatters.

    The search is exhaustive, and raises if it would take more than five million steps.

    >>> vc_dimension([[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]])
    1
    """
    _, codes, labels = coded_table(hypotheses)
    if len(labels) > 2:
        raise InputError(f"the table has {len(labels)} labels; the VC dimension is for two")
    rows = np.unique(codes, axis=0)
    # Sets of hypotheses are bit masks. An instance and its mirror image split them alike.
    columns = np.unique(rows != rows[0], axis=1).T
    splits = [
        int.from_bytes(np.packbits(column, bitorder="little").tobytes(), "little") for column in columns
    ]
    best, steps = 0, 0

    def extend(cells: list[int], options: list[int], size: int) -> None:
        nonlocal best, steps
        best = max(best, size)
        steps += len(options) * len(cells)
        if steps > MAX_SEARCH_STEPS:
            raise SolverError(
                f"the VC dimension is at least {best}, and the class is too large to search in full"
            )
        options = [split for split in options if all(cell & split not in (0, cell) for cell in cells)]
        room = min(cell.bit_count() for cell in cells).bit_length() - 1
        for index, split in enumerate(options):
            if size + min(room, len(options) - index) <= best:
                return
            extend(
                [cell & side for cell in cells for side in (split, ~split)], options[index + 1 :], size + 1
            )

    extend([(1 << len(rows)) - 1], splits, 0)
    return best


def _checked(error: float, failure: float) -> tuple[float, float]:
    numbers = probability(error, "error"), probability(failure, "failure")
    if not all(numbers):
        raise InputError("no number of examples gives certainty; give error and failure above 0")
    return numbers
