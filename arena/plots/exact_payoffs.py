"""How often two machines reach each outcome."""

import pandas as pd
from matplotlib.axes import Axes

from arena.core.errors import InputError
from arena.plots.heat_map import draw_heat_map
from arena.solvers.repeated.expected import ExactPayoffs


def draw(result: ExactPayoffs, ax: Axes) -> None:
    if len(result.names) != 2:
        raise InputError(f"this figure needs two players, and there are {len(result.names)}")
    rows, columns = map(list, result.game.actions)
    draw_heat_map(pd.DataFrame(result.outcomes, rows, columns), ax, "Share of play")
    ax.set(ylabel=result.names[0], xlabel=result.names[1], title=f"{result.game.name}, {result.horizon}")
