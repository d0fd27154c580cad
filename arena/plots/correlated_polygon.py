"""The payoffs of correlated equilibria, inside those that are feasible."""

import numpy as np
from matplotlib.axes import Axes

from arena.plots.style import BLUE, GREY, PALE
from arena.solvers.matrix.correlation import CorrelatedPolygon
from arena.solvers.polygon import convex_hull


def draw(result: CorrelatedPolygon, ax: Axes) -> None:
    game, corners = result.game, np.array(result.vertices, dtype=float)
    feasible = convex_hull(game.payoffs.reshape(2, -1).T.tolist())
    ax.fill(*zip(*feasible, strict=True), facecolor=PALE, edgecolor=GREY, label="Feasible")
    label = f"{'Coarse correlated' if result.coarse else 'Correlated'} equilibria"
    ax.fill(*corners.T, facecolor=(BLUE, 0.4), edgecolor=BLUE, linewidth=2, label=label)
    ax.scatter(*corners.T, color=BLUE, zorder=3)
    ax.set(xlabel=f"{game.players[0]}'s payoff", ylabel=f"{game.players[1]}'s payoff", title=game.name)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2)
