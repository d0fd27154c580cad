"""A labelled table of numbers as colours."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from arena.plots.parts import (
    slant_if_crowded,
)
from arena.plots.style import INK

_MOST_WITH_NUMBERS = 14
_MOST_LABELS = 80


def heat_map_size(table: pd.DataFrame) -> tuple[float, float]:
    cell = 0.42 if max(table.shape) <= _MOST_WITH_NUMBERS else 0.17
    rows, columns = (cell * min(count, _MOST_LABELS) for count in table.shape)
    return max(columns, 2.5) + 3, max(rows, min(0.7 * len(table), 2.5)) + 2


def draw_heat_map(table: pd.DataFrame, ax: Axes, meaning: str, *, shares: bool = True) -> None:
    """The colours of `shares` start from 0."""
    values = table.to_numpy(dtype=float)
    image = ax.imshow(values, aspect="auto", interpolation="nearest")
    if shares:
        image.set_clim(0, np.nan_to_num(values).max() or 1)
    ax.figure.colorbar(image, ax=ax, label=meaning, shrink=0.85, aspect=max(15, min(len(table), 50)))
    rows, columns = (np.arange(0, count, math.ceil(count / _MOST_LABELS)) for count in table.shape)
    ax.set_yticks(rows, table.index[rows], fontsize="small")
    ax.set_xticks(columns, table.columns[columns], fontsize="small")
    slant_if_crowded(ax)
    ax.spines[:].set_visible(False)
    if max(table.shape) <= _MOST_WITH_NUMBERS:
        shades = np.asarray(image.norm(values))
        for (row, column), value in np.ndenumerate(values):
            if np.isfinite(value):
                colour = INK if shades[row, column] > 0.55 else "white"
                text = f"{value:.2f}" if 0.1 <= np.nanmax(np.abs(values)) < 100 else f"{value:.3g}"
                ax.text(column, row, text, ha="center", va="center", color=colour, size=8, in_layout=False)
