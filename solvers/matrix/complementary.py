"""One equilibrium of a two-player game by complementary pivoting (Lemke and Howson 1964).

The row player's actions have the labels from 0, and the column player's follow.
"""

import functools
import math
from collections import deque
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from arena.core.arguments import whole_number
from arena.games.matrix import Game
from arena.solvers.matrix import polytope
from arena.solvers.matrix.clock import Clock
from arena.solvers.matrix.equilibrium import Equilibrium
from arena.solvers.matrix.payoffs import matrix_game, unit_scaled
from arena.solvers.matrix.supports import equalise
from arena.solvers.rational import whole_array

_FLOATS_FROM = 400
_FIRST_CAP = 16
_FAILURES = 3

_Supports = tuple[list[int], list[int]]


class _Paths(Protocol):
    def follow(self, label: int, cap: float, clock: Clock) -> _Supports | None:
        """The basic rows and columns at the end of the path that drops `label`; None past `cap` pivots."""


def lemke_howson(game: Any, *, label: int | None = None, seconds: float | None = None) -> Equilibrium:
    """One exact equilibrium: the end of the path that drops `label`, with ties broken lexicographically.

    Paths differ hugely in length, so without a label many are tried for a few pivots each (Codenotti,
    De Rossi and Pagan 2008). Large games are pivoted in floating point and the end is then proved in
    integers; if that fails, so is the path. Raises `SolverError` after `seconds`.

    >>> lemke_howson("matching-pennies").strategies[0]
    (Fraction(1, 2), Fraction(1, 2))
    """
    game = matrix_game(game, players=2)
    labels = None if label is None else [whole_number(label, "label", least=0, most=sum(game.shape) - 1)]
    return next(endpoints(game, Clock(seconds), labels))


def endpoints(game: Game, clock: Clock, labels: list[int] | None = None) -> Iterator[Equilibrium]:
    """The end of each label's path, the short ones first."""
    first, second = game.written
    waiting = deque(labels or range(sum(game.shape)))
    paths: _Paths = _FloatPaths(game, clock) if first.size > _FLOATS_FROM else _ExactPaths(game)
    effort, cap, failures = _FIRST_CAP * len(waiting), _FIRST_CAP, 0
    while waiting:
        for _ in range(max(min(effort // cap, len(waiting)), 1)):
            label = waiting.popleft()
            supports = paths.follow(label, cap if waiting else math.inf, clock)
            column = supports and equalise(first, *supports)
            row = supports and column and equalise(second.T, *supports[::-1])
            if row and column:
                yield Equilibrium((row[0], column[0]), (column[1], row[1]))
                continue
            waiting.append(label)
            failures += supports is not None
            if failures >= min(_FAILURES, len(waiting)) and isinstance(paths, _FloatPaths):
                paths = _ExactPaths(game)
        cap *= 4


class _ExactPaths:
    def __init__(self, game: Game) -> None:
        first, second = game.written
        self._opposing = [polytope.positive(whole_array(table)[0].tolist()) for table in (second.T, first)]
        self._shape = game.shape

    def follow(self, label: int, cap: float, clock: Clock) -> _Supports | None:
        rows, columns = self._shape
        tableaus = [polytope.at_origin(payoffs) for payoffs in self._opposing]
        tableaus[1].nonbasic, tableaus[1].basic = tableaus[0].basic[:], tableaus[0].nonbasic[:]
        orders = range(rows, rows + columns), range(rows)
        entering, side, pivots = label, int(label >= rows), 0
        while pivots < cap:
            clock.check()
            tableau = tableaus[side]
            column = tableau.nonbasic.index(entering)
            row = tableau.blocking_row(column, orders[side])
            assert row is not None, "the polytope is bounded"
            tableau.pivot(row, column)
            entering, side, pivots = tableau.nonbasic[column], 1 - side, pivots + 1
            if entering == label:
                return _supports(tableaus[0].basic, tableaus[1].basic, rows)
        return None


class _FloatPaths:
    def __init__(self, game: Game, clock: Clock) -> None:
        first, second = game.written
        self._opposing = unit_scaled(second), unit_scaled(first.T)
        for table in self._opposing:
            table += 1
        with clock.paused():
            from arena.solvers.matrix.path_kernel import ARRIVED, advance, empty_path

            lines, self._labels = empty_path(*game.shape)
            self._advance = functools.partial(advance, *self._opposing, lines, self._labels)
            self._arrived = ARRIVED
            self._advance(0, 0, 0)  # only compiles

    def follow(self, label: int, cap: float, clock: Clock) -> _Supports | None:
        rows, columns = self._opposing[0].shape
        stride = 2 * int(min(cap / 2, 10**8 // (rows * columns) + 1))
        entering, pivots, seen = label, 0, set()
        bases = self._labels[0, :columns], self._labels[1, :rows]
        while True:
            clock.check()
            entering, pivots = self._advance(label, entering, stride), pivots + stride
            if entering == self._arrived:
                break
            if pivots >= cap:
                return None
            # Rounding can lead round in a circle. The supports there then fail their proof.
            if (place := (entering, *(np.sort(basis).tobytes() for basis in bases))) in seen:
                break
            seen.add(place)
        return _supports(bases[0].tolist(), bases[1].tolist(), rows)


def _supports(row_basis: list[int], column_basis: list[int], rows: int) -> _Supports:
    return [label for label in row_basis if label < rows], [
        label - rows for label in column_basis if label >= rows
    ]
