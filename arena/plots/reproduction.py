"""The figure of a reproduction, which its own script draws."""

from typing import Any

from matplotlib.axes import Axes


def draw(result: Any, ax: Axes) -> None:
    result.draw(ax)
