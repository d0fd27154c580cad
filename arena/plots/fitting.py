"""What every figure needs because its labels come from users: they stay literal, and they get room."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatter, ScalarFormatter

# The shares of a figure's planned width and height that labels and legends may take from the data.
_ALLOWANCE = np.array([0.45, 0.45])


def keep_literal(ax: Axes) -> None:
    """The style cannot reach text that was made before it applied, or ticks that are made when saving."""
    for text in (ax.title, ax.xaxis.label, ax.yaxis.label):
        text.set_parse_math(False)
    for axis in (ax.xaxis, ax.yaxis):
        numeric = isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter)
        for tick in axis.get_major_ticks():
            tick.label1.set_parse_math(numeric)
            tick.label2.set_parse_math(numeric)


def make_room(ax: Axes) -> None:
    """Enlarge a figure of our own where long names would squeeze the data, and wrap what would be cut off."""
    figure: Any = ax.figure
    whole: Any = ax.get_tightbbox(for_layout_only=True)
    planned, around = figure.get_size_inches(), (whole.size - ax.bbox.size) / figure.dpi
    figure.set_size_inches(planned + np.maximum(around - _ALLOWANCE * planned, 0))
    figure.get_layout_engine().execute(figure)
    centre = ax.bbox.get_points().mean(axis=0)
    room = 2 * np.minimum(centre, figure.bbox.size - centre) * 0.95
    for text, along in ((ax.title, 0), (ax.xaxis.label, 0), (ax.yaxis.label, 1)):
        length, lines = text.get_window_extent().size[along], text.get_text().split("\n")
        if length > room[along]:
            letters = max(20, int(0.92 * max(map(len, lines)) * room[along] / length))
            text.set_text("\n".join(textwrap.fill(line, letters) for line in lines))
