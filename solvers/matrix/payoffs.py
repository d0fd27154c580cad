"""A game's payoffs in the forms that the solvers work on."""

from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats
from arena.core.exact import exact, is_number, spell
from arena.games.matrix import Game
from arena.games.reading import as_matrix_game, get_game
from arena.games.tree import GameTree
from arena.solvers.rational import ZERO

MOST_SPELLED = 16

Mix = tuple[Any, ...]
"""The chance of each of a player's actions, all as Fractions or all as floats."""


def matrix_game(game: Any, *, players: int | None = None) -> Game:
    """`as_matrix_game`, with a tree turned into its reduced strategic form."""
    found = get_game(game)
    if isinstance(found, GameTree):
        from arena.solvers.trees.reduction import strategic_form

        found = strategic_form(found)
    return as_matrix_game(found, players=players)


def comparable(table: Array) -> Array:
    """The same order in numbers that are quick to compare: floats, unless rounding would make a tie."""
    if table.dtype != object:
        return table
    ratios = [cell.as_integer_ratio() for cell in table.ravel().tolist()]
    rounded = [numerator / denominator for numerator, denominator in ratios]
    return np.reshape(rounded, table.shape) if len(set(rounded)) == len(set(ratios)) else table


def own_view(table: Array, player: int) -> Array:
    """A table as a matrix: [the player's action, the others' joint action]."""
    order = [player, *range(player), *range(player + 1, table.ndim)]
    return table.transpose(order).reshape(table.shape[player], -1)


def unit_scaled(table: Array) -> Floats:
    """The payoffs moved and stretched to run from 0 to 1. Fractions are moved before they are rounded."""
    moved = np.divide(table, 2, order="C")  # halved so that the range cannot overflow
    moved -= moved.min()
    moved /= moved.max() or 1
    return np.ascontiguousarray(moved, dtype=np.float64)


def as_number(value: Any, exactly: bool) -> Any:
    return exact(value) if exactly else float(value)


def pure_mix(action: int, count: int, one: Any = Fraction(1)) -> Mix:
    zero = ZERO if type(one) is Fraction else one - one
    return (zero,) * action + (one,) + (zero,) * (count - action - 1)


def spell_action(label: str) -> str:
    """An action that is only numbered is called one, lest it pass for a payoff."""
    return "action " * is_number(label) + label


def spell_mix(mix: Any, labels: Any) -> str:
    """A mixed strategy for people, such as "1/3 Bach + 2/3 Stravinsky"."""
    used = [(chance, label) for chance, label in zip(mix, labels, strict=True) if chance]
    if len(used) == 1:
        return spell_action(used[0][1])
    if len(used) > MOST_SPELLED:
        return f"a mix of {len(used):,} actions"
    return " + ".join(f"{spell(chance)} {_bracketed(label)}" for chance, label in used)


def spell_all(numbers: Any) -> str:
    return ", ".join(map(spell, numbers))


def numbered(game: Game) -> bool:
    return all(is_number(label) for labels in game.actions for label in labels)


def spell_outcome(game: Game, actions: Any) -> str:
    return f"({', '.join(labels[action] for labels, action in zip(game.actions, actions, strict=True))})"


def _bracketed(label: str) -> str:
    """A label that would run into the chance before it is set apart."""
    return label if label[:1].isalpha() or label[:1] == "(" else f"[{label}]"
