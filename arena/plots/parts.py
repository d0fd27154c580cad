"""Pieces that many figures share: a legend beside the axes, and axes of names or of counts."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

MOST_ROWS = 40
_LETTERS_AN_INCH = 7


def legend_beside(ax: Axes, *entries: Any, **look: Any) -> None:
    ax.legend(*entries, loc="upper left", bbox_to_anchor=(1, 1), **look)


def rows_size(count: int, each: float = 0.24) -> tuple[float, float]:
    """Of a figure with `count` named rows, `each` inches apart."""
    return 6.4, min(1.5 + each * count, 150)


def name_rows(ax: Axes, names: Iterable[object]) -> None:
    """The rows lie at 0, 1, ... from the top."""
    labels = list(map(spelled, names))
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.4, -0.6)


def slant_if_crowded(ax: Axes) -> None:
    """For names along the horizontal axis."""
    labels = ax.get_xticklabels()
    letters = len(labels) * (1 + max(len(label.get_text()) for label in labels))
    if letters > _LETTERS_AN_INCH * ax.bbox.width / ax.figure.dpi:
        for label in labels:
            label.set(rotation=50, horizontalalignment="right", rotation_mode="anchor")


def count_along(axis: Axis) -> None:
    """Ticks at whole numbers, written out."""
    axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 2.5, 5, 10], min_n_ticks=1))
    axis.set_major_formatter("{x:,.0f}")


def cut_to(shown: int, count: int) -> str:
    """For the label of a figure that leaves rows out."""
    return f" (the top {shown:,} of {count:,})" * (shown < count)


def spelled(label: object) -> str:
    return ": ".join(label) if isinstance(label, tuple) else str(label)
