"""The value of every state when play depends on the state alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.arguments import probability
from arena.core.arrays import Floats
from arena.core.errors import InputError, StrategyError
from arena.games.reading import GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic.mdp import solve_mdp
from arena.solvers.stochastic.model import mixed_moves
from arena.solvers.stochastic.policies import automaton_of


def evaluate_policies(game: GameLike, policies: Sequence[Any], discount: float) -> Floats:
    """[player, state]: discounted sums, given for each seat chances [state, action] or a machine with one state.

    >>> evaluate_policies("random-walk", ["random"], discount=1)[0].round(3)
    array([0.   , 0.167, 0.333, 0.5  , 0.667, 0.833, 0.   ])
    """
    found, discount = as_stochastic_game(game), probability(discount, "discount")
    if isinstance(policies, str) or len(policies) != found.player_count:
        raise InputError(f"give a list of {found.player_count} policies, one for each seat of {found.name}")
    joint = np.ones((found.state_count, 1))
    for seat, policy in enumerate(policies):
        machine = automaton_of(policy, found, seat)
        if machine.state_count > 1:
            raise StrategyError(f"the policy in seat {seat} has a memory; exact_payoffs scores such machines")
        joint = (joint[:, :, None] * machine.play[0][:, None]).reshape(found.state_count, -1)
    weights = mixed_moves(joint, np.arange(joint.size) // found.joint_count)
    chain = weights @ found.transition_matrix
    only_choices = (
        StochasticGame.from_mdp(
            chain, (weights @ own.ravel())[:, None], start=found.start, terminal=found.terminal
        )
        for own in found.rewards
    )
    return np.stack(
        [
            solve_mdp(each, discount, method="policy-iteration", tolerance=1e-14).values
            for each in only_choices
        ]
    )
