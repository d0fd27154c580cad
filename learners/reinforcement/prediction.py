"""TD(lambda) as a predictor: the values of states, from episodes that have been played (Sutton 1988)."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from arena.core.arguments import float_array, one_of, probability, whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError, SolverError
from arena.jit.kernels import kernel

UPDATES = ("step", "episode", "converge")


def td_lambda(
    episodes: Iterable[tuple[Any, Any]],
    state_count: int,
    trace_decay: float,
    *,
    rate: float = 0.1,
    discount: float = 1.0,
    initial: float = 0.0,
    update: str = "step",
) -> Floats:
    """[state]: the estimated sum of rewards to come, with accumulating traces.

    Args:
        episodes: for each, the states in which its turns were played and the rewards that followed,
            such as a match's `(states, payoffs[:, 0])`. Nothing follows the last turn.
        update: after each "step" or each "episode", in one pass; or "converge", which gives the values
            that small updates reach when the episodes are shown for ever.

    >>> td_lambda([([0, 1], [0, 1])], 2, trace_decay=0.5, rate=1)
    array([0.5, 1. ])
    """
    values = np.full(whole_number(state_count, "state_count"), float_array(initial, "initial"))
    states, rewards, last = _joined(episodes, len(values))
    discount = probability(discount, "discount")
    fading = discount * probability(trace_decay, "trace_decay")
    rate, when = probability(rate, "rate"), UPDATES.index(one_of(update, "update", UPDATES))
    if update != "converge":
        _present(values, states, rewards, last, discount, fading, rate, when)
        if not np.isfinite(values).all():
            raise SolverError("the estimates diverged; lower the rate")
        return values

    # The summed update is linear in the values, so the values at which it vanishes can be solved for.
    def summed_update(at: Floats) -> Floats:
        return _present(at, states, rewards, last, discount, fading, 1.0, when)

    seen, at_zero = np.unique(states), summed_update(np.zeros(len(values)))
    slopes = np.array([summed_update(np.eye(1, len(values), state)[0]) - at_zero for state in seen])
    values[seen] = np.linalg.solve(slopes[:, seen].T, -at_zero[seen])
    return values


def _joined(episodes: Iterable[tuple[Any, Any]], state_count: int) -> tuple[Ints, Floats, Any]:
    pairs = [(np.ravel(states), np.ravel(rewards)) for states, rewards in episodes]
    if not pairs or any(len(states) != len(rewards) or not len(states) for states, rewards in pairs):
        raise InputError("give at least one episode, each with as many rewards as states")
    states, rewards = (float_array(np.concatenate(part), "an episode") for part in zip(*pairs, strict=True))
    if (bad := (states < 0) | (states >= state_count) | (states % 1 != 0)).any():
        raise InputError(f"an episode has state {states[bad][0]:g}; give states from 0 to {state_count - 1}")
    last = np.zeros(len(states), dtype=bool)
    last[np.cumsum([len(own) for own, _ in pairs]) - 1] = True
    return states.astype(np.int64), rewards, last


@kernel
def _present(
    values: Floats,
    states: Ints,
    rewards: Floats,
    last: Any,
    discount: float,
    fading: float,
    rate: float,
    when: int,
) -> Floats:
    """Show the episodes once. Returns the updates that are still to be made."""
    traces, pending, met = np.zeros(len(values)), np.zeros(len(values)), np.zeros(len(values), np.bool_)
    visited, count = np.empty(len(values), np.int64), 0
    for turn in range(len(states)):
        future = 0.0 if last[turn] else values[states[turn + 1]]
        step = rate * (rewards[turn] + discount * future - values[states[turn]])
        traces[states[turn]] += 1
        if not met[states[turn]]:
            visited[count], met[states[turn]], count = states[turn], True, count + 1
        for place in range(count):
            state = visited[place]
            met[state] = not last[turn]
            pending[state] += step * traces[state]
            traces[state] *= 0.0 if last[turn] else fading
            if when == 0 or (when == 1 and last[turn]):
                values[state], pending[state] = values[state] + pending[state], 0.0
        count *= not last[turn]
    return pending
