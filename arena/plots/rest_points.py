"""The flow of the replicator equation, with its rest points."""

import numpy as np
from matplotlib.axes import Axes

from arena.plots.parts import (
    legend_beside,
)
from arena.plots.phase_space import PhaseSpace
from arena.plots.style import GREY, INK, ORANGE
from arena.tournaments.evolution.replicator import Flow
from arena.tournaments.evolution.resting import RestPoints
from arena.tournaments.evolution.selection import Selection

_MARKS = {
    "stable": ("o", INK),
    "unstable": ("o", "white"),
    "saddle": ("X", "white"),
    "neutral": ("o", ORANGE),
}
_GRID = 81


def size(result: RestPoints) -> tuple[float, float]:
    return 6.8, 2 if len(result.payoffs.labels) == 2 else 5.4


def draw(result: RestPoints, ax: Axes) -> None:
    space = PhaseSpace(result.payoffs.labels)
    space.draw(ax)
    _draw_flow(Flow(result.payoffs, Selection("fermi", 1, "exponential")), space, ax)
    places = result.shares.to_numpy() @ space.corners
    for stability, (marker, face) in _MARKS.items():
        chosen = [point.stability == stability and not point.continuum for point in result]
        if any(chosen):
            style = {"facecolors": face, "edgecolors": INK, "zorder": 4, "label": stability}
            ax.scatter(*places[chosen].T, s=70, marker=marker, **style)  # type: ignore[arg-type, misc]
    for order, point in enumerate(point for point in result if point.continuum):
        ends = result.extremes(point) @ space.corners
        middle = ends - ends.mean(axis=0)
        ends = ends[np.argsort(np.arctan2(middle[:, 1], middle[:, 0]))]
        ax.plot(
            *np.vstack([ends, ends[:1]]).T, color=ORANGE, linewidth=3, label=None if order else "all at rest"
        )
    legend_beside(ax)
    ax.set_title(f"Replicator flow\n{result.payoffs.source}")


def _draw_flow(flow: Flow, space: PhaseSpace, ax: Axes) -> None:
    if len(space.labels) == 2:
        for x in np.linspace(0.05, 0.95, 10):
            if way := np.sign(flow.velocity(space.shares(x, 0))[1]):
                ax.plot(x, 0, ">" if way > 0 else "<", color=GREY)
        return
    ticks, velocities = np.linspace(0, 1, _GRID), np.full((_GRID, _GRID, 2), np.nan)
    for row, column in np.ndindex(_GRID, _GRID):
        if (shares := space.shares(float(ticks[column]), float(ticks[row]))).min() >= 0:
            velocities[row, column] = flow.velocity(shares) @ space.corners
    speeds = np.nan_to_num(np.linalg.norm(velocities, axis=2))
    if speeds.any():
        widths = 0.4 + 1.2 * speeds / speeds.max()
        ax.streamplot(
            ticks, ticks, velocities[..., 0], velocities[..., 1], color=GREY, linewidth=widths, density=1.1
        )
