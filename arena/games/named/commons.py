"""A dilemma in which defection spoils what there is to share."""

import numpy as np

from arena.core.arguments import probability
from arena.core.exact import Number, exact
from arena.games.named.classic import prisoners_dilemma
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame


@GAMES.register("commons", family="stochastic")
def commons(spoiled: Number = 0.5, recovery: Number = 1) -> StochasticGame:
    """The prisoner's dilemma, with the round after any defection paying only a share `spoiled`.

    Mutual cooperation restores the full payoffs with chance `recovery`.
    """
    stage = prisoners_dilemma()
    restored = probability(recovery, "recovery")
    transitions = np.zeros((2, 2, 2, 2))
    transitions[..., 1] = 1
    transitions[:, 0, 0] = [[1.0, 0.0], [restored, 1 - restored]]
    rewards = np.stack([stage.exact, stage.exact * exact(spoiled, "spoiled")], axis=1)
    return StochasticGame(transitions, rewards, states=["rich", "spoiled"], actions=stage.actions)
