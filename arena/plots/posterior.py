"""Beliefs before and after the evidence."""

import numpy as np
from matplotlib.axes import Axes

from arena.learners.supervised.posterior import Posterior
from arena.plots.parts import (
    MOST_ROWS,
    cut_to,
    legend_beside,
    name_rows,
    rows_size,
)
from arena.plots.style import BLUE, GREY


def size(result: Posterior) -> tuple[float, float]:
    return rows_size(min(len(result.table), MOST_ROWS), 0.3)


def draw(result: Posterior, ax: Axes) -> None:
    table = result.table.nlargest(MOST_ROWS, "posterior")
    for column, shift, colour in (("prior", -0.2, GREY), ("posterior", 0.2, BLUE)):
        ax.barh(np.arange(len(table)) + shift, table[column], height=0.4, color=colour, label=column)
    name_rows(ax, table.index)
    ax.set(
        xlabel="Probability" + cut_to(len(table), len(result.table)), title="Before and after the evidence"
    )
    legend_beside(ax)
