"""The leader's commitment and the follower's answer."""

from matplotlib.axes import Axes

from arena.plots.mixes import draw_profiles, profiles_size
from arena.solvers.matrix.commitment import Stackelberg


def size(result: Stackelberg) -> tuple[float, float]:
    return profiles_size(result.game, {"": result.strategies})


def draw(result: Stackelberg, ax: Axes) -> None:
    draw_profiles(result.game, {f"{result.game.players[result.leader]} leads": result.strategies}, ax)
    ax.set_title(f"Stackelberg equilibrium of {result.game.name}")
