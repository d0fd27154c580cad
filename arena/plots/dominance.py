"""A game's table, with the dominated actions shaded."""

import numpy as np
from matplotlib.axes import Axes

from arena.plots import game
from arena.solvers.matrix.elimination import Dominance


def size(result: Dominance) -> tuple[float, float]:
    return game.size(result.game)


def draw(result: Dominance, ax: Axes) -> None:
    removed = np.ones(result.game.shape, dtype=bool)
    removed[np.ix_(*result.surviving)] = False
    game.draw_table(result.game, ax, removed, f"removed by {'weak' if result.weak else 'strict'} dominance")
