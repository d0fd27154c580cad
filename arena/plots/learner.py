"""What a reinforcement learner has learned."""

import itertools
import math
from typing import Any

from matplotlib.axes import Axes

from arena.learners.reinforcement.learner import Learner
from arena.plots.grids import LABELLED_STATES, draw_rows, draw_values, values_size
from arena.plots.parts import rows_size


def size(result: Learner, *, seat: int | None = None, state: Any = None) -> tuple[float, float]:
    histories = _histories(result, min(result.memories, default=0) if seat is None else seat)
    return rows_size(len(histories)) if histories else values_size(result.learned_game)


def draw(result: Learner, ax: Axes, *, seat: int | None = None, state: Any = None) -> None:
    """A row for each history that it can remember; or, if there are too many, its play at the outset."""
    game, seat = result.learned_game, min(result.memories) if seat is None else seat
    values, policy = result.values(seat), result.policy(seat)
    title = f"{result.name} after {result.experience(seat):,} steps"
    if histories := _histories(result, seat):
        draw_rows(histories, values, policy, game.actions[seat], ax, "Value")
        ax.set(title=title, ylabel="Last turns (mine/theirs)")
    else:
        title += ", at the outset" * (len(values) > game.state_count)
        draw_values(game, values[: game.state_count], policy[: game.state_count], ax, title, seat, state)


def _histories(result: Learner, seat: int) -> list[str]:
    """In the order of its tables, for a repeated game of two. Empty if they are one or too many."""
    game, count = result.learned_game, len(result.values(seat))
    if game.player_count != 2 or game.state_count > 1 or not 1 < count <= LABELLED_STATES:
        return []
    turns = list(map("/".join, itertools.product(game.actions[seat], game.actions[1 - seat])))
    return list(map(", then ".join, itertools.product(turns, repeat=round(math.log(count, len(turns))))))
