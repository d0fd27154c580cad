"""The value of one state's Q-matrices under each solution concept. Planners and learners share these.

A concept's solver is called through its address. So each is compiled only when it is first wanted,
and the loops that call it are compiled once for all concepts.

A solver works in `room`: the two players' matrices, a spare one, the chances of the outcomes in
row order, and then a row for each player's mix. It returns both values and its error.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import carray, types
from numba.core.ccallback import CFunc

from arena.core.arrays import Bools, Floats, Ints
from arena.jit.cache import CodeCache
from arena.jit.fingerprint import fingerprint
from arena.jit.kernels import helper, kernel
from arena.jit.pointers import call, floats_at, ints_at
from arena.solvers import stage
from arena.solvers.stochastic.concepts import COCO, FOE, FRIEND, LEMKE_HOWSON, NASH
from arena.solvers.stochastic.stage_nash import best_cell, mixed_equilibrium

TRUSTED = 1e-6

_Answer = tuple[float, float, float]


@kernel
def solve_stage(
    concept: int, solver: int, q: Floats, mine: Bools, theirs: Bools, seat: int, joint: Floats
) -> tuple[float, float]:
    """Both players' values of `q[player, my action, theirs]`, among the legal actions `mine` and `theirs`.

    `solver` is `solver_for(concept)`. The chance of each outcome is written to `joint`. `FOE` and
    `FRIEND` need only my matrix. Equilibria are sought in the order of the seats, so that two who hold
    the same matrices choose the same one. The values are NaN if the answer fails its own check.
    """
    flipped = seat == 1 and concept != FOE and concept != FRIEND
    size = max(len(mine), len(theirs), 5)
    words, room = np.empty((3, size), np.int64), np.zeros((5, size, size))
    rows = _list_legal(theirs if flipped else mine, words, 1)
    columns = _list_legal(mine if flipped else theirs, words, 2)
    largest = 0.0
    for player in range(len(q)):
        for i in range(rows):
            for j in range(columns):
                a, b = words[1, i], words[2, j]
                room[player, i, j] = q[1 - player, b, a] if flipped else q[player, a, b]
                largest = max(largest, abs(room[player, i, j]))
    words[0, 0], words[0, 1], words[0, 2], words[0, 3] = concept, rows, columns, size
    words[0, 4], room[4, 2, 2] = room.ctypes.data, np.nan
    call(solver, np.int64(words.ctypes.data))
    chances = floats_at(words[0, 4] + 8 * 3 * size * size)
    for a in range(len(mine)):
        for b in range(len(theirs)):
            joint[a, b] = 0.0
    for i in range(rows):
        for j in range(columns):
            a, b = (words[2, j], words[1, i]) if flipped else (words[1, i], words[2, j])
            joint[a, b] = chances[i * columns + j]
    if not room[4, 2, 2] <= TRUSTED * largest:
        return np.nan, np.nan
    return room[4, 2, int(flipped)], room[4, 2, 1 - flipped]


@kernel
def solve_stages(
    concept: int, solver: int, q: Floats, mine: Bools, theirs: Bools, seat: int, joint: Floats
) -> Floats:
    """[player, state]: `solve_stage` for each state of `q[state, player, my action, theirs]`."""
    values = np.empty((2, len(q)))
    for state in range(len(q)):
        values[0, state], values[1, state] = solve_stage(
            concept, solver, q[state], mine[state], theirs[state], seat, joint[state]
        )
    return values


def solver_for(concept: int) -> int:
    """An address that holds in this process only."""
    solvers = {FOE: _zero_sum, COCO: _zero_sum, FRIEND: _friend, NASH: _nash, LEMKE_HOWSON: _nash}
    return int(_entry_point(solvers.get(concept, _correlated)).address)


@functools.cache
def _entry_point(solve: Callable[[int, Floats, Floats, int, int], _Answer]) -> Any:
    def enter(address: int) -> None:
        job = ints_at(address)
        size = job[3]
        room, chances = (
            carray(floats_at(job[4]), (5, size, size)),
            carray(floats_at(job[4] + 8 * 3 * size * size), size * size),
        )
        room[4, 2, 0], room[4, 2, 1], room[4, 2, 2] = solve(job[0], room, chances, job[1], job[2])

    entry = CFunc(enter, ((types.int64,), types.void), locals={}, options={})
    entry._cache = CodeCache(lambda: fingerprint(enter, __name__))
    entry.compile()
    return entry


@helper
def _list_legal(legal: Bools, words: Ints, row: int) -> int:
    count = 0
    for action in range(len(legal)):
        if legal[action]:
            words[row, count] = action
            count += 1
    return count


@helper
def _correlated(concept: int, room: Floats, chances: Floats, rows: int, columns: int) -> _Answer:
    tableau, labels = stage.correlated_workspace(rows, columns)
    return stage.correlated_stage(room[0], room[1], rows, columns, concept, tableau, labels, chances)


@helper
def _friend(concept: int, room: Floats, chances: Floats, rows: int, columns: int) -> _Answer:
    return _play_cell(room, chances, columns, best_cell(room[0], room[1], rows, columns, False))


@helper
def _zero_sum(concept: int, room: Floats, chances: Floats, rows: int, columns: int) -> _Answer:
    """For `FOE` the second matrix is zero, so the difference is the first."""
    for i in range(rows):
        for j in range(columns):
            room[2, i, j] = room[0, i, j] - room[1, i, j]
    tableau, labels = stage.zero_sum_workspace(rows, columns)
    lead, gap = stage.zero_sum_stage(room[2], rows, columns, tableau, labels, room[4, 0], room[4, 1])
    if concept == COCO:
        first, second, _ = _friend(concept, room, chances, rows, columns)
        return (first + second + lead) / 2, (first + second - lead) / 2, gap
    _play_mixes(room, chances, rows, columns)
    return lead, -lead, gap


@helper
def _nash(concept: int, room: Floats, chances: Floats, rows: int, columns: int) -> _Answer:
    cell = best_cell(room[0], room[1], rows, columns, True) if concept == NASH else -1
    if cell >= 0:
        return _play_cell(room, chances, columns, cell)
    regret = mixed_equilibrium(room[0], room[1], rows, columns, room[4, 0], room[4, 1])
    first, second = _play_mixes(room, chances, rows, columns)
    return first, second, regret


@helper
def _play_cell(room: Floats, chances: Floats, columns: int, cell: int) -> _Answer:
    chances[cell] = 1.0
    return room[0, cell // columns, cell % columns], room[1, cell // columns, cell % columns], 0.0


@helper
def _play_mixes(room: Floats, chances: Floats, rows: int, columns: int) -> tuple[float, float]:
    first = second = 0.0
    for i in range(rows):
        for j in range(columns):
            chances[i * columns + j] = chance = room[4, 0, i] * room[4, 1, j]
            first, second = first + chance * room[0, i, j], second + chance * room[1, i, j]
    return first, second
