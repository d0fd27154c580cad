"""Beliefs before and after the evidence."""

import numpy as np
from matplotlib.axes import Axes

from arena.learners.supervised.posterior import Posterior
from arena.plots.style import BLUE, GREY


def size(result: Posterior) -> tuple[float, float]:
    return 6.4, min(1.4 + 0.4 * len(result.table), 150)


def draw(result: Posterior, ax: Axes) -> None:
    places = np.arange(len(result.table))
    for column, shift, colour in (("prior", -0.2, GREY), ("posterior", 0.2, BLUE)):
        ax.barh(places + shift, result.table[column], height=0.4, color=colour, label=column)
    ax.set_yticks(places, result.table.index)
    ax.invert_yaxis()
    ax.set_xlabel("Probability")
    ax.legend()
