"""What each player can make sure of, and what the others can hold them to."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.core.arrays import Array, frozen
from arena.core.exact import spell
from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import Mix, as_number, matrix_game, own_view, spell_mix
from arena.solvers.matrix.zero_sum import Saddle, solve_matrix

EXACT_OUTCOMES = 2500


@dataclass(frozen=True, repr=False, eq=False)
class Minimax:
    """Security and punishment levels. Every tuple has an entry for each player.

    Attributes:
        values: the mixed security level (maximin), which `strategies` guarantee.
        pure_values: the pure security level, which `pure_actions` guarantee.
        punishments: the others' mix that holds the player to `minmax`, as an array with an axis for
            each of the others. With three or more players it is correlated.
        pure_minmax: the least that the others can hold the player to without mixing.
        pure_punishments: their actions for that, with the player's best reply in the player's own place.
        value: the first player's value if the game has two players and a constant sum, else None.
        exact: whether the numbers are Fractions. If they are floats, `gap` bounds the error of `values`.
    """

    game: Game = field(repr=False)
    values: tuple[Any, ...]
    strategies: tuple[Mix, ...]
    pure_values: tuple[Any, ...]
    pure_actions: tuple[int, ...]
    punishments: tuple[Array, ...]
    pure_minmax: tuple[Any, ...]
    pure_punishments: tuple[tuple[int, ...], ...]
    value: Any
    exact: bool
    gap: float
    method: str = "linear programming"

    @property
    def minmax(self) -> tuple[Any, ...]:
        """The mixed punishment level. By the minimax theorem it is the mixed security level."""
        return self.values

    @property
    def correlated_punishment(self) -> bool:
        """Whether punishers share their random choices. If they could not, the level might be higher."""
        return self.game.player_count > 2

    def __repr__(self) -> str:
        mixed = "correlated" if self.correlated_punishment else "mixed"
        lines = [
            f"{name} can make sure of {spell(self.values[p])} with {spell_mix(self.strategies[p], labels)}"
            f" ({spell(self.pure_values[p])} without mixing), and can be held to {spell(self.minmax[p])} by {mixed}"
            f" punishment ({spell(self.pure_minmax[p])} by pure)."
            for p, (name, labels) in enumerate(zip(self.game.players, self.game.actions, strict=True))
        ]
        return "\n".join(lines if self.exact else [*lines, f"In floating point, within {self.gap:.1g}."])


def minimax(game: Any, *, exact: bool | None = None) -> Minimax:
    """Pure and mixed security and punishment levels, and the value of a constant-sum game.

    The answer is in Fractions for games of up to 2,500 outcomes and in floats for larger ones,
    unless `exact` says otherwise.

    >>> minimax("bach-or-stravinsky").values
    (Fraction(2, 3), Fraction(2, 3))
    """
    game = matrix_game(game)
    exact = game.payoffs[0].size <= EXACT_OUTCOMES if exact is None else exact
    views = [own_view(table, player) for player, table in enumerate(game.written)]
    total = game.constant_sum if game.player_count == 2 else None
    if total is None:
        saddles = [solve_matrix(view, exact=exact) for view in views]
    else:
        first = solve_matrix(views[0], exact=exact)
        saddles = [first, Saddle(total - first.value, first.column_mix, first.row_mix, first.gap)]
    others = [game.shape[:player] + game.shape[player + 1 :] for player in range(game.player_count)]
    floors, ceilings = [view.min(axis=1) for view in views], [view.max(axis=0) for view in views]
    return Minimax(
        game,
        values=tuple(saddle.value for saddle in saddles),
        strategies=tuple(saddle.row_mix for saddle in saddles),
        pure_values=tuple(as_number(floor.max(), exact) for floor in floors),
        pure_actions=tuple(int(floor.argmax()) for floor in floors),
        punishments=tuple(
            frozen(np.array(saddle.column_mix).reshape(shape))
            for saddle, shape in zip(saddles, others, strict=True)
        ),
        pure_minmax=tuple(as_number(ceiling.min(), exact) for ceiling in ceilings),
        pure_punishments=tuple(
            _punished(views[player], int(ceiling.argmin()), others[player], player)
            for player, ceiling in enumerate(ceilings)
        ),
        value=None if total is None else saddles[0].value,
        exact=exact,
        gap=max(saddle.gap for saddle in saddles),
    )


def _punished(view: Array, joint: int, others: tuple[int, ...], player: int) -> tuple[int, ...]:
    actions = [int(action) for action in np.unravel_index(joint, others)]
    actions.insert(player, int(view[:, joint].argmax()))
    return tuple(actions)
