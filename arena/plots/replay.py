"""A match on a board, as a picture for each turn."""

import math

from matplotlib.axes import Axes

from arena.core.arguments import whole_number
from arena.engine.match import MatchResult
from arena.games.board import STEPS
from arena.plots.grids import PLAYER_COLOURS, draw_board, draw_player

_ACROSS, _FRAMES = 4, 12


def _turns(result: MatchResult, first: int, frames: int) -> range:
    first = whole_number(first, "first", least=0, most=len(result.actions) - 1)
    return range(first, min(first + whole_number(frames, "frames", most=100), len(result.actions)))


def size(result: MatchResult, first: int = 0, frames: int = _FRAMES) -> tuple[float, float]:
    count = len(_turns(result, first, frames))
    return max(4, 2.5 * min(count, _ACROSS)), 0.5 + 1.9 * math.ceil(count / _ACROSS)


def draw(result: MatchResult, ax: Axes, first: int = 0, frames: int = _FRAMES) -> None:
    """Where the players stood and the moves that they made, for `frames` turns from turn `first`."""
    game, turns = result.game, _turns(result, first, frames)
    assert game.board is not None
    down, across = math.ceil(len(turns) / _ACROSS), min(len(turns), _ACROSS)
    for place, turn in enumerate(turns):
        row, column = divmod(place, _ACROSS)
        frame = ax.inset_axes((column / across, 1 - (row + 1) / down, 0.94 / across, 0.8 / down))
        draw_board(game.board, frame, font=6)
        for seat, (y, x) in enumerate(game.board.positions[result.states[turn]]):
            dy, dx = STEPS[game.actions[seat][result.actions[turn, seat]]]
            if dx or dy:
                frame.arrow(
                    x, y, 0.5 * dx, 0.5 * dy, width=0.05, color=PLAYER_COLOURS[seat], zorder=3, clip_on=False
                )
            draw_player(game, result.states[turn], seat, frame, size=11)
        paid = ", ".join(f"{payoff:+g}" for payoff in result.payoffs[turn])
        frame.set_title(
            f"Turn {turn}" + f": pays {paid}" * bool(result.payoffs[turn].any()), fontsize=9, pad=3
        )
    ax.set_axis_off()
    cast = ", ".join(f"{player} is {name}" for player, name in zip(game.players, result.names, strict=True))
    ax.set_title(f"{game.name}: {cast}")
