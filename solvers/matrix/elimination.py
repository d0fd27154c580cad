"""Iterated elimination of dominated actions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.arrays import Array
from arena.games.matrix import Game
from arena.solvers.lp import maximise
from arena.solvers.matrix.payoffs import (
    Mix,
    comparable,
    matrix_game,
    own_view,
    spell_action,
    spell_mix,
    spell_outcome,
)
from arena.solvers.matrix.zero_sum import solve_matrix
from arena.solvers.rational import whole_array


@dataclass(frozen=True)
class Elimination:
    """In `round`, the `action` of the player in `seat` was dominated by the mix `by`, among the actions then left."""

    round: int
    seat: int
    action: int
    by: Mix


@dataclass(frozen=True, repr=False)
class Dominance:
    """The `steps` of elimination, and each player's `surviving` actions. Exact."""

    game: Game = field(repr=False)
    steps: tuple[Elimination, ...]
    surviving: tuple[tuple[int, ...], ...]
    weak: bool
    mixed: bool

    @property
    def solvable(self) -> bool:
        return all(len(actions) == 1 for actions in self.surviving)

    @property
    def reduced(self) -> Game:
        """The game that is left."""
        game = self.game
        labels = [
            [own[action] for action in kept] for own, kept in zip(game.actions, self.surviving, strict=True)
        ]
        tables = (table[np.ix_(*self.surviving)] for table in game.written)
        return Game(*tables, name=game.name, players=game.players, actions=labels)

    def describe(self, most: int | None = None) -> str:
        """In words, with at most `most` steps."""
        how = "weakly" if self.weak else "strictly"
        if not self.steps:
            return f"No action is {how} dominated{'' if self.mixed else ' by another action'}."
        lines = [f"Removing {how} dominated actions:"]
        for step in self.steps[:most]:
            name, labels = self.game.players[step.seat], self.game.actions[step.seat]
            beaten, by = spell_action(labels[step.action]), spell_mix(step.by, labels)
            lines.append(f"  Round {step.round}: for {name}, {beaten} is beaten by {by}.")
        if len(lines) <= len(self.steps):
            lines.append(f"  ... and {len(self.steps) - len(lines) + 1:,} more.")
        if self.solvable:
            return "\n".join(
                [*lines, f"  Only {spell_outcome(self.game, [a[0] for a in self.surviving])} is left."]
            )
        return "\n".join(
            [*lines, f"  A {'x'.join(str(len(actions)) for actions in self.surviving)} game is left."]
        )

    def __repr__(self) -> str:
        return self.describe(40)


def dominance(game: Any, *, weak: bool = False, mixed: bool = True) -> Dominance:
    """Remove dominated actions until none is left. With `mixed`, a mix of actions may dominate.

    Each round removes every player's dominated actions at once. For strict dominance the order makes
    no difference; for `weak` dominance another order may leave another game.

    >>> dominance("prisoners-dilemma").surviving
    ((1,), (1,))
    """
    game = matrix_game(game)
    kept = [list(range(count)) for count in game.shape]
    steps: list[Elimination] = []
    while True:
        number, found = steps[-1].round + 1 if steps else 1, []
        for player, table in enumerate(game.written):
            view, own = own_view(table[np.ix_(*kept)], player), kept[player]
            for index, mix in _dominated(view, weak, mixed).items():
                by = [Fraction(0)] * game.shape[player]
                for position, chance in mix.items():
                    by[own[position]] = chance
                found.append(Elimination(number, player, own[index], tuple(by)))
        if not found:
            return Dominance(game, tuple(steps), tuple(map(tuple, kept)), weak, mixed)
        for step in found:
            kept[step.seat].remove(step.action)
        steps += found


def undominated(tables: Sequence[Array]) -> list[list[int]]:
    """The actions left by a quick pass that removes only some of the strictly dominated ones."""
    tables = list(map(comparable, tables))
    kept = [np.arange(count) for count in tables[0].shape]
    while True:
        before = sum(map(len, kept))
        for player, table in enumerate(tables):
            view = own_view(table[np.ix_(*kept)], player)
            rivals, left = np.unique(view.argmax(axis=0)), np.ones(len(view), dtype=bool)
            # A few columns clear nearly every pair.
            suspects: Array = np.all(view[:, :12] < view[rivals, None, :12], axis=2)
            for index in np.flatnonzero(suspects.any(axis=1)):
                actions = np.flatnonzero(suspects[index] & left)
                left[actions] = (view[actions] >= view[rivals[index]]).any(axis=1)
            kept[player] = kept[player][left]
        if sum(map(len, kept)) == before:
            return [actions.tolist() for actions in kept]


def _dominated(payoffs: Array, weak: bool, mixed: bool) -> dict[int, dict[int, Fraction]]:
    """For each dominated row, the chances of the rows that beat it."""
    view = comparable(payoffs)
    best = view == view.max(axis=0)
    safe = (best & (best.sum(axis=0) == 1) if weak else best).any(axis=1)
    found = {}
    for row in np.flatnonzero(~safe).tolist():
        better = view > view[row]
        rivals = np.flatnonzero(
            (view >= view[row]).all(axis=1) & better.any(axis=1) if weak else better.all(axis=1)
        )
        if len(rivals):
            found[row] = {int(rivals[best[rivals].sum(axis=1).argmax()]): Fraction(1)}
        elif mixed and len(view) > 2 and (mix := _dominating_mix(payoffs, row, weak)):
            found[row] = {other + (other >= row): chance for other, chance in enumerate(mix) if chance}
    return found


def _dominating_mix(view: Array, row: int, weak: bool) -> Mix | None:
    numerators, _ = whole_array(view)
    gains = np.delete(numerators - numerators[row], row, axis=0)
    if not weak:
        saddle = solve_matrix(gains)
        return saddle.row_mix if saddle.value > 0 else None
    best = maximise(gains.sum(axis=1), [*(-gains.T), [1] * len(gains)], [0] * gains.shape[1] + [1])
    return best.point if best.value > 0 else None
