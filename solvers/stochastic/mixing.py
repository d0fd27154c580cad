"""Modified policy iteration for an MDP in which play soon forgets where it started.

The values then come to change by one amount in every state, and the rest of the series can be summed
(MacQueen 1966). Most moves are never read: each has a ceiling on its Q-value, which starts at its
reward and rises no faster than the values do, and is passed over while that is below the chosen
move's (Hastings 1976). Ceilings are stored less the `rise` so far; a chosen move's is minus infinity.
"""

from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.jit.kernels import helper, kernel
from arena.jit.pointers import floats_at
from arena.solvers.stochastic.chain import Chain, Moves, adopt, chain_at, follow, moves_at, narrow_at, q_value
from arena.solvers.stochastic.model import ROUNDING

# Play does not mix if a sweep leaves more than 0.96 of the spread of the changes, on average over twelve.
_SWEEPS, _WELL_MIXED = 12, 0.96**12
# A sweep in place goes about two turns on, so half of its mean change is the error of the gain.
_FEEDBACK = 0.5
# The squared cosine above which the changes of two sweeps count as one geometric series.
_ALIGNED = 0.97


@kernel
def sweep_while_mixing(
    moves: Moves,
    discount: float,
    goal: float,
    limit: int,
    chain: Chain,
    policy: Ints,
    values: Floats,
    room: Floats,
    doubts: Array,
) -> tuple[float, float, int, bool]:
    """The least and greatest change that a backup makes to `values`, the rounds, and whether the two are close.

    `policy` starts as the best for one turn, and ends greedy for the values. `room` holds two numbers
    for each state and one for each move, and `doubts` one for each move.
    """
    (states, actions), every, chosen = moves[3].shape, moves_at(moves), chain_at(chain)
    now, listed, spare = floats_at(values.ctypes.data), narrow_at(doubts.ctypes.data), room.ctypes.data
    after, changes, ceilings = floats_at(spare), floats_at(spare + 8 * states), floats_at(spare + 16 * states)
    for row in range(states * actions):
        ceilings[row] = every[3][row]
    for state in range(states):
        row = state * actions + policy[state]
        adopt(every, discount, chosen, state, row, -1)
        now[state], changes[state], after[state], ceilings[row] = 0.0, 0.0, ceilings[row], -np.inf
    rounds, switches, mixing, rise = 1, states, True, 0.0
    while True:
        low, high, mean, largest = _changes(now, after, states)
        enough = max(goal, ROUNDING * largest)
        if high - low <= enough or not mixing or rounds >= limit:
            return low, high, rounds, high - low <= enough
        # The fewer states switch, the more an accurate evaluation is worth.
        wanted = max((high - low) * min(0.5, 3 * switches / states), enough / 2)
        if len(moves[1]) == states * actions:
            _follow_paths(chosen, states, after, changes, rounds, listed)
        else:
            mixing = _evaluate(chosen, states, after, discount * mean, wanted, changes)
        most = -np.inf
        for state in range(states):
            most, now[state] = max(most, after[state] - now[state]), after[state]
        rounds, switches, rise = rounds + 1, 0, rise + discount * most
        for doubt in range(_list_doubts(chosen, states, actions, now, after, ceilings, rise, listed)):
            row, state = listed[doubt], listed[doubt] // actions
            value = q_value(every, discount, now, row)
            ceilings[row] = value - rise
            if value > after[state]:
                ceilings[row], ceilings[state * actions + policy[state]] = -np.inf, after[state] - rise
                after[state], policy[state], switches = value, row - state * actions, switches + 1
                adopt(every, discount, chosen, state, row, -1)


@helper
def _changes(now: Any, after: Any, states: int) -> tuple[float, float, float, float]:
    """The least, the greatest and the mean change, and the size of the largest value."""
    low, high, total, largest = np.inf, -np.inf, 0.0, 0.0
    for state in range(states):
        change, largest = after[state] - now[state], max(largest, abs(after[state]))
        low, high, total = min(low, change), max(high, change), total + change
    return low, high, total / states, largest


@helper
def _evaluate(chain: Any, states: int, values: Any, gain: float, wanted: float, changes: Any) -> bool:
    """Sweep in place until the changes are within `wanted` of each other. False if that proves slow.

    Such sweeps converge twice as fast, once the `gain` that all states share is taken out. What is
    left in the end is often one slow series, which is then summed (Aitken's extrapolation).
    """
    sweeps, earlier, former = 0, np.inf, np.inf
    while True:
        low, high, total, square, product = np.inf, -np.inf, 0.0, 0.0, 0.0
        for state in range(states):
            value = follow(chain, values, state) - gain
            change, values[state] = value - values[state], value
            low, high, total = min(low, change), max(high, change), total + change
            square, product, changes[state] = (
                square + change * change,
                product + change * changes[state],
                change,
            )
        if high - low <= wanted:
            return True
        if sweeps % _SWEEPS == 0:
            if not high - low < earlier * _WELL_MIXED:
                return False
            earlier = high - low
        ratio, onward = product / former, 0.0
        former = square
        if 0.5 < ratio < 1.0 and ratio * product > _ALIGNED * square:
            onward, former = ratio / (1.0 - ratio), np.inf
            for state in range(states):
                values[state] += onward * changes[state]
        sweeps, gain = sweeps + 1, gain + _FEEDBACK * total / states * (1.0 + onward)


@helper
def _follow_paths(chain: Any, states: int, values: Any, marks: Any, mark: int, path: Any) -> None:
    """Exact values if each move has one outcome. A path ends at a state that is done, or closes a loop."""
    _, arrivals, weights, paid = chain
    for start in range(states):
        state, length = start, 0
        while abs(marks[state]) != mark:
            marks[state], path[length] = -mark, state
            state, length = arrivals[state], length + 1
        if marks[state] < 0:
            total, factor, other = paid[state], weights[state], arrivals[state]
            while other != state:
                total, factor, other = total + factor * paid[other], factor * weights[other], arrivals[other]
            values[state] = total / (1.0 - factor)
        while length:
            state, length = path[length - 1], length - 1
            values[state], marks[state] = paid[state] + weights[state] * values[arrivals[state]], mark


@helper
def _list_doubts(
    chain: Any, states: int, actions: int, now: Any, after: Any, ceilings: Any, rise: float, listed: Any
) -> int:
    """Back up the chosen moves, and list the others that may be better. A branch would cost more than it saved."""
    count = 0
    for state in range(states):
        after[state] = own = follow(chain, now, state)
        row = state * actions
        while row < (state + 1) * actions:
            listed[count] = row
            count += ceilings[row] > own - rise
            row += 1
    return count
