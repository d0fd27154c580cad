"""The inferred reward of each state, with the policy that it explains."""

from matplotlib.axes import Axes

from arena.plots.grids import draw_values, values_size
from arena.solvers.stochastic.inverse import InferredRewards


def size(result: InferredRewards, **options: object) -> tuple[float, float]:
    return values_size(result.game)


def draw(result: InferredRewards, ax: Axes) -> None:
    rewards = (result.rewards * result.policy).sum(axis=1)
    draw_values(
        result.game, rewards, result.policy, ax, f"Rewards inferred in {result.game.name}", meaning="Reward"
    )
