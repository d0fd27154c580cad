"""The ratings of Nash averaging."""

from matplotlib.axes import Axes

from arena.plots.bars import bars_size, draw_bars
from arena.tournaments.evolution.ratings import NashAverage


def size(result: NashAverage) -> tuple[float, float]:
    return bars_size(result.ratings)


def draw(result: NashAverage, ax: Axes) -> None:
    ranking = result.ranking
    labels = [f"{name} ({weight:.0%})" if weight else name for name, weight in ranking["weight"].items()]
    draw_bars(ranking["rating"].set_axis(labels), ax, "Advantage a turn over the equilibrium mix")
    ax.set_title("Nash averaging, with each strategy's weight in the mix")
