"""The chance of each outcome in a correlated equilibrium."""

import itertools

import pandas as pd
from matplotlib.axes import Axes

from arena.plots.heat_map import draw_heat_map, heat_map_size
from arena.solvers.matrix.correlation import Correlated


def size(result: Correlated) -> tuple[float, float]:
    return heat_map_size(_table(result))


def draw(result: Correlated, ax: Axes) -> None:
    draw_heat_map(_table(result), ax, "Chance")
    kind, players = "Coarse correlated" if result.coarse else "Correlated", result.game.players
    ax.set(ylabel=players[0], xlabel=", ".join(players[1:]), title=f"{kind} equilibrium,\n{result.objective}")


def _table(result: Correlated) -> pd.DataFrame:
    own, *others = result.game.actions
    columns = [", ".join(joint) for joint in itertools.product(*others)]
    return pd.DataFrame(
        result.distribution.astype(float).reshape(len(own), -1), index=list(own), columns=columns
    )
