"""A simulation's shares over time, its path in the simplex, or its lattice: one frame, or the film."""

import os
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Array
from arena.core.errors import InputError
from arena.plots.files import writable
from arena.plots.fitting import make_room
from arena.plots.parts import (
    legend_beside,
)
from arena.plots.phase_space import draw_path
from arena.plots.shares import REST, colours, draw_shares
from arena.plots.style import STYLE
from arena.tournaments.evolution.trajectories import Simulation


def size(result: Simulation, kind: str = "shares", frame: int = -1) -> tuple[float, float]:
    return (7.5, 4.2) if kind == "shares" else (6.4, 5)


def draw(result: Simulation, ax: Axes, kind: str = "shares", frame: int = -1) -> None:
    """`kind` is "shares", "simplex" or "lattice", which shows one `frame` of the first run."""
    if one_of(kind, "kind", ["shares", "simplex", "lattice"]) == "lattice":
        _draw_lattice(result, ax, frame)
        return
    if kind == "shares":
        draw_shares(result.shares, ax, *((result.low, result.high) if len(result.runs) > 1 else ()))
    else:
        draw_path(result.shares, ax)
    ax.set_title(result.summary.replace("; ", "\n"))


def animate(
    result: Simulation, path: str | os.PathLike[str] | None = None, *, fps: int = 10
) -> FuncAnimation:
    """The film of a simulation on a lattice, saved as a GIF if `path` is given."""
    file = None if path is None else writable(path, ".gif")
    with mpl.rc_context(STYLE):
        figure = Figure((6.4, 5), layout="compressed")
        ax = figure.add_subplot()
        palette = _draw_lattice(result, ax, -1)
        # Laid out once, or the lattice would shift as the title changes.
        make_room(ax)
        figure.draw_without_rendering()
        figure.set_layout_engine(None)

        def show(frame: int) -> Any:
            ax.images[0].set_data(palette[result.snapshots[frame]])
            ax.title.set_text(f"Step {result.snapshot_steps[frame]:,}")

        film = FuncAnimation(figure, show, len(result.snapshots), interval=1000 / whole_number(fps, "fps"))
        if file is not None:
            film.save(file, writer="pillow", dpi=100)
    return film


def _draw_lattice(result: Simulation, ax: Axes, frame: int) -> Array:
    """Returns each strategy's colour, as bytes."""
    if not isinstance(result, Simulation) or result.snapshots.ndim != 3:
        raise InputError(
            "this figure needs a simulation on a lattice; give Population a Lattice as its graph"
        )
    count = len(result.snapshots)
    frame = whole_number(frame, "frame", least=-count, most=count - 1)
    shades = colours(result.shares.mean())
    palette: Array = np.rint(to_rgba_array(shades) * 255).astype(np.uint8)
    ax.imshow(palette[result.snapshots[frame]], interpolation="nearest")
    key = {
        "others" if shade == REST else name: shade for name, shade in zip(result.names, shades, strict=True)
    }
    patches = [Patch(color=shade) for shade in key.values()]
    legend_beside(ax, patches, key.keys())
    ax.set_title(f"Step {result.snapshot_steps[frame]:,}")
    ax.set_axis_off()
    return palette
