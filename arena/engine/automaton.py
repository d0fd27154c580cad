"""A machine in one seat of one game, in the game's own actions: what is played, and what is solved."""

from dataclasses import dataclass

import numpy as np

from arena.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Automaton:
    """Arrays in which a game-state axis has length 1 if the machine does not depend on it.

    Attributes:
        start: [state], the chance of starting there.
        play: [state, game state, action], the chance of intending that action.
        targets: [state, executed joint action, next game state, branch], the next state.
        chances: of the same shape, the chance of each branch. Unused branches have chance 0.
    """

    start: Floats
    play: Floats
    targets: Ints
    chances: Floats

    @property
    def state_count(self) -> int:
        return len(self.start)


def with_noise(play: Floats, legal: Bools, noise: float) -> Floats:
    """The chances of executed actions, from those of intended ones.

    `play` is [..., game state, action] and `legal` is [game state, action].
    """
    if noise == 0:
        return play
    if legal.all():
        legal = legal[:1]
    others = legal.sum(axis=1, keepdims=True) - 1
    slip = np.where(others > 0, noise, 0)
    # Not 1 - play, which would lose a tiny chance of the other action.
    elsewhere = np.where(play > 0.5, np.where(play > 0.5, 0, play).sum(axis=-1, keepdims=True), 1 - play)
    executed: Floats = ((1 - slip) * play + slip * elsewhere / np.maximum(others, 1)) * legal
    return executed
