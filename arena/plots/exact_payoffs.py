"""How often two machines reach each outcome."""

import pandas as pd
from matplotlib.axes import Axes

from arena.core.errors import InputError
from arena.plots.heat_map import draw_heat_map, heat_map_size
from arena.solvers.repeated.expected import ExactPayoffs


def size(result: ExactPayoffs) -> tuple[float, float]:
    return heat_map_size(_table(result))


def draw(result: ExactPayoffs, ax: Axes) -> None:
    draw_heat_map(_table(result), ax, "Share of play")
    ax.set(ylabel=result.names[0], xlabel=result.names[1], title=f"{result.game.name}, {result.horizon}")


def _table(result: ExactPayoffs) -> pd.DataFrame:
    if len(result.names) != 2:
        raise InputError(f"this figure needs two players, and there are {len(result.names)}")
    rows, columns = map(list, result.game.actions)
    return pd.DataFrame(result.outcomes, rows, columns)
