"""The values and policy of one turn."""

import numpy as np
from matplotlib.axes import Axes

from arena.core.arguments import whole_number
from arena.plots.grids import draw_values, values_size
from arena.solvers.stochastic.horizon import HorizonSolution


def size(result: HorizonSolution, **options: object) -> tuple[float, float]:
    return values_size(result.game)


def draw(result: HorizonSolution, ax: Axes, *, turn: int = 0) -> None:
    turn = whole_number(turn, "turn", least=0, most=len(result.policy) - 1)
    title = f"{result.game.name} with {len(result.policy) - turn} turns left"
    draw_values(
        result.game, result.values[turn], np.eye(result.game.shape[0])[result.policy[turn]], ax, title
    )
