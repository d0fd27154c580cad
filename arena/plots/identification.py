"""The estimated share of each strategy in recorded play."""

from matplotlib.axes import Axes

from arena.learners.unsupervised.identification import Identification
from arena.plots.parts import (
    name_rows,
    rows_size,
)
from arena.plots.style import INK, SKY


def size(result: Identification) -> tuple[float, float]:
    return rows_size(len(result.shares), 0.3)


def draw(result: Identification, ax: Axes) -> None:
    shares = result.shares.sort_values("share", ascending=False)
    places = range(len(shares))
    ax.barh(places, shares["share"], color=SKY)
    ax.hlines(places, shares["low"], shares["high"], color=INK)
    name_rows(ax, shares.index)
    ax.set_xlim(left=0)
    ax.set_xlabel(f"Share of subjects, with {100 * result.confidence:g}% interval")
    ax.set_title(result.summary)
