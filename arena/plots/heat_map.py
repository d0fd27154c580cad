"""A labelled table of numbers as colours."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from arena.plots.style import INK

_MOST_WITH_NUMBERS = 14
_MOST_LABELS = 80


def heat_map_size(table: pd.DataFrame) -> tuple[float, float]:
    cell = 0.42 if max(table.shape) <= _MOST_WITH_NUMBERS else 0.17
    rows, columns = (max(2.5, cell * min(count, _MOST_LABELS)) for count in table.shape)
    return columns + 3, rows + 2


def draw_heat_map(table: pd.DataFrame, ax: Axes, meaning: str) -> None:
    values = table.to_numpy(dtype=float)
    image = ax.imshow(values, aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label=meaning)
    rows, columns = (np.arange(0, count, math.ceil(count / _MOST_LABELS)) for count in table.shape)
    ax.set_yticks(rows, table.index[rows], fontsize="small")
    ax.set_xticks(
        columns, table.columns[columns], fontsize="small", rotation=50, ha="right", rotation_mode="anchor"
    )
    ax.spines[:].set_visible(False)
    if max(table.shape) <= _MOST_WITH_NUMBERS:
        shades = np.asarray(image.norm(values))
        for (row, column), value in np.ndenumerate(values):
            if np.isfinite(value):
                colour = INK if shades[row, column] > 0.55 else "white"
                text = f"{value:.2f}" if 0.1 <= np.nanmax(np.abs(values)) < 100 else f"{value:.3g}"
                ax.text(column, row, text, ha="center", va="center", color=colour, fontsize="x-small")
