"""Potential-based reward shaping (Ng, Harada and Russell 1999)."""

from dataclasses import replace
from typing import Any

import numpy as np

from arena.core.arguments import float_array, probability
from arena.core.errors import InputError
from arena.games.reading import GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame


def shaped(game: GameLike, potential: Any, discount: float) -> StochasticGame:
    """The game in which each move also pays `discount * potential[next state] - potential[state]`.

    The potential is [state], or [player, state]. That of a terminal state counts as zero, since any
    other could change the best policy. Values fall by the potential, and policies stay as they were.
    """
    found, heights = as_stochastic_game(game), float_array(potential, "potential")
    if heights.shape not in [(found.state_count,), (found.player_count, found.state_count)]:
        raise InputError(
            f"potential has shape {heights.shape}; give one for each of {found.state_count} states"
        )
    heights, moves = np.where(found.terminal, 0, heights), found.transitions
    bonus = probability(discount, "discount") * heights[..., moves.targets]
    bonus -= heights[..., moves.rows // found.joint_count]
    return StochasticGame(
        replace(moves, rewards=found.transition_rewards + bonus),
        np.zeros(found.rewards.shape),
        start=found.start,
        terminal=found.terminal,
        legal=found.legal,
        states=found.states,
        board=found.board,
        **found.labelling,
    )
