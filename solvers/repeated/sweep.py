"""How a decision problem's answer depends on the discount, for all discounts at once.

Under a fixed policy, values are ratios of polynomials in the discount over det(I - discount P), which
is positive. So the policy is best between two roots of the numerators of its regrets.
"""

import functools
import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import flint
import numpy as np

from arena.core.arrays import Ints
from arena.core.errors import SolverError
from arena.core.exact import Number, spell
from arena.games.matrix import Game
from arena.solvers.repeated.decisions import Problem, pure, solve
from arena.solvers.repeated.horizon import Horizon, exact_chance
from arena.solvers.repeated.roots import Irrational, roots_within
from arena.solvers.repeated.seating import Model

MAX_STATES = 150
_QUICK_STATES = 30
NO_RANGES = "a machine's state cannot be told from the moves, so there are no exact ranges of discounts"
_NEAR_AN_END = Fraction(1, 10**9)

Bound = Fraction | float
Span = tuple[Fraction, Fraction]


@dataclass(frozen=True, repr=False)
class Discounts:
    """A set of discounts below 1, as closed `intervals` (low, high) in rising order.

    A single point has low equal to high, and a high of 1 means up to, but not including, 1. An end
    is a Fraction, or a float if it is irrational or rests on rounded chances. Use `0.9 in discounts`.
    """

    intervals: tuple[tuple[Bound, Bound], ...]

    @property
    def threshold(self) -> Bound | None:
        """The discount from which all higher ones belong, if there is one."""
        return self.intervals[-1][0] if self.intervals and self.intervals[-1][1] == 1 else None

    def __contains__(self, discount: Number) -> bool:
        value = exact_chance(discount, "discount")
        return value < 1 and any(
            low <= (float(value) if isinstance(low, float) else value)
            and (float(value) if isinstance(high, float) else value) <= high
            for low, high in self.intervals
        )

    def __bool__(self) -> bool:
        return bool(self.intervals)

    def __repr__(self) -> str:
        return ", and ".join(spell_span(*interval) for interval in self.intervals) or "never"


def spell_span(low: Bound, high: Bound) -> str:
    if (low, high) == (0, 1):
        return "at every discount"
    if low == high:
        return f"at discount {spell(low)} exactly"
    return f"at discounts from {spell(low)} " + ("up" if high == 1 else f"to {spell(high)}")


@dataclass(frozen=True)
class Piece:
    """From `low` to `high`, `policy` is best. The rest are polynomials in the discount.

    Attributes:
        totals, denominator: a state's discounted total is their ratio.
        regrets: [state][action], the numerators of what the action loses.
    """

    low: Fraction
    high: Fraction
    policy: Ints
    totals: list[Any]
    denominator: Any
    regrets: list[list[Any]]

    def earns_as(self, other: Piece, states: Iterable[int]) -> bool:
        return all(self.totals[s] * other.denominator == other.totals[s] * self.denominator for s in states)


@dataclass(frozen=True)
class Sweep:
    """Pieces that cover the discounts from 0 to 1 in order. `rounded` is whether the chances were."""

    pieces: tuple[Piece, ...]
    rounded: bool

    @classmethod
    def against(cls, model: Model, game: Game, seat: int, horizon: Horizon) -> Sweep:
        """With a last turn, states are numbered as in `Problem.unrolled`."""
        if (count := model.state_count * (horizon.turns or 1)) > MAX_STATES:
            raise SolverError(
                f"ranges of discounts are found for up to {MAX_STATES} states{' times turns' * bool(horizon.turns)}, "
                f"and here there are {count:,}; try single discounts"
            )
        problem = Problem.against(model, game, seat, horizon, exact=True)
        problem = problem.unrolled(horizon.turns) if horizon.turns else problem
        pieces: list[Piece] = []
        for piece in sorted(_pieces(problem), key=lambda piece: piece.low):
            if pieces and piece.earns_as(pieces[-1], range(count)):
                piece = replace(pieces.pop(), high=piece.high)
            pieces.append(piece)
        return cls(tuple(pieces), problem.tie > 0)

    def where_best(self, choices: Collection[tuple[int, int]]) -> Iterator[Span]:
        """The discounts at which every (state, action) of `choices` is a best one."""
        for piece in self.pieces:
            regrets = [piece.regrets[state][action] for state, action in choices]
            common = functools.reduce(flint.fmpq_poly.gcd, regrets, flint.fmpq_poly(0))
            if common.is_zero():
                yield piece.low, piece.high
            else:
                yield from ((root, root) for root in roots_within(common, piece.low, piece.high))


def is_quick(model: Model, horizon: Horizon) -> bool:
    """For larger machines or more turns, a sweep can take seconds."""
    return model.state_count * (horizon.turns or 1) <= _QUICK_STATES


def plain_bound(bound: Fraction, rounded: bool) -> Bound:
    """Rounded chances can move a root off 0 or 1, where it is put back."""
    if rounded and min(bound, 1 - bound) < _NEAR_AN_END:
        return Fraction(round(bound))
    return float(bound) if rounded or isinstance(bound, Irrational) else bound


def common_discounts(first: Iterable[Span], second: Iterable[Span], rounded: bool) -> Discounts:
    """The intersection of two unions of spans."""
    overlaps = sorted((max(a[0], b[0]), min(a[1], b[1])) for a, b in itertools.product(first, second))
    joined: list[tuple[Bound, Bound]] = []
    for low, high in ((plain_bound(a, rounded), plain_bound(b, rounded)) for a, b in overlaps if a <= b):
        if joined and low <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(high, joined[-1][1])
        elif low < 1:
            joined.append((low, high))
    return Discounts(tuple(joined))


def _pieces(problem: Problem) -> Iterator[Piece]:
    gaps = [(Fraction(0), Fraction(1))]
    while gaps:
        low, high = gaps.pop()
        if low < high:
            piece = next(filter(None, (_piece_around(problem, low, at, high) for at in _samples(low, high))))
            yield piece
            gaps += [(low, piece.low), (piece.high, high)]


def _samples(low: Fraction, high: Fraction) -> Iterator[Fraction]:
    """Ever new short fractions well inside an interval."""
    for count in itertools.count(3):
        yield (low + (high - low) * count / (2 * count + 1)).limit_denominator(
            int(16 * count**2 / (high - low))
        )


def _piece_around(problem: Problem, low: Fraction, sample: Fraction, high: Fraction) -> Piece | None:
    """None if the sample falls on a tie."""
    policy = solve(problem, Horizon(sample, Fraction(0))).policy[0]
    totals, denominator, regrets = _polynomials(problem, policy)
    for regret in filter(None, itertools.chain.from_iterable(regrets)):
        if regret(problem.number(sample)) == 0:
            return None
        for root in roots_within(regret, low, high):
            low, high = (max(low, root), high) if root < sample else (low, min(high, root))
    return Piece(low, high, policy, totals, denominator, regrets)


def _polynomials(problem: Problem, policy: Ints) -> tuple[list[Any], Any, list[list[Any]]]:
    """The numerators N solve (I - discount P) N = det r, which gives their coefficients one by one."""
    determinant = problem.chain(pure(problem, policy))[0].in_flint().charpoly().coeffs()[::-1]
    states, totals, regrets = np.arange(len(policy)), [problem.rewards[:, 0] * 0], []
    for coefficient in determinant:
        worth = (problem.rewards * coefficient + problem.ahead(totals[-1])) @ problem.slips.T
        totals.append(worth[states, policy])
        regrets.append(totals[-1][:, None] - worth)
    table = np.moveaxis(np.array(regrets), 0, -1)
    if problem.tie:
        table[np.abs(table).max(axis=-1) <= problem.tolerance(np.array(totals))] *= 0
    return (
        [flint.fmpq_poly(column) for column in np.array(totals[1:]).T.tolist()],
        flint.fmpq_poly(determinant),
        [[flint.fmpq_poly(column) for column in state] for state in table.tolist()],
    )
