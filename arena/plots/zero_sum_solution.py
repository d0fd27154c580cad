"""One player's security values and policy. On a grid, the other stands as in `state`."""

from typing import Any

from matplotlib.axes import Axes

from arena.plots.grids import draw_values, values_size
from arena.solvers.stochastic.shapley import ZeroSumSolution


def size(result: ZeroSumSolution, **options: object) -> tuple[float, float]:
    return values_size(result.game)


def draw(result: ZeroSumSolution, ax: Axes, *, state: Any = None) -> None:
    title = f"{result.game.name} at discount {result.discount:g}"
    draw_values(result.game, result.values, result.policies[result.seat], ax, title, result.seat, state)
