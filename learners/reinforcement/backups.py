"""From a situation's Q-values to its value and policy. `my` is the learner's `layout.RECORD`."""

import math
from typing import Any

import numpy as np
from numba import carray

from arena.core.arrays import Bools
from arena.core.errors import SolverError
from arena.jit.kernels import helper
from arena.jit.pointers import floats_at
from arena.learners.reinforcement.layout import LAST_CHANGE, TURNS
from arena.learners.reinforcement.settings import GRADIENT, WOLF
from arena.solvers.stochastic.backups import solve_stage

# Bowling and Veloso's ratio of the step when losing to the step when winning.
_LOSING = 4
# A preference this far below the best is still tried, and so can recover.
_LEAST_PREFERENCE = -12.0


@helper
def back_up_jointly(my: Any, address: int, legal: Bools, their_legal: Bools, situation: int) -> None:
    memory, width = floats_at(address), my.actions * my.columns
    q_at, policy_at = my.q + situation * my.tables * width, my.policy + situation * width
    q = carray(floats_at(address + 8 * q_at), (my.tables, my.actions, my.columns))
    joint = carray(floats_at(address + 8 * policy_at), (my.actions, my.columns))
    mine, theirs = solve_stage(my.backup, my.solver, q, legal, their_legal, my.seat, joint)
    if math.isnan(mine):
        raise SolverError("a stage game could not be solved accurately")
    memory[my.values + (situation + 1) * my.tables - 1] = theirs
    memory[my.values + situation * my.tables] = mine
    memory[LAST_CHANGE] = memory[TURNS]


@helper
def be_greedy(my: Any, memory: Any, legal: Any, situation: int) -> None:
    """The best Q-value, with the policy shared evenly among the actions that tie for it."""
    row, first = situation * my.actions, situation % my.states * my.actions
    best, ties = -np.inf, 0
    for action in range(my.actions):
        value = memory[my.q + row + action]
        if legal[first + action] and value >= best:
            best, ties = value, ties + 1 if value == best else 1
    memory[my.values + situation], share = best, 1.0 / ties
    for action in range(my.actions):
        chance = share if legal[first + action] and memory[my.q + row + action] == best else 0.0
        if chance != memory[my.policy + row + action]:
            memory[my.policy + row + action], memory[LAST_CHANGE] = chance, memory[TURNS]


@helper
def _mean_q(my: Any, memory: Any, chances_at: int, row: int) -> float:
    mean = 0.0
    for action in range(my.actions):
        mean += memory[chances_at + row + action] * memory[my.q + row + action]
    return mean


@helper
def _follow_gradient(my: Any, memory: Any, legal: Any, situation: int) -> None:
    """For a softmax over a table, the natural gradient adds each action's Q-value to its preference."""
    first = situation % my.states * my.actions
    row, top, total = situation * my.actions, -np.inf, 0.0
    for action in range(my.actions):
        memory[my.extra + row + action] += my.step * memory[my.q + row + action] / my.scale
        top = max(top, memory[my.extra + row + action]) if legal[first + action] else top
    for action in range(my.actions):
        preference = (
            max(memory[my.extra + row + action] - top, _LEAST_PREFERENCE) if legal[first + action] else 0.0
        )
        memory[my.extra + row + action] = preference
        memory[my.policy + row + action] = weight = math.exp(preference) if legal[first + action] else 0.0
        total += weight
    for action in range(my.actions):
        memory[my.policy + row + action] /= total
    memory[my.values + situation], memory[LAST_CHANGE] = _mean_q(my, memory, my.policy, row), memory[TURNS]


@helper
def _win_or_learn_fast(my: Any, memory: Any, legal: Any, situation: int) -> None:
    first = situation % my.states * my.actions
    row, visits, best, others = situation * my.actions, memory[my.seen + situation], -1, -1
    for action in range(my.actions):
        memory[my.extra + row + action] += (
            memory[my.policy + row + action] - memory[my.extra + row + action]
        ) / visits
        others += legal[first + action]
        if legal[first + action] and (best < 0 or memory[my.q + row + action] > memory[my.q + row + best]):
            best = action
    winning = _mean_q(my, memory, my.policy, row) > _mean_q(my, memory, my.extra, row)
    step = my.step * (1 if winning else _LOSING) / (1 + visits * my.step)
    for action in range(my.actions):
        if legal[first + action] and action != best:
            given = min(memory[my.policy + row + action], step / others)
            memory[my.policy + row + action] -= given
            memory[my.policy + row + best] += given
    memory[my.values + situation], memory[LAST_CHANGE] = memory[my.q + row + best], memory[TURNS]


@helper
def estimate_and_plan(my: Any, memory: Any, legal: Any, cell: int, reward: float, there: int) -> None:
    """Count the outcome. Then back up this situation, and the next in a sweep that goes round for ever."""
    at = my.extra + cell * (1 + 2 * my.slots)
    memory[at] += (reward - memory[at]) / memory[my.visits + cell]
    for pair in range(at + 1, at + 1 + 2 * my.slots if there >= 0 else 0, 2):
        if memory[pair + 1] == 0 or memory[pair] == there:
            memory[pair], memory[pair + 1] = there, memory[pair + 1] + 1
            break
    for situation in (cell // my.actions, int(memory[TURNS]) % my.situations):
        for known in range(situation * my.actions, (situation + 1) * my.actions):
            at, future, visits = my.extra + known * (1 + 2 * my.slots), 0.0, memory[my.visits + known]
            for pair in range(at + 1, at + 1 + 2 * my.slots, 2):
                if memory[pair + 1] == 0:
                    break
                future += memory[pair + 1] * memory[my.values + int(memory[pair])]
            if visits:
                memory[my.q + known] = memory[at] + my.discount * future / visits
        be_greedy(my, memory, legal, situation)


# The backups of those who learn only their own actions, and are not greedy.
CLIMBERS = {GRADIENT: _follow_gradient, WOLF: _win_or_learn_fast}
