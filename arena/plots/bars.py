"""One number for each strategy, highest first."""

import pandas as pd
from matplotlib.axes import Axes

from arena.plots.parts import MOST_ROWS, cut_to, name_rows, rows_size
from arena.plots.style import BLUE


def bars_size(values: pd.Series[float]) -> tuple[float, float]:
    return rows_size(min(len(values), MOST_ROWS))


def draw_bars(values: pd.Series[float], ax: Axes, meaning: str) -> None:
    top = values.sort_values(ascending=False, kind="stable").iloc[:MOST_ROWS]
    places = range(len(top))
    ax.hlines(places, 0, top, color=BLUE)
    ax.plot(top.to_numpy(), places, "o", color=BLUE, markersize=5)
    name_rows(ax, top.index)
    ax.grid(True, axis="x")
    ax.set_xlabel(meaning + cut_to(len(top), len(values)))
