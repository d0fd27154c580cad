"""The compiled walk over every basis of a best-response polytope.

It visits the same bases as `polytope.vertices`. One at which the error bounds leave any doubt is
handed back and done in integers, so none is missed.
"""

from collections.abc import Iterator

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper, is_compiled, kernel
from arena.solvers.lanes import padded
from arena.solvers.matrix import polytope
from arena.solvers.matrix.bounded import DOUBT, ROUNDOFF, blocking_rows, bounded_pivot, sign
from arena.solvers.matrix.clock import Clock, OutOfBudgetError
from arena.solvers.matrix.screening import find_witness, first_witnesses, has_witness, remember
from arena.solvers.rational import Matrix
from arena.solvers.stage import zero_sum_workspace

MOST_SLOTS = 2**28

# A slot of the hash table holds 0, or a basis as its mask of labels, with this bit once it is visited.
_VISITED = 1 << 62
_STEPS = 20_000
_DEPTH = 7
_KNOWN, _WAITING, _REPORTED, _WITNESSES = range(4)


def is_ready() -> bool:
    """Whether the walk can start without waiting for the compiler."""
    payoffs, pairs = np.empty((1, 2)), np.empty((1, 2), np.int64)
    return is_compiled(_explore, payoffs, payoffs, pairs, *_new_table(2), pairs)


def promising_vertices(own: Matrix, opposing: Matrix, clock: Clock) -> Iterator[int]:
    """The positive labels of each vertex of the polytope of `opposing` that may be in an equilibrium."""
    tableau = polytope.at_origin(opposing)
    order = tableau.basic[:]
    origin, payoffs = np.array(tableau.rows, dtype=np.float64), np.array(own, dtype=np.float64)
    witnesses, reports = first_witnesses(payoffs), np.empty((1024, 2), np.int64)
    table, waiting, counts = _new_table(2 ** min(max(len(own) + 3, 10), 22))
    with clock.paused():
        _admit(np.array([polytope.mask_of(order)]), table, waiting, counts)
        _explore(origin, payoffs, witnesses, table, waiting, counts, reports[:0])  # only compiles
    seen = set()
    while counts[_WAITING]:
        clock.check()
        _explore(origin, payoffs, witnesses, table, waiting, counts, reports)
        arrivals = []
        for basis, vertex in reports[: counts[_REPORTED]].tolist():
            if vertex == DOUBT:
                clock.check()
                polytope.move(tableau, basis)
                vertex = polytope.positive_labels(tableau)
                arrivals += polytope.neighbours(tableau, basis, order)
            if vertex not in seen:
                seen.add(vertex)
                yield vertex
        while 2 * (counts[_KNOWN] + len(arrivals) + len(own)) >= len(table):
            known = table
            table, waiting, counts = _new_table(2 * len(known))
            _admit(known, table, waiting, counts)
        _admit(np.array(arrivals, dtype=np.int64), table, waiting, counts)


def _new_table(slots: int) -> tuple[Ints, Ints, Ints]:
    if slots > MOST_SLOTS:
        raise OutOfBudgetError(f"the search reached its limit of {MOST_SLOTS // 2:,} bases")
    return np.zeros(slots, np.int64), np.empty(slots // 2, np.int64), np.zeros(4, np.int64)


@helper
def _enter(entry: int, table: Ints, waiting: Ints, counts: Ints) -> int:
    """The slot of a basis. A new one that has not been visited joins the waiting list."""
    basis, last = entry & ~_VISITED, len(table) - 1
    slot = (basis ^ basis >> 29) * 0x2545F4914F6CDD1D >> 34 & last
    while table[slot] != 0:
        if table[slot] & ~_VISITED == basis:
            return slot
        slot = (slot + 1) & last
    table[slot] = entry
    counts[_KNOWN] += 1
    if entry == basis:
        waiting[counts[_WAITING]] = slot
        counts[_WAITING] += 1
    return slot


@kernel
def _admit(entries: Ints, table: Ints, waiting: Ints, counts: Ints) -> None:
    for index in range(len(entries)):
        if entries[index]:
            _enter(entries[index], table, waiting, counts)


@kernel
def _explore(
    origin: Floats, payoffs: Floats, witnesses: Ints, table: Ints, waiting: Ints, counts: Ints, reports: Ints
) -> None:
    """Visit waiting bases for a while, and report each (basis, its positive labels or `DOUBT`) of interest.

    A waiting basis is rebuilt from the origin. Those near it are reached by one pivot each, but only
    to a small depth, since errors grow along the way.
    """
    rows, columns = origin.shape[0], origin.shape[1] - 1
    width = padded(columns + 1)
    values, errors = np.empty((_DEPTH, rows, width)), np.empty((_DEPTH, rows, width))
    labels, grains = np.empty((_DEPTH, rows + columns), np.int64), np.empty(_DEPTH)
    blockers, slots = np.empty((_DEPTH, columns), np.int64), np.empty((_DEPTH, columns), np.int64)
    gains, scratch = np.empty((rows, columns)), np.empty((3, rows + width))
    unmet = np.empty(witnesses.shape[1], np.int64)
    tableau, places = zero_sum_workspace(rows, columns)
    counts[_REPORTED] = level = 0
    for _ in range(_STEPS):
        if counts[_REPORTED] == len(reports) or 2 * (counts[_KNOWN] + columns) >= len(table):
            return
        if level > 0:
            column = 0
            while column < columns and table[slots[level - 1, column]] & _VISITED:
                column += 1
            if column == columns:
                level -= 1
                continue
            slot, row = slots[level - 1, column], blockers[level - 1, column]
            bounded_pivot(values, errors, labels, grains, level - 1, level, row, column)
            sure = True
        else:
            while counts[_WAITING] and table[waiting[counts[_WAITING] - 1]] & _VISITED:
                counts[_WAITING] -= 1
            if not counts[_WAITING]:
                return
            slot = waiting[counts[_WAITING] - 1]
            sure = _rebuild(origin, table[slot], values, errors, labels, grains)
        basis = table[slot]
        vertex = _positive_labels(values, errors, labels, grains[level], level) if sure else DOUBT
        if vertex != DOUBT and not blocking_rows(
            values, errors, labels, grains[level], level, blockers, scratch
        ):
            vertex = DOUBT
        if vertex == DOUBT and level > 0:
            level = 0  # It is still waiting, and will have tighter bounds when it is rebuilt.
            continue
        table[slot] |= _VISITED
        if vertex != DOUBT:
            for j in range(columns):
                exchanged = 1 << labels[level, j] | 1 << labels[level, columns + blockers[level, j]]
                slots[level, j] = _enter(basis ^ exchanged, table, waiting, counts)
            level = min(level + 1, _DEPTH - 1)
            if vertex & (1 << columns) - 1 == 0 or has_witness(vertex, witnesses, unmet):
                continue
            witness = find_witness(vertex, payoffs, gains, tableau, places, scratch)
            if witness:
                remember(witness, witnesses, counts[_WITNESSES])
                counts[_WITNESSES] += 1
                continue
        reports[counts[_REPORTED], 0], reports[counts[_REPORTED], 1] = basis, vertex
        counts[_REPORTED] += 1


@helper
def _rebuild(
    origin: Floats, basis: int, values: Floats, errors: Floats, labels: Ints, grains: Floats
) -> bool:
    """Write the tableau of `basis` to level 0, by complete pivoting. False if a pivot is in doubt."""
    rows, columns = origin.shape[0], origin.shape[1] - 1
    count = 0
    for j in range(columns):
        count += basis >> j & 1
    level = count & 1
    for i in range(rows):
        for j in range(values.shape[2]):
            entry = origin[i, j] if j <= columns else 0.0
            values[level, i, j], errors[level, i, j] = entry, entry * ROUNDOFF
    for place in range(rows + columns):
        labels[level, place] = place
    grains[level] = 1.0
    for _ in range(count):
        row, column, largest = 0, 0, 0.0
        for i in range(rows):
            if not basis >> labels[level, columns + i] & 1:
                for j in range(columns):
                    size = (abs(values[level, i, j]) - 8 * errors[level, i, j]) * (
                        basis >> labels[level, j] & 1
                    )
                    if size > largest:
                        row, column, largest = i, j, size
        if largest == 0.0:
            return False
        bounded_pivot(values, errors, labels, grains, level, 1 - level, row, column)
        level = 1 - level
    return True


@helper
def _positive_labels(values: Floats, errors: Floats, labels: Ints, grain: float, level: int) -> int:
    columns = labels.shape[1] - values.shape[1]
    vertex = 0
    for i in range(values.shape[1]):
        above = sign(values[level, i, columns], errors[level, i, columns], grain)
        if above < 0:
            return DOUBT
        vertex |= above << labels[level, columns + i]
    return vertex
