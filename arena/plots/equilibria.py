"""The best-response diagram."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from arena.core.exact import spell
from arena.games.matrix import Game
from arena.plots.mixes import draw_profiles, profiles_size
from arena.plots.style import BLUE, GREY, INK, ORANGE, PALE, RED
from arena.solvers.matrix.equilibrium import SHOWN, Equilibria
from arena.solvers.matrix.responses import best_reply_marks

_MOST_ACTIONS = 15


def size(result: Equilibria) -> tuple[float, float]:
    game = result.game
    if game.shape == (2, 2):
        return 5.2, 6
    if _fits_a_table(game):
        return max(5.0, 2 + 0.2 * _cell_width(game) * game.shape[1]), 2 + 0.45 * game.shape[0]
    return profiles_size(game, _profiles(result))


def draw(result: Equilibria, ax: Axes) -> None:
    """Curves for a 2x2 game, a marked table for a larger one, and otherwise the equilibria's strategies."""
    if result.game.shape == (2, 2):
        _draw_curves(result, ax)
    elif _fits_a_table(result.game):
        _draw_table(result, ax)
    else:
        draw_profiles(result.game, _profiles(result), ax)
        ax.set_title(
            f"{'' if result.complete and len(result) <= SHOWN else 'Some '}Nash equilibria of {result.game.name}"
        )


def _profiles(result: Equilibria) -> dict[str, Any]:
    return {
        f"Equilibrium {number}": found.strategies for number, found in enumerate(result.equilibria[:SHOWN], 1)
    }


def _fits_a_table(game: Game) -> bool:
    return game.player_count == 2 and max(game.shape) <= _MOST_ACTIONS


def _cell_width(game: Game) -> int:
    return max(4, *(len(spell(payoff)) for payoff in game.exact.ravel().tolist()))


def _draw_curves(result: Equilibria, ax: Axes) -> None:
    game = result.game
    for player, (table, colour, width) in enumerate(
        ((game.exact[0], BLUE, 6), (game.exact[1].T, ORANGE, 2.5))
    ):
        label, edge = f"{game.players[player]}'s best responses", table[0] - table[1]
        if any(edge):
            ax.plot(*_curve(edge)[:: 1 - 2 * player], color=colour, linewidth=width, label=label)
        else:
            ax.add_patch(Rectangle((0, 0), 1, 1, color=colour, alpha=0.25, label=label))
    points = np.array([[float(mix[0]) for mix in found.strategies] for found in result])
    for members in (convex for part in result.components for convex in part.convex_sets if len(convex) == 2):
        ax.plot(*points[list(members)].T, color=INK, linewidth=3.5)
    ax.scatter(
        points[:, 0], points[:, 1], s=90, color=INK, edgecolor="white", zorder=3, label="Nash equilibria"
    )
    for player, axis in enumerate((ax.xaxis, ax.yaxis)):
        ticks = sorted({Fraction(0), Fraction(1), *(found.strategies[player][0] for found in result)})
        axis.set_ticks(list(map(float, ticks)), list(map(spell, ticks)))
        axis.set_label_text(f"Chance that {game.players[player]} plays {game.actions[player][0]}")
    ax.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), aspect="equal", title=game.name)
    ax.grid()
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4.5)


def _curve(edge: Sequence[Any]) -> tuple[list[float], list[float]]:
    """(Own, other's) chances of the first action along the best responses, given its edge against each action."""
    at_one, at_zero = edge
    if at_one * at_zero > 0:
        return [float(at_one > 0)] * 2, [0.0, 1.0]
    tie, rising = float(at_zero / (at_zero - at_one)), float(at_one > at_zero)
    return [1 - rising, 1 - rising, rising, rising], [0.0, tie, tie, 1.0]


def _draw_table(result: Equilibria, ax: Axes) -> None:
    game = result.game
    marks = best_reply_marks(game)
    mixed = np.zeros(game.shape, dtype=bool)
    for found in result:
        mixed[np.ix_(*found.supports)] |= not found.pure
    for cell in np.ndindex(game.shape):
        corner = (cell[1] - 0.5, cell[0] - 0.5)
        ax.add_patch(
            Rectangle(corner, 1, 1, facecolor=PALE if mixed[cell] else "white", edgecolor=GREY, linewidth=0.5)
        )
        if marks[0][cell] and marks[1][cell]:
            ax.add_patch(
                Rectangle(corner, 1, 1, fill=False, edgecolor=INK, linewidth=2.2, zorder=3, clip_on=False)
            )
        for player, colour in enumerate((BLUE, RED)):
            style = {"color": colour, "weight": "bold"} if marks[player][cell] else {"color": GREY}
            text = spell(game.exact[player][cell])
            ax.text(cell[1] + 0.46 * player - 0.23, cell[0], text, style, ha="center", va="center")
    ax.set(xlim=(-0.5, game.shape[1] - 0.5), ylim=(game.shape[0] - 0.5, -0.5))
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if max(map(len, game.actions[1])) > 10 else {}
    ax.set_xticks(range(game.shape[1]), game.actions[1], **slant)
    ax.set_yticks(range(game.shape[0]), game.actions[0])
    ax.set_xlabel(game.players[1], color=RED)
    ax.set_ylabel(game.players[0], color=BLUE)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.set_title(
        f"{game.name}\nBold: best response. Boxed: pure equilibrium.\nShaded: in a mixed one.", size="medium"
    )
