"""Numbers for each pairing, laid out as DataFrames with the entrants' labels."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.tournaments.schedule import Schedule

MAX_CELLS = 25_000_000


def as_matrix(schedule: Schedule, values: Floats, only_seat: int | None = None) -> pd.DataFrame:
    """The mean of `values`, which is [pairing, seat], for each entrant against each opponent."""
    sides = (only_seat, 0) if only_seat and schedule.format == "seats" else (0, len(schedule.rosters) > 1)
    rows, columns = (schedule.rosters[side] for side in sides)
    size = check_cells(len(rows), len(columns))
    # Whoever is on neither axis lands in one spare cell.
    row_of, column_of = np.full((2, len(schedule.entrants)), size)
    row_of[rows], column_of[columns] = np.arange(len(rows)) * len(columns), np.arange(len(columns))
    totals, counts = np.zeros((2, size + 1))
    for mine, theirs in itertools.permutations(range(values.shape[1]), 2):
        if only_seat in (None, mine) or schedule.mirrored:
            cells = row_of[schedule.pairings[:, mine]] + column_of[schedule.pairings[:, theirs]]
            np.minimum(cells, size, out=cells)
            totals += np.bincount(cells, values[:, mine], size + 1)
            counts += np.bincount(cells, minlength=size + 1)
    counts[counts == 0] = np.nan
    totals /= counts
    index, header = _index(schedule.labels(rows)), _index(schedule.labels(columns))
    return pd.DataFrame(totals[:size].reshape(len(rows), -1), index, header, copy=False)


def by_seating(
    schedule: Schedule, values: Floats, seats: Sequence[str], columns: Iterable[str]
) -> pd.DataFrame:
    """`values` is [pairing, seat] or [pairing, a1, ..., an]. Two who met once are listed both ways round."""
    seatings = schedule.pairings
    if schedule.mirrored and len(seats) == 2:
        unlike = seatings[:, 0] != seatings[:, 1]
        swapped = values[unlike, ::-1] if values.ndim == 2 else values[unlike].swapaxes(1, 2)
        seatings, values = (
            np.concatenate([seatings, seatings[unlike, ::-1]]),
            np.concatenate([values, swapped]),
        )
    place = {name: index for index, name in enumerate(sorted(set(schedule.names)))}
    codes = np.array([place[name] for name in schedule.names])[seatings.T]
    order = np.lexsort(codes[::-1])
    levels: Any = [_index(place)] * len(codes)
    index = pd.MultiIndex(levels, list(codes[:, order]), names=list(seats), verify_integrity=False)
    return pd.DataFrame(values.reshape(len(values), -1)[order], index, _index(columns), copy=False)


def check_cells(rows: int, columns: int) -> int:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"that table would have {rows * columns:,} cells, past the limit of {MAX_CELLS:,}; use pairings"
        )
    return rows * columns


def _index(labels: Iterable[str]) -> pd.Index:
    """A view, so that naming one table's axis does not name another's."""
    return _shared_index(tuple(labels)).view()


@functools.lru_cache(maxsize=8)
def _shared_index(labels: tuple[str, ...]) -> pd.Index:
    """Pandas takes longer to make an index of text than the rest of a small table."""
    return pd.Index(list(labels))
