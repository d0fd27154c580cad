"""Modified policy iteration where play mixes slowly, as on a grid.

Sweeps in place, and in alternate directions, carry a reward across many states at once.
"""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import kernel
from arena.jit.pointers import floats_at
from arena.solvers.stochastic.chain import Chain, Moves, adopt, chain_at, follow, moves_at
from arena.solvers.stochastic.model import resolution

_REMEMBERED = 5


def sweep_in_place(
    moves: Moves, discount: float, goal: float, limit: int, chain: Chain, values: Floats
) -> int:
    """Raise `values`, which start low, until they change by no more than `goal`. Returns the improving sweeps."""
    rows, changes, rounds = np.full(len(values), -1), np.empty((_REMEMBERED, len(values))), 0
    while rounds < limit:
        _improve(moves, discount, chain, rows, values, True)
        low, high = _improve(moves, discount, chain, rows, values, False)
        rounds, enough = rounds + 2, max(goal, resolution(values))
        if max(high, -low) <= enough:
            break
        for _ in range(1 + rounds // 16):
            if _evaluate(chain, values, changes, max((high - low) / 30, enough / 2)):
                break
            if discount < 1:
                _leap(values, changes)
    return rounds


def _leap(values: Floats, changes: Floats) -> None:
    """Move to where the last sweeps were heading (Eddy's and Mešina's extrapolation)."""
    with np.errstate(over="ignore", invalid="ignore"):
        products = changes @ changes.T
    if 0 < products[-1, -1] < np.inf:
        products /= products[-1, -1]
        weights = np.linalg.solve(products + 1e-12 * np.diag(np.diag(products)), np.ones(_REMEMBERED))
        weights /= weights.sum()
        if weights @ products @ weights < 0.25:
            values -= np.cumsum(weights)[:-1] @ changes[1:]


@kernel
def _evaluate(chain: Chain, values: Floats, changes: Floats, goal: float) -> bool:
    """A pair of sweeps for each row of `changes`, which records it. True as soon as a sweep is within `goal`."""
    chosen, now, states = chain_at(chain), floats_at(values.ctypes.data), len(values)
    for pair in range(len(changes)):
        moved, largest = floats_at(changes.ctypes.data + 8 * pair * states), 0.0
        for state in range(states - 1, -1, -1):
            moved[state], now[state] = now[state], follow(chosen, now, state)
        for state in range(states):
            value = follow(chosen, now, state)
            largest, moved[state], now[state] = (
                max(largest, abs(value - now[state])),
                value - moved[state],
                value,
            )
        if largest <= goal:
            return True
    return False


@kernel
def _improve(
    moves: Moves, discount: float, chain: Chain, rows: Ints, values: Floats, backwards: bool
) -> tuple[float, float]:
    """Back up each state's best move, with the series of staying put summed. Returns the least and greatest change."""
    (states, actions), chosen, now = moves[3].shape, chain_at(chain), floats_at(values.ctypes.data)
    every = offsets, targets, chances, rewards = moves_at(moves)
    low, high = np.inf, -np.inf
    for step in range(states):
        state = states - 1 - step if backwards else step
        old, best, choice = now[state], -np.inf, 0
        for row in range(state * actions, (state + 1) * actions):
            entry, last, future, stay = offsets[row], offsets[row + 1], 0.0, 0.0
            while entry < last:
                future += chances[entry] * now[targets[entry]]
                if targets[entry] == state:
                    stay += discount * chances[entry]
                entry += 1
            value = rewards[row] + discount * future
            if 0.0 < stay < 1.0:
                value = old + (value - old) / (1.0 - stay)
            choice, best = row if value > best else choice, max(value, best)
        if choice != rows[state]:
            rows[state] = choice
            adopt(every, discount, chosen, state, choice, state if discount < 1.0 else -1)
        now[state], low, high = best, min(low, best - old), max(high, best - old)
    return low, high
