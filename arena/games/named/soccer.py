"""Two games of soccer. A scores on the left and B on the right, and a coin decides who moves first."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from arena.games.board import OFF_BOARD, STEPS, Board, Cell, moved
from arena.games.reachable import Outcome, from_step
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame

# Where A stands, where B stands, and who holds the ball.
Position = tuple[Cell, Cell, int]
Move = Callable[[Position, int, str], Position | str]

_GOALS = ("A scores", "B scores")


@GAMES.register("soccer", aliases=["littman-soccer"], family="stochastic", source="Littman 1994")
@functools.cache
def littman_soccer() -> StochasticGame:
    """Soccer on a 4x5 pitch. Carrying the ball out through a goal pays 1, and play kicks off again."""

    def move(position: Position, seat: int, action: str) -> Position | str:
        row, column = moved(position[seat], action)  # type: ignore[arg-type]
        if seat == position[2] and row in (1, 2) and column in (-1, 5):
            return _GOALS[column == 5]
        return _walk(position, seat, (row, column), (4, 5))

    kick_off = {((1, 3), (2, 1), holder): 0.5 for holder in (0, 1)}
    goals = {(row, column): goal for row in (1, 2) for column, goal in [(-1, "A's goal"), (5, "B's goal")]}
    return _soccer(move, kick_off, 1, lambda goal: kick_off, (4, 5), goals)


@GAMES.register("greenwald-hall-soccer", family="stochastic", source="Greenwald and Hall 2003")
@functools.cache
def greenwald_hall_soccer() -> StochasticGame:
    """Soccer on a 2x4 pitch. The ball in an end column pays 100, whoever holds it, and ends play."""

    def move(position: Position, seat: int, action: str) -> Position | str:
        after = _walk(position, seat, moved(position[seat], action), (2, 4))  # type: ignore[arg-type]
        column = after[after[2]][1]  # type: ignore[index]
        return _GOALS[column == 3] if column in (0, 3) and after[2] == position[2] else after

    def settle(position: Position) -> Position | str:
        return move(position, 0, "stay")

    goals = {(row, column): goal for row in (0, 1) for column, goal in [(0, "A's goal"), (3, "B's goal")]}
    return _soccer(move, {((0, 2), (0, 1), 1): 1.0}, 100, lambda goal: {goal: 1.0}, (2, 4), goals, settle)


def _walk(position: Position, seat: int, target: Cell, pitch: Cell) -> Position:
    """A move off the pitch fails. So does one onto the other player, who then has the ball."""
    first, second, holder = position
    if target == (second, first)[seat]:
        return first, second, 1 - seat
    if not (0 <= target[0] < pitch[0] and 0 <= target[1] < pitch[1]):
        return position
    return (first, target, holder) if seat else (target, second, holder)


def _soccer(
    move: Move,
    start: dict[Any, float],
    prize: float,
    after_goal: Callable[[str], dict[Any, float]],
    pitch: Cell,
    goals: dict[Cell, str],
    settle: Callable[[Position], Position | str] = lambda position: position,
) -> StochasticGame:
    remembered = functools.cache(move)

    def step(position: Position, *actions: str) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for first in (0, 1):
            after = remembered(position, first, actions[first])
            after = after if isinstance(after, str) else remembered(after, 1 - first, actions[1 - first])
            after = after if isinstance(after, str) else settle(after)
            if isinstance(after, str):
                paid = (prize, -prize) if after == _GOALS[0] else (-prize, prize)
                outcomes += [(chance / 2, state, paid) for state, chance in after_goal(after).items()]
            else:
                outcomes.append((0.5, after, (0, 0)))
        return outcomes

    def board(states: list[Any]) -> Board:
        shown = [(OFF_BOARD, OFF_BOARD, 0) if state in _GOALS else state for state in states]
        positions, ball = np.array([state[:2] for state in shown]), np.array([state[2] for state in shown])
        return Board(np.zeros(pitch, dtype=bool), positions, goals, ball=ball)

    return from_step(
        step,
        start,
        [list(STEPS)] * 2,
        terminal=_GOALS.__contains__,
        label=_label,
        board=board,
        players=["A", "B"],
    )


def _label(state: Any) -> str:
    return (
        state if state in _GOALS else "A {},{} B {},{} ball {}".format(*state[0], *state[1], "AB"[state[2]])
    )
