"""Machines whose state is hidden, seen through what an opponent can believe about that state.

A move that the belief ruled out is taken for a slip, and tells nothing.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.solvers.repeated.partition import rounded
from arena.solvers.repeated.seating import Model

MOST_BELIEFS = 600
_MOST_NUMBERS = 1_000_000
_MOST_CORNERS = 64
_GRIDS = (400, 60, 12)


def visible(model: Model, noise: float) -> Model | None:
    """A machine that plays as `model` does and whose state follows from the moves, if a small one exists."""
    if not model.hidden:
        return Model(
            model.start, model.play, model.next_state[..., None], np.ones((*model.targets.shape[:3], 1))
        )
    beliefs, _, following = _explore(model, noise, [model.start], rounded, 2 * model.state_count)
    return None if (following < 0).any() else Model.following(beliefs @ model.play, following).merged()


def approximations(model: Model, noise: float) -> tuple[Model, Model]:
    """A visible machine that plays nearly as `model` does, and one that gives away more than it does.

    Both keep a finite set of beliefs. The first moves to the nearest of them. The second moves to a
    lottery over them whose mean is the true belief, which is extra information (Lovejoy 1991).
    """
    corners = np.eye(model.state_count if model.state_count <= _MOST_CORNERS else 0)
    for grid in _GRIDS:
        beliefs, later, following = _explore(
            model, noise, [model.start, *corners], partial(_on_grid, grid), 0
        )
        if (following >= 0).all():
            break
    roots = np.sqrt(beliefs)
    nearest = np.stack([(np.sqrt(each) @ roots.T).argmax(axis=-1) for each in later])
    tracker = Model.following(beliefs @ model.play, nearest)
    if not len(corners):
        return tracker, model
    shares = np.empty(nearest.shape)
    for node, each in enumerate(later):
        with np.errstate(over="ignore"):
            room = np.full((*each.shape[:2], *beliefs.shape), np.inf)
            room = np.divide(each[:, :, None], beliefs, out=room, where=beliefs > 0).min(axis=-1)
        # The belief that leaves the least to be revealed outright.
        best = (room * (1 - (beliefs**2).sum(axis=1))).argmax(axis=-1)
        following[node], shares[node] = best, np.take_along_axis(room, best[..., None], axis=-1)[..., 0]
    rest = np.maximum(later - shares[..., None] * beliefs[following], 0)
    places = np.broadcast_to(beliefs.argmax(axis=0), rest.shape)
    targets = np.concatenate([following[..., None], places], axis=-1)
    return tracker, Model(
        tracker.start, tracker.play, targets, np.concatenate([shares[..., None], rest], axis=-1)
    )


def _on_grid(steps: int, belief: Floats) -> Floats:
    cell: Floats = np.ceil(belief / belief.max() * steps)
    return cell


def _explore(
    model: Model, noise: float, seeds: Iterable[Floats], key: Callable[[Floats], Floats], extra: int
) -> tuple[Floats, Floats, Ints]:
    """Beliefs by breadth-first search; where each goes after [own move, other's move]; and that one's number.

    Beliefs with the same key count as one. The number is -1 once there is no room for more.
    """
    count, own, other, _ = model.targets.shape
    most = min(MOST_BELIEFS + extra, max(_MOST_NUMBERS // (count * own * other), 20))
    executed = model.executed(noise)
    cells = (np.arange(own * other).reshape(own, other, 1) * count + model.targets).ravel()
    beliefs = list(seeds)
    numbers = {key(belief).tobytes(): number for number, belief in reversed(list(enumerate(beliefs)))}
    later, following = [], []
    for belief in beliefs:
        weights = belief[:, None] * executed
        weights = np.where(weights.any(axis=0), weights, belief[:, None])
        moved = np.bincount(cells, (weights[:, :, None, None] * model.chances).ravel(), own * other * count)
        moved = moved.reshape(-1, count) / moved.reshape(-1, count).sum(axis=1, keepdims=True)
        later.append(moved)
        for each in moved:
            name = key(each).tobytes()
            if name not in numbers and len(beliefs) < most:
                numbers[name] = len(beliefs)
                beliefs.append(each)
            following.append(numbers.get(name, -1))
    return (
        np.array(beliefs),
        np.reshape(later, (-1, own, other, count)),
        np.reshape(following, (-1, own, other)),
    )
