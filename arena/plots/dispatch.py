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
from arena.plots.files import FIGURE_SUFFIXES, writable
from arena.plots.fitting import keep_literal, make_room
from arena.plots.options import check_options
from arena.plots.style import STYLE

_SIZE = (6.4, 4.8)


def plot(result: object, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw `result` on `ax`, or on a new figure sized to suit it, and return the axes."""
    module = _module_for(result, options)
    if ax is not None:
        with mpl.rc_context(STYLE):
            return _draw(ax, module, result, options)
    from matplotlib import pyplot

    # Made outside the style's context, whose end would undo what a notebook sets up for its first figure.
    figure = pyplot.figure()
    try:
        return _fill(figure, module, result, options)
    except BaseException:
        pyplot.close(figure)
        raise


def save_plot(result: object, path: str | Path, **options: Any) -> None:
    """Write the figure of `result` as PNG, SVG or PDF, by the file's ending. No display is needed."""
    module, figure = _module_for(result, options), Figure()
    file = writable(path, *FIGURE_SUFFIXES)
    _fill(figure, module, result, options)
    with mpl.rc_context(STYLE):
        figure.savefig(file, bbox_inches="tight")


def _fill(figure: Figure, module: Any, result: object, options: dict[str, Any]) -> Axes:
    with mpl.rc_context(STYLE):
        figure.set_layout_engine("constrained")
        figure.set_size_inches(module.size(result, **options) if hasattr(module, "size") else _SIZE)
        ax = _draw(figure.add_subplot(), module, result, options)
        make_room(ax)
    return ax


def _draw(ax: Axes, module: Any, result: object, options: dict[str, Any]) -> Axes:
    keep_literal(ax)  # some figures measure their text as they draw
    module.draw(result, ax, **options)
    keep_literal(ax)
    return ax


def _module_for(result: object, options: dict[str, Any]) -> Any:
    for kind in type(result).__mro__:
        name = f"{__package__}.{re.sub(r'(?<=[a-z0-9])(?=[A-Z])', '_', kind.__name__).lower()}"
        if kind.__module__.startswith("arena.") and find_spec(name):
            module = import_module(name)
            check_options(options, module.draw)
            return module
    raise InputError(
        f"there is no figure for a {type(result).__name__}; give the result of a tournament or solver"
    )
