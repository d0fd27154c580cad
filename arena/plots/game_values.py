"""One player's values and policy. On a grid, the other stands as in `state`."""

from typing import Any

from matplotlib.axes import Axes

from arena.core.arguments import one_of
from arena.plots.grids import draw_values, values_size
from arena.solvers.stochastic.general_sum import GameValues


def size(result: GameValues, **options: object) -> tuple[float, float]:
    return values_size(result.game)


def draw(result: GameValues, ax: Axes, *, seat: int = 0, state: Any = None) -> None:
    title, seat = f"{result.game.name} at discount {result.discount:g}", one_of(seat, "seat", (0, 1))
    draw_values(result.game, result.values[seat], result.policies[seat], ax, title, seat, state)
