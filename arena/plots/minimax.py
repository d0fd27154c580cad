"""Each player's security and punishment levels."""

import numpy as np
from matplotlib.axes import Axes

from arena.plots.parts import (
    legend_beside,
    name_rows,
)
from arena.plots.style import BLUE, INK, ORANGE, PALE
from arena.solvers.matrix.security import Minimax


def size(result: Minimax) -> tuple[float, float]:
    return 6.4, 1.6 + 0.45 * result.game.player_count


def draw(result: Minimax, ax: Axes) -> None:
    game = result.game
    seats, payoffs = range(game.player_count), game.payoffs.reshape(game.player_count, -1)
    ax.hlines(
        seats, payoffs.min(axis=1), payoffs.max(axis=1), color=PALE, linewidth=10, label="Range of payoffs"
    )
    for levels, marker, colour, area, label in (
        (result.pure_values, ">", BLUE, 160, "Pure security level"),
        (result.pure_minmax, "<", ORANGE, 160, "Pure punishment level"),
        (result.values, "o", INK, 30, "Mixed security and punishment level"),
    ):
        ax.scatter(np.array(levels, dtype=float), seats, area, colour, marker=marker, label=label, zorder=3)
    name_rows(ax, game.players)
    ax.set(xlabel="Payoff", title=game.name)
    legend_beside(ax, labelspacing=1)
