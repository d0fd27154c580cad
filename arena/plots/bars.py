"""One number for each strategy, highest first."""

import pandas as pd
from matplotlib.axes import Axes

from arena.plots.shares import spelled
from arena.plots.style import BLUE

_MOST = 60


def bars_size(values: "pd.Series[float]") -> tuple[float, float]:
    return 6.4, 1.6 + 0.24 * min(len(values), _MOST)


def draw_bars(values: "pd.Series[float]", ax: Axes, meaning: str) -> None:
    top = values.sort_values(ascending=False, kind="stable").iloc[:_MOST]
    places = range(len(top))
    ax.hlines(places, 0, top, color=BLUE)
    ax.plot(top.to_numpy(), places, "o", color=BLUE, markersize=5)
    ax.set_yticks(places, [spelled(label) for label in top.index])
    ax.set_ylim(len(top) - 0.5, -0.5)
    ax.grid(True, axis="x")
    ax.set_xlabel(meaning + f" (the top {_MOST} of {len(values):,})" * (len(values) > _MOST))
