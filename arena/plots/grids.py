"""Boards, and the values and policies of states."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from arena.core.arrays import Floats
from arena.games.board import OFF_BOARD, STEPS, Board
from arena.games.stochastic import StochasticGame
from arena.plots.parts import (
    name_rows,
    rows_size,
)
from arena.plots.style import BLUE, GREY, INK, ORANGE, PALE, RED
from arena.solvers.stochastic.policies import spell_play

PLAYER_COLOURS = (BLUE, RED)
_ANNOTATED_CELLS, _ARROWED_CELLS, LABELLED_STATES = 64, 2500, 30
_HALO = [patheffects.withStroke(linewidth=2.5, foreground="white")]


def draw_board(board: Board, ax: Axes, *, font: float = 8) -> None:
    height, width = board.walls.shape
    if board.walls.size <= _ARROWED_CELLS:
        ax.hlines(np.arange(height + 1) - 0.5, -0.5, width - 0.5, color=GREY, linewidth=0.5)
        ax.vlines(np.arange(width + 1) - 0.5, -0.5, height - 0.5, color=GREY, linewidth=0.5)
    ax.imshow(np.where(board.walls, 0.75, np.nan), cmap="Greys", vmin=0, vmax=1, interpolation="nearest")
    for (row, column), text in list(board.marks.items())[:_ARROWED_CELLS]:
        if not 0 <= column < width:
            ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, color=PALE, linewidth=0))
        ax.text(
            column,
            row + 0.25 * (" " in text),
            text.replace(" ", "\n"),
            ha="center",
            va="center",
            fontsize=font,
            path_effects=_HALO,
        )
    for (row, column), (next_row, next_column) in board.barriers:
        x, y, dx, dy = (
            (column + next_column) / 2,
            (row + next_row) / 2,
            (next_row - row) / 2,
            (next_column - column) / 2,
        )
        ax.plot([x - dx, x + dx], [y - dy, y + dy], color=INK, linewidth=3, linestyle=(0, (1, 1)))
    columns = [0, width - 1, *(column for _, column in board.marks)]
    ax.set(xlim=(min(columns) - 0.52, max(columns) + 0.52), ylim=(height - 0.48, -0.52), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)


def draw_player(game: StochasticGame, state: int, seat: int, ax: Axes, size: float = 16) -> None:
    assert game.board is not None
    row, column = game.board.positions[state, seat]
    ax.plot(column, row, "o", color=PLAYER_COLOURS[seat], markersize=size, zorder=4)
    if game.player_count > 1:
        ax.text(
            column,
            row,
            game.players[seat][:1],
            color="white",
            ha="center",
            va="center_baseline",
            fontsize=size * 0.6,
            zorder=5,
        )
    if game.board.ball is not None and game.board.ball[state] == seat:
        ax.plot(
            column + 0.28,
            row + 0.28,
            "o",
            color=ORANGE,
            markeredgecolor=INK,
            markersize=size * 0.45,
            zorder=6,
        )


def values_size(game: StochasticGame) -> tuple[float, float]:
    return (
        rows_size(game.state_count)
        if game.board is None and game.state_count <= LABELLED_STATES
        else (6.4, 4.8)
    )


def draw_values(
    game: StochasticGame,
    values: Floats,
    policy: Floats,
    ax: Axes,
    title: str,
    seat: int = 0,
    state: Any = None,
    meaning: str = "Value",
) -> None:
    """On a board, those of the player in `seat` wherever it may stand, with all else as in `state`."""
    board = game.board
    if board is None:
        _draw_by_state(game, values, policy, ax, seat, meaning)
        ax.set_title(title)
        return
    fixed = int(game.start.argmax()) if state is None else game.state(state)
    others = np.delete(board.positions, seat, axis=1)
    shown = (others == others[fixed]).all(axis=(1, 2)) & (board.positions[:, seat, 0] != OFF_BOARD[0])
    if board.ball is not None:
        shown &= board.ball == board.ball[fixed]
        title += f", {game.players[board.ball[fixed]]} has the ball"
    rows, columns = board.positions[shown, seat].T
    heat = np.full(board.walls.shape, np.nan)
    heat[rows, columns] = values[shown]
    image = ax.imshow(heat, alpha=0.55, interpolation="nearest")
    ax.figure.colorbar(
        image, ax=ax, shrink=0.7, label=meaning + f" to {game.players[seat]}" * (game.player_count > 1)
    )
    draw_board(board, ax, font=11 if game.player_count == 1 else 8)
    moving = np.array(
        [game.player_count > 1 or cell not in board.marks for cell in zip(rows, columns, strict=True)]
    )
    if heat.size <= _ARROWED_CELLS:
        _draw_arrows(game.actions[seat], policy[shown] * moving[:, None], rows, columns, ax, max(heat.shape))
    if heat.size <= _ANNOTATED_CELLS:
        for row, column, value in zip(rows[moving], columns[moving], values[shown][moving], strict=True):
            ax.text(column - 0.45, row - 0.44, f"{value:.3g}", va="top", fontsize=7, path_effects=_HALO)
    if game.player_count == 2:
        draw_player(game, fixed, 1 - seat, ax)
    ax.set_title(title)


def _draw_arrows(
    actions: tuple[str, ...], policy: Floats, rows: Any, columns: Any, ax: Axes, side: int
) -> None:
    """The likelier an action, the longer its arrow. A ring means staying."""
    for action, chances in zip(actions, policy.T, strict=True):
        some = chances > 0.02
        (down, right), length = STEPS[action], 0.3 * np.sqrt(chances[some])
        if action == "stay":
            ax.scatter(columns[some], rows[some], (150 * length / side) ** 2, facecolor="none", edgecolor=INK)
        elif some.any():
            look: dict[str, Any] = {
                "angles": "xy",
                "scale_units": "xy",
                "scale": 1,
                "units": "xy",
                "width": 0.035,
            }
            ax.quiver(columns[some], rows[some], right * length, down * length, color=INK, **look)


def draw_rows(
    labels: Sequence[str], values: Floats, policy: Floats, actions: tuple[str, ...], ax: Axes, meaning: str
) -> None:
    """A row for each label, with its value and what is played there."""
    ax.hlines(range(len(labels)), 0, values, color=BLUE)
    ax.plot(values, range(len(labels)), "o", color=BLUE)
    for row, chances in enumerate(policy):
        ax.text(
            1.03, row, spell_play(actions, chances), transform=ax.get_yaxis_transform(), va="center", size=8
        )
    name_rows(ax, labels)
    ax.grid()
    ax.set_xlabel(f"{meaning} (on the right, what is played)")


def _draw_by_state(
    game: StochasticGame, values: Floats, policy: Floats, ax: Axes, seat: int, meaning: str
) -> None:
    if game.state_count > LABELLED_STATES:
        ax.plot(values, ".", markersize=3, rasterized=True)
        ax.set(xlabel="State", ylabel=meaning)
        return
    live = np.flatnonzero(~game.terminal)
    draw_rows(
        [game.states[state] for state in live], values[live], policy[live], game.actions[seat], ax, meaning
    )
    ax.set_ylabel("State")
