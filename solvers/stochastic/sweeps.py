"""Value iteration and modified policy iteration. Each stops once the residual is within `goal`, or at `limit`."""

import sys
from typing import NamedTuple

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.solvers.stochastic.chain import Chain
from arena.solvers.stochastic.in_place import sweep_in_place
from arena.solvers.stochastic.mixing import sweep_while_mixing
from arena.solvers.stochastic.model import Model, resolution


class Estimate(NamedTuple):
    """Values, a policy that is greedy for them, and the most that one more backup would change one."""

    values: Floats
    policy: Ints
    residual: float
    iterations: int


def assess(model: Model, discount: float, values: Floats, iterations: int) -> Estimate:
    _, policy, residual = model.backup(values, discount)
    return Estimate(values, policy, residual, iterations)


def value_iteration(model: Model, discount: float, floor: Floats | None, goal: float, limit: int) -> Estimate:
    """From zero, as in the textbooks, unless there is a `floor`."""
    values = np.zeros(len(model.rewards)) if floor is None else floor
    for sweep in range(1, limit + 1):
        values, _, change = model.backup(values, discount)
        if change <= max(goal, resolution(values)):
            return assess(model, discount, values, sweep)
    return assess(model, discount, values, limit)


def modified_policy_iteration(
    model: Model, discount: float, floor: Floats | None, goal: float, limit: int
) -> Estimate:
    """Rounds of an improving sweep and some cheaper ones that keep its policy.

    Undiscounted, `floor` must give values that are sure to be too low.
    """
    chain, room, doubts = _workspace(model)
    rounds, lowest = 0, model.survey.least / (1 - discount or 1)
    if floor is None and not model.terminal.any():
        values, policy = np.empty(len(model.rewards)), model.survey.policy.copy()
        low, high, rounds, settled = sweep_while_mixing(
            model.arrays, discount, goal, limit, chain, policy, values, room, doubts
        )
        if settled:
            rest = (low + high) / 2 / (1 - discount)
            return Estimate(
                values + rest, policy, (high - low) / 2 + abs(rest) * sys.float_info.epsilon, rounds
            )
        floor = np.maximum(values + low / (1 - discount), lowest)
    values = np.where(model.terminal, 0.0, lowest) if floor is None else floor
    rounds += sweep_in_place(model.arrays, discount, goal, limit - rounds, chain, values)
    return assess(model, discount, values, rounds)


def _workspace(model: Model) -> tuple[Chain, Floats, Array]:
    """An empty chain, and room for `sweep_while_mixing`. One block takes the fewest page faults."""
    states, moves, entries = len(model.rewards), model.rewards.size, model.survey.entries
    wide = entries + 3 * states + moves
    block = np.empty(wide + (entries + moves + 1) // 2)
    weights, paid, room = block[:entries], block[entries : entries + states], block[entries + states : wide]
    narrow = block[wide:].view(np.uint32)
    return (model.survey.spans.copy(), narrow[:entries], weights, paid), room, narrow[entries:]
