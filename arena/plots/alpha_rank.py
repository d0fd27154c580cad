"""The masses of alpha-rank."""

from matplotlib.axes import Axes

from arena.plots.bars import bars_size, draw_bars
from arena.tournaments.evolution.ratings import AlphaRank


def size(result: AlphaRank) -> tuple[float, float]:
    return bars_size(result.masses)


def draw(result: AlphaRank, ax: Axes) -> None:
    draw_bars(result.masses, ax, "Mass")
    ax.set_title(result.method)
