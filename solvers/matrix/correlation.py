"""Correlated equilibria (Aumann 1974) and coarse ones, by linear programming."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.core.arguments import one_of
from arena.core.arrays import Array, frozen
from arena.core.errors import GameError, InputError
from arena.core.exact import spell
from arena.games.labels import action_index
from arena.games.matrix import Game
from arena.solvers import polygon
from arena.solvers.lp import maximise
from arena.solvers.matrix.elimination import undominated
from arena.solvers.matrix.payoffs import (
    matrix_game,
    numbered,
    own_view,
    spell_all,
    spell_outcome,
    unit_scaled,
)
from arena.solvers.rational import whole_array

OBJECTIVES = ("utilitarian", "egalitarian", "best", "worst")
EXACT_ENTRIES = 400_000
MOST_ENTRIES = 50_000_000
MOST_TERMS = 2_500_000


@dataclass(frozen=True, repr=False, eq=False)
class Correlated:
    """A `distribution` over outcomes, [action 1, ..., action n], from which a mediator advises each player.

    The numbers are Fractions if `exact`. If not, `violation` is the most that anyone gains by disobeying.
    """

    game: Game = field(repr=False)
    distribution: Array
    payoffs: tuple[Any, ...]
    objective: str
    coarse: bool
    exact: bool
    violation: float
    method: str = "linear programming"

    @property
    def total(self) -> Any:
        return sum(self.payoffs)

    def __repr__(self) -> str:
        used = [(at, chance) for at, chance in np.ndenumerate(self.distribution) if chance]
        plays = [f"{spell(chance)} " * (len(used) > 1) + spell_outcome(self.game, at) for at, chance in used]
        shown = " + ".join(plays) if len(plays) <= 12 else f"a mix of {len(plays):,} outcomes"
        error = "" if self.exact else f" (in floating point; violation {self.violation:.1g})"
        kind = "coarse correlated" if self.coarse else "correlated"
        verb = "plays the actions" if numbered(self.game) and len(plays) <= 12 else "is"
        payoffs = f"Payoffs {spell_all(self.payoffs)}{error}"
        return f"The {kind} equilibrium with the {self.objective} {verb} {shown}. {payoffs}."


@dataclass(frozen=True, repr=False)
class CorrelatedPolygon:
    """The `vertices` of the set of payoffs of all correlated equilibria, anticlockwise."""

    game: Game = field(repr=False)
    vertices: polygon.Polygon
    coarse: bool
    exact: bool
    method: str = "linear programming"

    def __repr__(self) -> str:
        corners = ", ".join(f"({spell_all(vertex)})" for vertex in self.vertices)
        return f"{'Coarse correlated' if self.coarse else 'Correlated'} equilibria pay any mix of {corners}."


def correlated(
    game: Any,
    *,
    objective: str = "utilitarian",
    seat: int | str | None = None,
    coarse: bool = False,
    exact: bool | None = None,
) -> Correlated:
    """The correlated equilibrium that is best for an objective, with any number of players.

    The objective is "utilitarian" (the highest total), "egalitarian" (the highest least payoff, and
    then the highest total), or "best" or "worst" for `seat`; without a seat those go by the total.
    In a `coarse` equilibrium players decide whether to obey before they hear the advice.
    The answer is in Fractions up to about 20x20, unless `exact` says otherwise.

    >>> correlated("chicken").payoffs
    (Fraction(21, 4), Fraction(21, 4))
    """
    game = matrix_game(game)
    one_of(objective, "objective", OBJECTIVES)
    if seat is not None and objective not in ("best", "worst"):
        raise InputError(f"a seat goes with the objective best or worst, not {objective}")
    seat = None if seat is None else action_index(seat, game.players, "seat")
    program = _Program(game, coarse, exact)
    sign = -1 if objective == "worst" else 1
    weights = [sign * (seat in (None, other)) for other in range(game.player_count)]
    chances = program.fairest() if objective == "egalitarian" else program.furthest(weights)
    measure = "total payoff" if seat is None else f"payoff for {game.players[seat]}"
    goal = (
        "highest least payoff"
        if objective == "egalitarian"
        else f"{'highest' if sign > 0 else 'lowest'} {measure}"
    )
    distribution = np.full(game.shape, chances[0] * 0, dtype=chances.dtype)
    distribution[program.kept] = chances.reshape(program.shape)
    payoffs, violation = program.payoffs(chances), program.violation(chances)
    return Correlated(game, frozen(distribution), payoffs, goal, coarse, program.exact, violation)


def correlated_polygon(game: Any, *, coarse: bool = False, exact: bool | None = None) -> CorrelatedPolygon:
    """The payoffs of all correlated equilibria of a two-player game.

    >>> print(correlated_polygon("chicken"))
    Correlated equilibria pay any mix of (2, 7), (3.6, 3.6), (7, 2), (5.25, 5.25).
    """
    game = matrix_game(game, players=2)
    program = _Program(game, coarse, exact)
    vertices = polygon.trace(lambda direction: program.payoffs(program.furthest(direction)), rounding=1e-9)
    return CorrelatedPolygon(game, vertices, coarse, program.exact)


class _Program:
    """Chances p >= 0 of the outcomes, with gains p <= 0 and sum(p) <= 1. A positive objective makes the sum 1."""

    def __init__(self, game: Game, coarse: bool, exact: bool | None) -> None:
        # A coarse equilibrium can use an action that falls only in a later round of elimination.
        self.kept = np.ix_(*(list(map(range, game.shape)) if coarse else undominated(game.written)))
        tables = [table[self.kept] for table in game.written]
        self.shape, outcomes = tables[0].shape, tables[0].size
        entries = outcomes * sum(count if coarse else count * count for count in self.shape)
        self.exact = entries <= EXACT_ENTRIES if exact is None else exact
        if outcomes * sum(self.shape) > MOST_TERMS or (self.exact and entries > MOST_ENTRIES):
            raise GameError(
                f"a {'x'.join(map(str, self.shape))} game is too large for this linear program, which takes about "
                "100x100 in floats or 70x70 in Fractions; regret_matching approaches a correlated equilibrium"
            )
        self._denominator = 1
        if self.exact:
            numerators, self._denominator = whole_array(np.array(tables, dtype=object))
            tables = list(numerators)
        self._values = np.array(tables, dtype=object if self.exact else np.float64).reshape(len(tables), -1)
        self._gains = _gains(tables if self.exact else list(map(unit_scaled, tables)), coarse, self.exact)

    def furthest(self, weights: Sequence[Any]) -> Array:
        return self._solve(self._positive(np.array(weights, dtype=self._values.dtype) @ self._values))

    def fairest(self) -> Array:
        values = self._positive(self._values)
        count, outcomes = values.shape
        floors = np.column_stack([-values, np.ones(count, dtype=int)])
        first = self._solve(np.array([0] * outcomes + [1]), floors, [0] * count)
        level = (values @ first).min() * (1 if self.exact else 1 - 1e-10)
        return self._solve(values.sum(axis=0), -values, [-level] * count)

    def payoffs(self, chances: Array) -> tuple[Any, ...]:
        used = np.flatnonzero(chances)
        return tuple((self._values[:, used] @ chances[used] / self._denominator).tolist())

    def violation(self, chances: Array) -> float:
        if self.exact:
            return 0.0
        return float((self._gains @ chances).max(initial=0) * np.ptp(self._values, axis=1).max())

    def _positive(self, values: Array) -> Array:
        moved: Array = values - values.min() if self.exact else unit_scaled(values)
        lifted: Array = moved + (moved.max() or 1)
        return lifted

    def _solve(self, objective: Array, extra: Array | None = None, bounds: Sequence[Any] = ()) -> Array:
        """`extra` constraints may bring a further variable, which is left out of the answer."""
        count, outcomes = self._gains.shape
        spare = len(objective) - outcomes
        below = np.array(
            [[1] * outcomes + [0] * spare, *([] if extra is None else extra)], dtype=self._values.dtype
        )
        if self.exact:
            matrix: Any = np.vstack([np.hstack([self._gains, np.zeros((count, spare), dtype=object)]), below])
        else:
            from scipy import sparse

            padded = sparse.hstack([self._gains, sparse.coo_array((count, spare))])
            matrix = sparse.vstack([padded, sparse.coo_array(below)])
        best = maximise(objective, matrix, [0] * count + [1, *bounds], exact=self.exact)
        chances = np.array(best.point[:outcomes])
        normalised: Array = chances if self.exact else chances / chances.sum()
        return normalised


def _gains(tables: Sequence[Array], coarse: bool, dense: bool) -> Any:
    """[deviation, outcome]: what a player gains in an outcome by a deviation. Hopeless deviations are left out."""
    shape = tables[0].shape
    places = np.arange(math.prod(shape)).reshape(shape)
    rows, columns, gains, count = [], [], [], 0
    for player, table in enumerate(tables):
        view, where = own_view(table, player), own_view(places, player)
        for told in [slice(None)] if coarse else [slice(action, action + 1) for action in range(len(view))]:
            block = (view[:, None] - view[told]).reshape(len(view), -1)
            block = block[(block > 0).any(axis=1)]
            rows.append(np.repeat(np.arange(count, count + len(block)), block.shape[1]))
            columns.append(np.tile(where[told].ravel(), len(block)))
            gains.append(block.ravel())
            count += len(block)
    at = np.concatenate(rows), np.concatenate(columns)
    if dense:
        matrix = np.zeros((count, places.size), dtype=object)
        matrix[at] = np.concatenate(gains)
        return matrix
    from scipy import sparse

    return sparse.csr_array((np.concatenate(gains), at), shape=(count, places.size))
