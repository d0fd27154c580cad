"""Random games and machines for the properties of repeated play."""

import numpy as np

from arena import Game
from arena.strategies import Machine


def random_game(rng, shape=None, high=7):
    """Small whole payoffs, so that ties are common."""
    shape = shape or tuple(rng.integers(2, 4, size=2))
    return Game(*rng.integers(-2, high, size=(len(shape), *shape)))


def random_chances(rng, shape):
    weights = rng.integers(0, 3, size=shape) + np.eye(shape[-1])[rng.integers(shape[-1], size=shape[:-1])]
    return weights / weights.sum(axis=-1, keepdims=True)


def random_machine(rng, game, seat, states=3, *, mixed=False, hidden=False):
    mine = game.shape[seat]
    shape = (states, mine, int(np.prod(game.shape)) // mine)
    play = random_chances(rng, (states, mine)) if mixed else np.eye(mine)[rng.integers(mine, size=states)]
    if hidden:
        return Machine.hidden_markov(
            play, random_chances(rng, (*shape, states)), start=random_chances(rng, (states,))
        )
    return Machine(play, rng.integers(states, size=shape))
