"""A map of strategies, or of any points, on a projection's first two axes."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from arena.learners.unsupervised.mapping import Projection
from arena.plots.parts import (
    legend_beside,
)
from arena.plots.point_labels import label_points
from arena.plots.style import MARKERS, PALETTE

_MOST_NAMED = 300
_MOST_IN_LEGEND = 20


def size(result: Projection) -> tuple[float, float]:
    return (7, 5.2) if len(result.coordinates) <= 30 else (11, 8)


def draw(result: Projection, ax: Axes) -> None:
    table = result.coordinates
    places = np.column_stack([table.to_numpy(), np.zeros(len(table))])[:, :2]
    codes, groups = pd.factorize(np.zeros(len(table)) if result.labels is None else result.labels)
    for code, (group, marker, colour) in enumerate(zip(groups, cycle(MARKERS), cycle(PALETTE))):
        x, y = places[codes == code].T
        ax.scatter(x, y, s=28, color=colour, marker=marker, label=str(group))
    if 1 < len(groups) <= _MOST_IN_LEGEND:
        legend_beside(ax, title="Group")
    ax.set_xlabel(table.columns[0])
    if table.shape[1] > 1:
        ax.set_ylabel(table.columns[1])
    else:
        ax.set_yticks([])
    ax.margins(0.12)
    ax.set_title(
        f"{result.explained:.0%} of the variance" + f", on {table.shape[1]} axes" * (table.shape[1] > 2)
    )
    if len(table) <= _MOST_NAMED and not isinstance(table.index, pd.RangeIndex):
        label_points(ax, zip(map(str, table.index), places, strict=True))
