"""Copying and checking a sparse matrix of chances in one pass. Separate passes can take longer than solving it."""

from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import GameError
from arena.jit.kernels import kernel


def copy_rows(matrix: Any) -> tuple[Ints, Ints, Floats, float]:
    """Offsets, targets, chances, and the furthest that a row's sum is from one: infinity unless all are positive."""
    # Page faults cost more than the copying does, and one block takes the fewest.
    first, count = len(matrix.indptr), matrix.nnz
    block = np.empty(first + 2 * count, np.int64)
    offsets, targets, chances = (
        block[:first],
        block[first : first + count],
        block[first + count :].view(float),
    )
    offsets[:] = matrix.indptr
    error, furthest = _copy(offsets, matrix.indices, matrix.data.astype(float, copy=False), targets, chances)
    if furthest >= matrix.shape[1]:
        raise GameError(f"transitions has a column that is not a state from 0 to {matrix.shape[1] - 1}")
    return offsets, targets, chances, error


@kernel
def _copy(offsets: Ints, columns: Array, data: Floats, targets: Ints, chances: Floats) -> tuple[float, Any]:
    error, positive, furthest, entry = 0.0, True, np.uint64(0), np.uint64(0)
    for row in range(1, len(offsets)):
        total, last = 0.0, np.uint64(min(offsets[row], len(targets)))
        while entry < last:
            column, chance = columns[entry], data[entry]
            targets[entry], chances[entry] = column, chance
            total, positive, furthest = (
                total + chance,
                positive & (chance > 0),
                max(furthest, np.uint64(column)),
            )
            entry += np.uint64(1)
        error = max(error, abs(total - 1))
    return error if positive else np.inf, furthest
