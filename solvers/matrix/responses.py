"""Best responses and what follows from them: regret, pure equilibria and efficient outcomes."""

import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from arena.core.arguments import distributions
from arena.core.arrays import Array, Bools
from arena.core.errors import InputError
from arena.core.exact import exact, spell
from arena.games.labels import action_index
from arena.games.matrix import Game
from arena.solvers.matrix.equilibrium import Equilibrium
from arena.solvers.matrix.payoffs import Mix, comparable, matrix_game, pure_mix
from arena.solvers.rational import fractions, whole, whole_array


@dataclass(frozen=True, repr=False)
class Regret:
    """For each player: what they earn, what they would gain by a best response, and those responses. Exact."""

    game: Game = field(repr=False)
    payoffs: tuple[Fraction, ...]
    gains: tuple[Fraction, ...]
    best_replies: tuple[tuple[int, ...], ...]

    @property
    def largest(self) -> Fraction:
        return max(self.gains)

    @property
    def nash(self) -> bool:
        return not self.largest

    def __repr__(self) -> str:
        facts = zip(self.game.players, self.game.actions, self.gains, self.best_replies, strict=True)
        lines = [
            f"{name} gains {spell(gain)} by {labels[best[0]]}." for name, labels, gain, best in facts if gain
        ]
        return "\n".join(lines) or "This is a Nash equilibrium: nobody gains by deviating."


def regret(game: Any, profile: Sequence[Any]) -> Regret:
    """How far a profile is from equilibrium. Each player's strategy is a label, an index or a list of chances.

    >>> regret("prisoners-dilemma", ["Cooperate", [0.5, 0.5]]).gains
    (Fraction(3, 2), Fraction(1, 1))
    """
    game = matrix_game(game)
    mixes = as_profile(game, getattr(profile, "strategies", profile))
    earnings = [action_payoffs(game, player, mixes) for player in range(game.player_count)]
    payoffs = [
        sum(map(Fraction.__mul__, own, mix, strict=True), Fraction(0))
        for own, mix in zip(earnings, mixes, strict=True)
    ]
    gains = [max(own) - payoff for own, payoff in zip(earnings, payoffs, strict=True)]
    return Regret(game, tuple(payoffs), tuple(gains), tuple(map(best_of, earnings)))


def best_replies(game: Any, *others: Any, seat: int | str = 0) -> tuple[int, ...]:
    """The actions in `seat` that are best against the strategies of the others, given in their order.

    >>> best_replies("rock-paper-scissors", "Rock"), best_replies("matching-pennies", [0.5, 0.5], seat=1)
    ((1,), (0, 1))
    """
    game = matrix_game(game)
    seat = action_index(seat, game.players, "seat")
    if len(others) != game.player_count - 1:
        raise InputError(
            f"{len(others)} strategies were given; give one for each of the {game.player_count - 1} others"
        )
    return best_of(action_payoffs(game, seat, as_profile(game, [*others[:seat], 0, *others[seat:]])))


def pure_nash(game: Any) -> tuple[tuple[int, ...], ...]:
    """Every pure equilibrium, as an action for each player.

    >>> pure_nash("stag-hunt")
    ((0, 0), (1, 1))
    """
    return tuple(map(tuple, np.argwhere(np.all(best_reply_marks(matrix_game(game)), axis=0)).tolist()))


def pareto(game: Any) -> tuple[tuple[int, ...], ...]:
    """The outcomes that no other outcome improves for someone without harm to anyone.

    >>> pareto("prisoners-dilemma")
    ((0, 0), (0, 1), (1, 0))
    """
    game = matrix_game(game)
    ranks = np.column_stack(
        [np.unique(comparable(table).ravel(), return_inverse=True)[1] for table in game.written]
    )
    points, where = np.unique(-ranks, axis=0, return_inverse=True)
    # In this order a point can be beaten only by an earlier one.
    efficient = np.ones(len(points), dtype=bool)
    if game.player_count == 2:
        efficient[1:] = points[1:, 1] < np.minimum.accumulate(points[:-1, 1])
    else:
        left = np.arange(len(points))
        while len(left):
            beaten = (points[left[1:]] >= points[left[0]]).all(axis=1)
            efficient[left[1:][beaten]] = False
            left = left[1:][~beaten]
    return tuple(map(tuple, np.argwhere(efficient[where].reshape(game.shape)).tolist()))


def best_reply_marks(game: Game) -> list[Bools]:
    """For each player, the outcomes in which their action is a best response."""
    tables = map(comparable, game.written)
    return [table == table.max(axis=player, keepdims=True) for player, table in enumerate(tables)]


def pure_equilibria(game: Game) -> Iterator[Equilibrium]:
    mix, number = cache(pure_mix), cache(exact)
    for outcome in pure_nash(game):
        yield Equilibrium(
            tuple(map(mix, outcome, game.shape, strict=True)),
            tuple(number(t.item(outcome)) for t in game.written),
        )


def best_of(earnings: Sequence[Fraction]) -> tuple[int, ...]:
    most = max(earnings)
    return tuple(action for action, earned in enumerate(earnings) if earned == most)


def action_payoffs(game: Game, player: int, mixes: Sequence[Mix]) -> tuple[Fraction, ...]:
    """What each action of `player` earns against the others' mixes, exactly."""
    used = [np.arange(len(mix)) if seat == player else np.flatnonzero(mix) for seat, mix in enumerate(mixes)]
    table, denominator = whole_array(game.written[player][np.ix_(*used)])
    for seat in reversed(range(game.player_count)):
        if seat != player:
            weights, total = whole(mixes[seat][action] for action in used[seat])
            table, denominator = average(table, seat, np.array(weights, dtype=object)), denominator * total
    return fractions(table.tolist(), denominator)


def average(table: Array, axis: int, weights: Array) -> Array:
    averaged: Array = np.moveaxis(table, axis, -1) @ weights
    return averaged


def as_profile(game: Game, profile: Sequence[Any]) -> list[Mix]:
    if not hasattr(profile, "__len__") or len(profile) != game.player_count:
        raise InputError(
            f"the profile is {profile!r}; give a strategy for each of the {game.player_count} players"
        )
    return [_as_mix(*facts) for facts in zip(profile, game.players, game.actions, strict=True)]


def _as_mix(strategy: Any, name: str, labels: Sequence[str]) -> Mix:
    what = f"{name}'s strategy"
    if isinstance(strategy, str | numbers.Number):
        return pure_mix(action_index(strategy, labels, what), len(labels))
    if distributions(strategy, what).shape != (len(labels),):
        raise InputError(f"{what} is {strategy!r}; give a chance for each of the {len(labels)} actions")
    weights, _ = whole(map(exact, strategy))
    return fractions(weights, sum(weights))
