"""The space of shares on the page: a line, the simplex, or for two populations of two strategies a square."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.plots.parts import (
    legend_beside,
)
from arena.plots.style import BLUE, INK

_TRIANGLE = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])
_LINE = np.array([[0.0, 0], [1, 0]])
_SQUARE = np.array([[1.0, 0], [0, 0], [0, 1], [0, 0]])


class PhaseSpace:
    """`shares @ corners` is a place on the page."""

    def __init__(self, labels: pd.Index) -> None:
        self.labels, self.square = labels, labels.nlevels > 1
        if self.square and labels.get_level_values(0).value_counts().tolist() == [2, 2]:
            self.corners = _SQUARE
        elif not self.square and len(labels) in (2, 3):
            self.corners = _TRIANGLE if len(labels) == 3 else _LINE
        else:
            raise InputError(
                f"there are {len(labels)} strategies; this figure needs two or three, or two in each of two populations"
            )

    def shares(self, x: float, y: float) -> Floats:
        """Some are negative outside the space."""
        if self.square:
            return np.array([x, 1 - x, y, 1 - y])
        top = y / _TRIANGLE[2, 1]
        return np.array([1 - x - top / 2, x - top / 2, top][: len(self.labels)])

    def draw(self, ax: Axes) -> None:
        ax.set_aspect("equal")
        ax.set_xlim(-0.05, 1.05)
        if self.square:
            ax.plot([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], color=INK, linewidth=1)
            ax.set_xlabel("{}: share of {}".format(*self.labels[0]))
            ax.set_ylabel("{}: share of {}".format(*self.labels[2]))
            ax.set_ylim(-0.05, 1.05)
            ax.spines[:].set_visible(False)
            return
        ax.plot(*np.vstack([self.corners, self.corners[:1]]).T, color=INK, linewidth=1)
        for label, (x, y) in zip(self.labels, self.corners, strict=True):
            ax.text(
                x,
                y + (0.035 if y else -0.035),
                label if y else textwrap.fill(label, 20),
                ha="center",
                va="bottom" if y else "top",
            )
        ax.set_ylim(-0.1, self.corners[:, 1].max() + 0.1)
        ax.set_axis_off()


def draw_path(shares: pd.DataFrame, ax: Axes) -> None:
    """It can be laid over the figure of the rest points."""
    space = PhaseSpace(shares.columns)
    if not ax.lines:
        space.draw(ax)
    path = shares.to_numpy() @ space.corners
    ax.plot(*path.T, color=BLUE, linewidth=1.2, zorder=3)
    for place, face, label in ((path[0], "white", "start"), (path[-1], BLUE, "end")):
        ax.plot(*place, "s", color=BLUE, markerfacecolor=face, markersize=5, zorder=5, label=label)
    legend_beside(ax)
