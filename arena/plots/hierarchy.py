"""What each level of reasoning plays."""

from typing import Any

from matplotlib.axes import Axes

from arena.plots.mixes import draw_profiles, profiles_size
from arena.solvers.matrix.reasoning import Hierarchy


def size(result: Hierarchy) -> tuple[float, float]:
    return profiles_size(result.game, _profiles(result))


def draw(result: Hierarchy, ax: Axes) -> None:
    draw_profiles(result.game, _profiles(result), ax)
    ax.set_title(f"{result.method.capitalize()} in {result.game.name}")


def _profiles(result: Hierarchy) -> dict[str, Any]:
    return {f"Level {level}": play for level, play in enumerate(result.levels)} | {
        "Prediction": result.strategies
    }
