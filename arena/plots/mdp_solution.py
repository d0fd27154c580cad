"""Optimal values and policy, on the grid if there is one."""

from matplotlib.axes import Axes

from arena.plots.grids import draw_values, values_size
from arena.solvers.stochastic.mdp import MdpSolution


def size(result: MdpSolution, **options: object) -> tuple[float, float]:
    return values_size(result.game)


def draw(result: MdpSolution, ax: Axes) -> None:
    title = f"{result.game.name} at discount {result.discount:g}"
    draw_values(result.game, result.values, result.strategy.play[0], ax, title)
