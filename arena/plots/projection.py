"""A map of strategies, or of any points, on a projection's first two axes."""

import itertools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from arena.core.arrays import Floats
from arena.learners.unsupervised.mapping import Projection
from arena.plots.style import PALETTE

_MOST_NAMED = 300
_MOST_IN_LEGEND = 20


def size(result: Projection) -> tuple[float, float]:
    return (7, 5.2) if len(result.coordinates) <= 30 else (11, 8)


def draw(result: Projection, ax: Axes) -> None:
    table = result.coordinates
    places = np.column_stack([table.to_numpy(), np.zeros(len(table))])[:, :2]
    codes, groups = pd.factorize(np.zeros(len(table)) if result.labels is None else result.labels)
    looks = itertools.cycle(itertools.product("os^Dv", PALETTE))
    for code, (group, (marker, colour)) in enumerate(zip(groups, looks, strict=False)):
        x, y = places[codes == code].T
        ax.scatter(x, y, s=28, color=colour, marker=marker, label=str(group))
    if 1 < len(groups) <= _MOST_IN_LEGEND:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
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
        _name_points(list(map(str, table.index)), places, ax)


def _name_points(names: list[str], places: Floats, ax: Axes) -> None:
    """Each name goes in the first free spot beside its point, and is left out if there is none."""
    ax.figure.get_figure(root=True).draw_without_rendering()
    taken = [Bbox([centre - 4, centre + 4]) for centre in ax.transData.transform(places)]
    for name, place in zip(names, places, strict=True):
        for rise, side in itertools.product((0, 8, -8, 16, -16), (1, -1)):
            label = ax.annotate(
                name,
                tuple(place),
                (5 * side, rise),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                fontsize="x-small",
                in_layout=False,
            )
            box = label.get_window_extent()
            if not box.count_overlaps(taken) and ax.bbox.containsx(box.x0) and ax.bbox.containsx(box.x1):
                taken.append(box)
                break
            label.remove()
