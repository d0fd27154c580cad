"""Every extreme equilibrium of a two-player game.

The vertices of the polytope of the player with fewer actions are walked. For each, the strategies
of the other player that complete an equilibrium form a face of their polytope, usually an empty one.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from arena.core.arrays import Array
from arena.solvers.matrix import polytope
from arena.solvers.matrix.clock import Clock
from arena.solvers.matrix.equilibrium import Equilibrium
from arena.solvers.matrix.payoffs import Mix
from arena.solvers.matrix.supports import spread
from arena.solvers.rational import Matrix, whole_array

_COMPILED_LABELS = 62
_COMPILED_PAYOFFS = 10**60
# Loading the compiled walk costs about as much as this many bases without it. So a few small games
# never wait for it, and a long run of them soon has it.
_WORTH_LOADING = 100_000
# Compiling it, once on a machine, waits likewise: for more work, and for budgets that add up to more seconds.
_WORTH_COMPILING = 2_000_000
_COMPILING_SECONDS = 20
# A command's only search counts for less, so that up to 13x13 it does not compile.
_ALONE = 8
_work_so_far = 0
_seconds_so_far = 0.0


class _Mixer:
    """One player's strategies, seen through the payoffs [opponent's action, own action] of the opponent."""

    def __init__(self, opposing: Array, actions: Sequence[int], count: int) -> None:
        numerators, self._denominator = whole_array(opposing)
        self._numerators = numerators.tolist()
        self._actions, self._count = actions, count
        self.opposing = polytope.positive(self._numerators)
        self._columns = list(zip(*self.opposing, strict=True))

    def strategies(self, used: list[int], best: list[int], clock: Clock) -> Iterator[tuple[Mix, Fraction]]:
        """The extreme mixes of `used` to which all of `best` are best responses, each with what those earn."""
        row = self._numerators[best[0]]
        for weights in polytope.face(self._columns, used, best, clock):
            earned = sum([row[action] * weight for action, weight in zip(used, weights, strict=True)])
            mix = spread(weights, [self._actions[action] for action in used], self._count)
            yield mix, Fraction(earned, sum(weights) * self._denominator)


def count_bases(shape: Sequence[int]) -> int:
    """A bound on the work of the walk."""
    return math.comb(sum(shape), shape[0])


def extreme_equilibria(
    tables: Sequence[Array], kept: Sequence[list[int]], clock: Clock
) -> Iterator[Equilibrium]:
    """Those of the game with these payoffs, in which only the actions `kept` can matter."""
    shape = tables[0].shape
    first, second = (table.take(kept[0], 0).take(kept[1], 1) for table in tables)
    mixers = [_Mixer(second.T, kept[0], shape[0]), _Mixer(first, kept[1], shape[1])]
    order = _walking_order(mixers[0].opposing, mixers[1].opposing)
    walker, follower = mixers[::order]
    size, others = len(follower.opposing), len(walker.opposing)
    for vertex in _candidates(walker, follower, clock):
        support = [action for action in range(size) if vertex >> action & 1]
        replies = [action for action in range(others) if not vertex >> (size + action) & 1]
        own = None
        for answer, payoff in follower.strategies(replies, support, clock) if support else ():
            own = own or next(walker.strategies(support, replies, clock))
            yield Equilibrium((own[0], answer)[::order], (payoff, own[1])[::order])


def constant_sum_equilibria(
    tables: Sequence[Array], mixes: Sequence[Mix], clock: Clock
) -> Iterator[Equilibrium]:
    """The same, given one equilibrium of a constant-sum game: any two optimal strategies go together."""
    sides = []
    for own, opposing, answer in ((tables[0], tables[1].T, mixes[1]), (tables[1].T, tables[0], mixes[0])):
        best = [action for action, chance in enumerate(answer) if chance]
        weights = whole_array(np.array([answer[action] for action in best]))[0]
        earned = whole_array(own[:, best])[0].dot(weights)
        used = np.flatnonzero(earned == earned.max()).tolist()
        sides.append(
            _Mixer(opposing[:, used], used, len(own)).strategies(list(range(len(used))), best, clock)
        )
    columns: list[tuple[Mix, Fraction]] = []
    for row, column_payoff in sides[0]:
        for column, row_payoff in columns or _remembering(sides[1], columns):
            yield Equilibrium((row, column), (row_payoff, column_payoff))


def _remembering(
    items: Iterable[tuple[Mix, Fraction]], kept: list[tuple[Mix, Fraction]]
) -> Iterator[tuple[Mix, Fraction]]:
    for item in items:
        kept.append(item)
        yield item


def _walking_order(first: Matrix, second: Matrix) -> int:
    """1 if the first of two polytopes is likely to have fewer vertices, else -1. Only speed depends on it."""
    if len(first) != len(second) or len(first) < 10:
        return 1 if len(first) >= len(second) else -1
    return 1 if _unevenness(first) >= _unevenness(second) else -1


def _unevenness(payoffs: Matrix) -> float:
    """Where some actions are much better on average, fewer sets of them are best responses."""
    top = max(map(max, payoffs))
    table = np.array([[entry / top for entry in row] for row in payoffs])
    table -= table.mean(axis=0)
    return float(np.square(table.sum(axis=1)).sum() / (np.square(table).sum() or 1))


def _candidates(walker: _Mixer, follower: _Mixer, clock: Clock) -> Iterator[int]:
    own, opposing = follower.opposing, walker.opposing
    global _work_so_far, _seconds_so_far
    work = count_bases((len(own), len(opposing)))
    _work_so_far += work // _ALONE if clock.alone else work
    if (
        work > 10
        and _work_so_far > _WORTH_LOADING
        and len(own) + len(opposing) <= _COMPILED_LABELS
        and max(map(max, own + opposing)) < _COMPILED_PAYOFFS
    ):
        from arena.solvers.matrix.walk import is_ready, promising_vertices

        _seconds_so_far += clock.seconds
        if (_work_so_far > _WORTH_COMPILING and _seconds_so_far > _COMPILING_SECONDS) or is_ready():
            return promising_vertices(own, opposing, clock)
    return polytope.vertices(polytope.at_origin(opposing), clock)
