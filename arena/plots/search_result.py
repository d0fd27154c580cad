"""The fitness curve of a search."""

from matplotlib.axes import Axes

from arena.learners.search.breeding import Breeding
from arena.learners.search.optimiser import SearchResult
from arena.plots.parts import (
    count_along,
)
from arena.plots.style import BLUE, INK, ORANGE


def draw(result: SearchResult, ax: Axes) -> None:
    curve, bred = result.curve, isinstance(result, Breeding)
    ax.plot(
        curve["best"], color=BLUE, linewidth=1.2, label="best of the generation" if bred else "best so far"
    )
    ax.plot(curve["mean"], color=ORANGE, linewidth=1, label="mean of the new candidates")
    if bred:
        ax.axhline(
            result.fitness, color=INK, linestyle="--", linewidth=1, label="the result, in fresh matches"
        )
    ax.set(xlabel="Generation", ylabel="Mean payoff a turn" if bred else "Fitness")
    ax.set_title(result.summary if isinstance(result, Breeding) else result.method)
    count_along(ax.xaxis)
    ax.grid(True)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=3)
