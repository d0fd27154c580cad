"""Machines whose state is hidden, seen through what an opponent can believe about that state.

A move that the belief ruled out is taken for a slip, and tells nothing.
"""

import numpy as np

from arena.solvers.repeated.partition import rounded
from arena.solvers.repeated.seating import Model

MOST_BELIEFS = 600
_MOST_NUMBERS = 1_000_000


def visible(model: Model, noise: float) -> Model | None:
    """A machine that plays as `model` does and whose state follows from the moves, if a small one exists."""
    count, own, other, _ = model.targets.shape
    if not model.hidden:
        return Model(model.start, model.play, model.next_state[..., None], np.ones((count, own, other, 1)))
    most = min(MOST_BELIEFS + 2 * count, max(_MOST_NUMBERS // (count * own * other), 20))
    executed = model.executed(noise)
    cells = (np.arange(own * other).reshape(own, other, 1) * count + model.targets).ravel()
    beliefs, numbers, following = [model.start], {rounded(model.start).tobytes(): 0}, []
    for belief in beliefs:
        weights = belief[:, None] * executed
        weights = np.where(weights.any(axis=0), weights, belief[:, None])
        moved = np.bincount(cells, (weights[:, :, None, None] * model.chances).ravel(), own * other * count)
        for later in moved.reshape(-1, count):
            following.append(numbers.setdefault(rounded(later / later.sum()).tobytes(), len(beliefs)))
            if following[-1] == len(beliefs):
                beliefs.append(later / later.sum())
        if len(beliefs) > most:
            return None
    return Model.following(np.array(beliefs) @ model.play, np.reshape(following, (-1, own, other))).merged()
