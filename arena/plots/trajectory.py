"""An infinite population's shares over time, or its path in the simplex."""

from matplotlib.axes import Axes

from arena.core.arguments import one_of
from arena.plots.phase_space import draw_path
from arena.plots.shares import draw_shares
from arena.tournaments.evolution.trajectories import Trajectory


def size(result: Trajectory, kind: str = "shares") -> tuple[float, float]:
    return (7.5, 4.2) if kind == "shares" else (6.4, 5.4)


def draw(result: Trajectory, ax: Axes, kind: str = "shares") -> None:
    """`kind` is "shares" or "simplex"."""
    (draw_shares if one_of(kind, "kind", ["shares", "simplex"]) == "shares" else draw_path)(result.shares, ax)
    ax.set_title(result.method)
