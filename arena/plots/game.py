"""A matrix game as its table of payoffs, with the best responses marked."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from arena.core.arrays import Array
from arena.core.errors import InputError
from arena.core.exact import spell
from arena.games.matrix import Game
from arena.plots.parts import slant_if_crowded
from arena.plots.style import BLUE, GREY, INK, PALE, RED
from arena.solvers.matrix.responses import best_reply_marks

_MOST_ACTIONS = 15


def fits(game: Game) -> bool:
    return game.player_count == 2 and max(game.shape) <= _MOST_ACTIONS


def size(game: Game) -> tuple[float, float]:
    _check(game)
    letters = max(4, *(len(spell(payoff)) for payoff in game.exact.ravel().tolist()))
    return max(5.0, 2 + 0.2 * letters * game.shape[1]), 1.8 + 0.45 * game.shape[0]


def draw(game: Game, ax: Axes) -> None:
    draw_table(game, ax, np.zeros(game.shape, dtype=bool), "")


def draw_table(game: Game, ax: Axes, shaded: Array, meaning: str) -> None:
    """`meaning` says what the `shaded` cells are."""
    _check(game)
    marks = best_reply_marks(game)
    for cell in np.ndindex(game.shape):
        corner, shade = (cell[1] - 0.5, cell[0] - 0.5), PALE if shaded[cell] else "white"
        ax.add_patch(Rectangle(corner, 1, 1, fc=shade, ec=GREY, lw=0.5, clip_on=False, in_layout=False))
        if marks[0][cell] and marks[1][cell]:
            ax.add_patch(Rectangle(corner, 1, 1, fill=False, ec=INK, lw=2.2, zorder=3, clip_on=False))
        for seat, colour in enumerate((BLUE, RED)):
            look = {"color": colour, "weight": "bold"} if marks[seat][cell] else {"color": INK}
            x, text = cell[1] + 0.46 * seat - 0.23, spell(game.exact[seat][cell])
            ax.text(x, cell[0], text, look, ha="center", va="center", in_layout=False)
    ax.set(xlim=(-0.5, game.shape[1] - 0.5), ylim=(game.shape[0] - 0.5, -0.5))
    ax.set_xticks(range(game.shape[1]), game.actions[1])
    ax.set_yticks(range(game.shape[0]), game.actions[0])
    slant_if_crowded(ax)
    ax.set_xlabel(game.players[1], color=RED)
    ax.set_ylabel(game.players[0], color=BLUE)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    key = "Bold: best response. Boxed: pure equilibrium." + f"\nShaded: {meaning}." * bool(shaded.any())
    ax.set_title(f"{game.name}\n{key}")


def _check(game: Game) -> None:
    if not fits(game):
        raise InputError(
            f"{game.name} is {'x'.join(map(str, game.shape))}, and this figure holds two players with up to "
            f"{_MOST_ACTIONS} actions each; solvers.nash and solvers.folk_region have figures for larger games"
        )
