"""A best response, as its state diagram."""

from matplotlib.axes import Axes

from arena.core.exact import spell
from arena.plots import strategy
from arena.solvers.repeated.replies import BestResponse


def size(result: BestResponse) -> tuple[float, float]:
    return strategy.size(result.strategy, game=result.game, seat=result.seat)


def draw(result: BestResponse, ax: Axes) -> None:
    strategy.draw(result.strategy, ax, result.game, result.seat)
    kind = "Best response" if result.complete else "Best reply found"
    ax.set_title(f"{kind} to {result.opponent.name}\n{result.horizon}: {spell(result.value)} a turn")
