"""What money can do: side payments between the players, and payments from a designer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.arrays import Fractions, frozen
from arena.core.errors import InputError
from arena.core.exact import Number, exact, spell
from arena.games.labels import action_index
from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import matrix_game, spell_all, spell_outcome
from arena.solvers.matrix.zero_sum import solve_matrix
from arena.solvers.rational import whole_array


@dataclass(frozen=True, repr=False)
class Coco:
    """The players reach their `values` by playing `outcome`, after which the row player pays the column
    player `side_payment`, which may be negative. Exact."""

    game: Game = field(repr=False)
    values: tuple[Fraction, Fraction]
    outcome: tuple[int, ...]
    side_payment: Fraction

    def __repr__(self) -> str:
        payer, payee = self.game.players[:: 1 if self.side_payment > 0 else -1]
        payment = (
            f"{payer} pays {payee} {spell(abs(self.side_payment))}" if self.side_payment else "nobody pays"
        )
        return f"Coco values {spell_all(self.values)}: play {spell_outcome(self.game, self.outcome)}, and {payment}."


@dataclass(frozen=True, repr=False, eq=False)
class Payments:
    """A designer's promises, [player, action 1, ..., action n], that make `outcome` stable. Exact."""

    original: Game = field(repr=False)
    outcome: tuple[int, ...]
    payments: Fractions
    dominant: bool

    @property
    def cost(self) -> Fraction:
        """What is paid when `outcome` is played. Promises for other outcomes then cost nothing."""
        return sum((own[self.outcome] for own in self.payments), Fraction(0))

    @property
    def game(self) -> Game:
        """The game with the payments added."""
        return Game(*(self.original.exact + self.payments), **self.original.labelling)

    def __repr__(self) -> str:
        goal = "dominant" if self.dominant else "an equilibrium"
        lines = [f"Making {spell_outcome(self.original, self.outcome)} {goal} costs {spell(self.cost)}."]
        promises = np.argwhere(self.payments != 0).tolist()
        for player, *cell in promises[:20]:
            amount = spell(self.payments[player][tuple(cell)])
            lines.append(
                f"  Pay {self.original.players[player]} {amount} at {spell_outcome(self.original, cell)}."
            )
        return "\n".join(lines + [f"  ... and {len(promises) - 20:,} more."] * (len(promises) > 20))


def coco(game: Any) -> Coco:
    """The cooperative-competitive value of Kalai and Kalai (2013).

    The players halve the highest total, and correct that by the zero-sum value of half their difference.

    >>> print(coco("0,2 0,0; 0,2 0,4"))
    Coco values 1, 3: play (1, 1), and Column pays Row 1.
    """
    game = matrix_game(game, players=2)
    (first, second), denominator = whole_array(np.array(game.written, dtype=object))
    totals = first + second
    outcome = tuple(int(action) for action in np.unravel_index(totals.argmax(), game.shape))
    share, edge = (
        Fraction(totals[outcome], 2 * denominator),
        solve_matrix(first - second).value / (2 * denominator),
    )
    return Coco(
        game, (share + edge, share - edge), outcome, Fraction(first[outcome], denominator) - share - edge
    )


def cheapest_payments(
    game: Any, outcome: Sequence[int | str], *, dominant: bool = False, margin: Number = 0
) -> Payments:
    """The least non-negative payments that make `outcome` a Nash equilibrium (Monderer and Tennenholtz 2004).

    With `dominant`, each player's action in it becomes best whatever the others do. It is best by at
    least `margin`; with none, a paid player is only just willing.

    >>> cheapest_payments("prisoners-dilemma", ["Cooperate", "Cooperate"]).cost
    Fraction(4, 1)
    """
    game, lead = matrix_game(game), exact(margin, "margin")
    if lead < 0:
        raise InputError(f"margin is {margin}; give a number, 0 or more")
    if isinstance(outcome, str) or not hasattr(outcome, "__len__") or len(outcome) != game.player_count:
        raise InputError(
            f"outcome is {outcome!r}; give an action for each of the {game.player_count} players"
        )
    target = tuple(map(action_index, outcome, game.actions, strict=True))
    payments = np.full(game.exact.shape, Fraction(0), dtype=object)
    for player, action in enumerate(target):
        if game.shape[player] > 1:
            table = game.exact[player]
            tempting = np.delete(table, action, axis=player).max(axis=player, keepdims=True)
            needed = np.maximum(tempting + lead - table, np.array(Fraction(0)))
            where = (*[slice(None)] * player, action) if dominant else target
            payments[player][where] = needed[where]
    return Payments(game, target, frozen(payments), dominant)
