"""Where a constructed pair of machines lands on its game's hull."""

from typing import Any

from matplotlib.axes import Axes

from arena.plots import folk_region as hull
from arena.solvers.repeated.constructions import FolkMachines
from arena.solvers.repeated.region import folk_region

size = hull.size


def draw(result: FolkMachines, ax: Axes, **options: Any) -> None:
    points = {
        "Target": [result.target],
        "The machines' payoffs": [result.payoffs],
        **options.pop("points", {}),
    }
    hull.draw(folk_region(result.game), ax, points=points, **options)
