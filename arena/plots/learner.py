"""What a reinforcement learner has learned. If it remembers rounds, those are taken to be its first."""

from typing import Any

from matplotlib.axes import Axes

from arena.learners.reinforcement.learner import Learner
from arena.plots.grids import draw_values


def draw(result: Learner, ax: Axes, *, seat: int | None = None, state: Any = None) -> None:
    game, seat = result.learned_game, min(result.memories) if seat is None else seat
    values, policy = result.values(seat)[: game.state_count], result.policy(seat)[: game.state_count]
    draw_values(
        game, values, policy, ax, f"{result.name} after {result.experience(seat):,} steps", seat, state
    )
