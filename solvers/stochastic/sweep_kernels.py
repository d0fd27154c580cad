"""One compiled sweep over the states of an MDP.

A chain holds the chosen move of each state, discounted and close together in memory: its reward in
`paid`, and its outcomes in `arrivals` and `weights` from `spans[state, 0]` to `spans[state, 1]`.
"""

from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.jit.kernels import helper, kernel

Chain = tuple[Array, Array, Floats, Floats]


@kernel
def empty_chain(offsets: Array, states: int) -> Chain:
    """With room for the longest move of each state."""
    actions, spans, room = (len(offsets) - 1) // states, np.empty((states, 2), np.uint32), np.uint64(0)
    for state in range(states):
        spans[state, 0] = spans[state, 1] = room
        longest = np.uint64(0)
        for row in range(state * actions, (state + 1) * actions):
            longest = max(longest, offsets[np.uint64(row + 1)] - offsets[np.uint64(row)])
        room += longest
    return spans, np.empty(room, np.uint32), np.empty(room), np.empty(states)


@kernel
def improve(
    model: tuple[Array, Array, Floats, Floats],
    discount: float,
    before: Floats,
    after: Floats,
    policy: Ints,
    chain: Chain,
    leads: Floats,
    drift: float,
    direction: int,
    skipping: bool,
    level: bool,
) -> tuple[float, float, int]:
    """Back up the best action of each state. Returns the least and greatest change, and how many switched.

    With a `direction` of 1 or -1 the sweep is in place, and sums the series of staying put at once.
    If `skipping`, a state's other actions are passed over until the values `drift` enough to cancel
    the lead of its best one (Hastings 1976). If the values are `level`, where a move leads does not matter.
    """
    offsets, targets, chances, rewards = model
    spans, arrivals, weights, paid = chain
    states, actions = rewards.shape
    low, high, switches = np.inf, -np.inf, 0
    for step in range(states):
        state = np.uint64(states - 1 - step if direction < 0 else step)
        old = before[state]
        if skipping and leads[state] > drift:
            best = _follow(spans, arrivals, weights, paid, before, state)
        else:
            best, second, choice, first_row = -np.inf, -np.inf, 0, state * np.uint64(actions)
            for action in range(actions):
                row = first_row + np.uint64(action)
                entry, last = offsets[row], offsets[row + np.uint64(1)]
                future = stay = 0.0
                if level:
                    future, entry = old, last
                while entry < last:
                    future += chances[entry] * before[targets[entry]]
                    if direction and targets[entry] == state:
                        stay += discount * chances[entry]
                    entry += np.uint64(1)
                value = rewards[state, action] + discount * future
                if 0.0 < stay < 1.0:
                    value = old + (value - old) / (1.0 - stay)
                choice = action if value > best else choice
                second, best = max(second, min(value, best)), max(value, best)
            leads[state] = drift + (best - second)
            if choice != policy[state]:
                policy[state], switches, row = choice, switches + 1, first_row + np.uint64(choice)
                count, stay = np.uint64(spans[state, 0]), 0.0
                for entry in range(offsets[row], offsets[row + np.uint64(1)]):
                    if direction and discount < 1.0 and targets[entry] == state:
                        stay += discount * chances[entry]
                    else:
                        arrivals[count], weights[count] = targets[entry], discount * chances[entry]
                        count += np.uint64(1)
                for place in range(np.uint64(spans[state, 0]), count if stay else np.uint64(0)):
                    weights[place] /= 1.0 - stay
                spans[state, 1], paid[state] = count, rewards[state, choice] / (1.0 - stay)
        after[state] = best
        low, high = min(low, best - old), max(high, best - old)
    return low, high, switches


@kernel
def evaluate(chain: Chain, values: Floats, direction: int, gain: float) -> tuple[float, float, float]:
    """Back up the chosen move of each state in place, less `gain`. Returns the least, greatest and mean change."""
    spans, arrivals, weights, paid = chain
    low, high, total = np.inf, -np.inf, 0.0
    for step in range(len(paid)):
        state = np.uint64(len(paid) - 1 - step if direction < 0 else step)
        value = _follow(spans, arrivals, weights, paid, values, state) - gain
        change, values[state] = value - values[state], value
        low, high, total = min(low, change), max(high, change), total + change
    return low, high, total / len(paid)


@helper
def _follow(spans: Array, arrivals: Array, weights: Floats, paid: Floats, values: Floats, state: Any) -> Any:
    value, place, last = paid[state], np.uint64(spans[state, 0]), np.uint64(spans[state, 1])
    while place < last:
        value += weights[place] * values[arrivals[place]]
        place += np.uint64(1)
    return value
