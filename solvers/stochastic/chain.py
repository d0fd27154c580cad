"""An MDP as kernels sweep it: all its moves, and a chain of the chosen ones, discounted and close together.

In a chain, a state's reward is in `paid`, and its outcomes in `arrivals` and `weights` from
`spans[2 * state]` to `spans[2 * state + 1]`. Helpers take pointers, since counting references to
arrays would cost more than a short move does.
"""

from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.jit.kernels import helper
from arena.jit.pointers import caster, floats_at, ints_at

Moves = tuple[Ints, Ints, Floats, Floats]  # offsets, targets, chances, rewards[state, action]
Chain = tuple[Array, Array, Floats, Floats]  # spans, arrivals, weights, paid

narrow_at = caster(np.uint32)


@helper
def moves_at(moves: Moves) -> Any:
    return (
        ints_at(moves[0].ctypes.data),
        ints_at(moves[1].ctypes.data),
        floats_at(moves[2].ctypes.data),
        floats_at(moves[3].ctypes.data),
    )


@helper
def chain_at(chain: Chain) -> Any:
    return (
        narrow_at(chain[0].ctypes.data),
        narrow_at(chain[1].ctypes.data),
        floats_at(chain[2].ctypes.data),
        floats_at(chain[3].ctypes.data),
    )


@helper
def q_value(moves: Any, discount: float, values: Any, row: int) -> Any:
    offsets, targets, chances, rewards = moves
    future, entry, last = 0.0, offsets[row], offsets[row + 1]
    while entry < last:
        future += chances[entry] * values[targets[entry]]
        entry += 1
    return rewards[row] + discount * future


@helper
def adopt(moves: Any, discount: float, chain: Any, state: int, row: int, summed: int) -> None:
    """Put a move in the chain. The series of staying in the state `summed`, if any, is summed at once."""
    offsets, targets, chances, rewards = moves
    spans, arrivals, weights, paid = chain
    entry, last, stay = offsets[row], offsets[row + 1], 0.0
    first = place = np.int64(spans[2 * state])
    while entry < last:
        if targets[entry] == summed:
            stay += discount * chances[entry]
        else:
            arrivals[place], weights[place] = targets[entry], discount * chances[entry]
            place += 1
        entry += 1
    spans[2 * state + 1], paid[state] = place, rewards[row] / (1.0 - stay)
    while stay and place > first:
        place -= 1
        weights[place] /= 1.0 - stay


@helper
def follow(chain: Any, values: Any, state: int) -> Any:
    """The backup of a state's chosen move."""
    spans, arrivals, weights, paid = chain
    value, place, last = paid[state], np.int64(spans[2 * state]), np.int64(spans[2 * state + 1])
    while place < last:
        value += weights[place] * values[arrivals[place]]
        place += 1
    return value
