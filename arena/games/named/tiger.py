"""The tiger problem."""

import numpy as np

from arena.core.arguments import probability
from arena.core.exact import Number
from arena.games.pomdp import POMDP
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame


@GAMES.register("tiger", family="pomdp", source="Kaelbling, Littman and Cassandra 1998")
def tiger(accuracy: Number = 0.85) -> POMDP:
    """Listen for a tiger behind one of two doors, or open one, after which it hides again."""
    right = probability(accuracy, "accuracy")
    even = np.full((2, 2), 0.5)
    mdp = StochasticGame.from_mdp(
        np.stack([np.eye(2), even, even], axis=1),
        [[-1, -100, 10], [-1, 10, -100]],
        start=[0.5, 0.5],
        states=["tiger left", "tiger right"],
        actions=["listen", "open left", "open right"],
    )
    hearing = np.array([[right, 1 - right], [1 - right, right]])
    return POMDP(mdp, np.stack([hearing, even, even]), ["growl left", "growl right"])
