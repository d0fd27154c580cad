"""The figure of a reproduction, which its own script draws."""

from typing import Any

from matplotlib.axes import Axes


def size(result: Any) -> tuple[float, float]:
    return 7.6, 4.8


def draw(result: Any, ax: Axes) -> None:
    result.draw(ax)
