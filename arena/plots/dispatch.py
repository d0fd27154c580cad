"""`arena.plot`: the figure of any result."""

import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.core.errors import InputError
from arena.plots.style import STYLE


def plot(result: object, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw `result` on `ax`, or on a new figure sized to suit it, and return the axes."""
    module = _module_for(result)
    with mpl.rc_context(STYLE):
        if ax is None:
            from matplotlib import pyplot

            ax = _new_axes(pyplot.figure(), module, result, options)
        module.draw(result, ax, **options)
    return ax


def save_plot(result: object, path: str | Path, **options: Any) -> None:
    """Write the figure of `result` as PNG, SVG or PDF, by the file's ending. No display is needed."""
    module = _module_for(result)
    with mpl.rc_context(STYLE):
        figure = Figure()
        module.draw(result, _new_axes(figure, module, result, options), **options)
        figure.savefig(path, bbox_inches="tight")


def _new_axes(figure: Figure, module: Any, result: object, options: dict[str, Any]) -> Axes:
    if hasattr(module, "size"):
        figure.set_size_inches(module.size(result, **options))
    return figure.add_subplot()


def _module_for(result: object) -> Any:
    for kind in type(result).__mro__:
        name = f"{__package__}.{re.sub(r'(?<=[a-z0-9])(?=[A-Z])', '_', kind.__name__).lower()}"
        if kind.__module__.startswith("arena.") and find_spec(name):
            return import_module(name)
    raise InputError(
        f"there is no figure for a {type(result).__name__}; give the result of a tournament or solver"
    )
