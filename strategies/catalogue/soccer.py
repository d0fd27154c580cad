"""A scripted player for the games of soccer."""

import numpy as np

from arena.core.errors import InputError
from arena.engine.base import Strategy, Tailored
from arena.engine.machine import Machine
from arena.engine.registry import register
from arena.games.board import STEPS
from arena.games.stochastic import StochasticGame


@register("dribbler", family="soccer", source="arena")
def dribbler() -> Strategy:
    """With the ball, runs at the goal and round the defender; without it, gets in front of the carrier."""
    return Tailored(_build)


def _build(game: StochasticGame, seat: int) -> Machine:
    board = game.board
    if board is None or board.ball is None:
        raise InputError("it plays only soccer")
    me, them = board.positions[:, seat, None], board.positions[:, 1 - seat, None]
    targets = me + np.array([STEPS[action] for action in game.actions[seat]])
    goals = np.array([cell for cell, mark in board.marks.items() if mark.startswith("AB"[seat])])
    to_goal = np.abs(targets[:, :, None] - goals).sum(axis=3).min(axis=2)
    # Standing still with the ball would let a defender who does the same hold play for ever.
    running = to_goal + 99 * ((targets == them).all(axis=2) | (targets == me).all(axis=2))
    blocking = np.abs(targets - them - [0, 1 - 2 * seat]).sum(axis=2)
    costs = np.where(board.ball[:, None] == seat, running, blocking)
    best = costs == costs.min(axis=1, keepdims=True)
    return Machine([best / best.sum(axis=1, keepdims=True)], [[[0]]])
