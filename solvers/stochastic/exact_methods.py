"""Policy iteration and the linear program: the methods that solve equations instead of sweeping."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse import csgraph

from arena.core.arrays import Bools, Floats, Ints
from arena.core.errors import SolverError
from arena.solvers.sparse_systems import solve_sparse
from arena.solvers.stochastic.model import Model, resolution

# In a policy: stay for ever among moves that pay nothing, or be in a terminal state.
REST = -1


def discounted_sums(chain: Any, rewards: Floats, discount: float) -> Floats:
    """The solution of `values = rewards + discount * chain @ values`."""
    return solve_sparse(sparse.eye_array(len(rewards), format="csr") - discount * chain, rewards)


def policy_values(model: Model, policy: Ints, discount: float) -> Floats:
    moving = np.flatnonzero(policy != REST)
    rows = moving * model.rewards.shape[1] + policy[moving]
    values = np.zeros(len(policy))
    if moving.size:
        values[moving] = discounted_sums(model.matrix[rows][:, moving], model.rewards.ravel()[rows], discount)
    return values


def policy_iteration(model: Model, discount: float, policy: Ints, limit: int) -> tuple[Floats, Ints, int]:
    """The values, the policy and the number of rounds. Undiscounted, the first policy must end play."""
    states = np.arange(len(policy))
    for rounds in range(1, limit + 1):
        values = policy_values(model, policy, discount)
        q = model.q_values(values, discount)
        # Switching on a tie could close a loop that never ends.
        held = np.where(policy == REST, 0, q[states, policy])
        better = q.max(axis=1) > held + resolution(values) * 8 * 2 ** (rounds // 100)
        if not better.any():
            idle = idle_moves(model).argmax(axis=1) if discount == 1 else policy
            return values, np.where(policy == REST, idle, policy), rounds
        policy = np.where(better, q.argmax(axis=1), policy)
        if discount == 1:
            chosen = np.arange(q.shape[1]) == policy[:, None]
            _way_out(model, policy == REST, np.where(chosen, 0, np.inf), "can collect rewards for ever")
    raise SolverError(f"policy iteration did not settle in {limit:,} rounds; raise max_iterations")


def idle_moves(model: Model) -> Bools:
    """[state, action]: the moves that pay nothing, and after which play can go on paying nothing."""
    idle = model.rewards == 0
    while True:
        leaving = (model.matrix @ ~idle.any(axis=1)).reshape(idle.shape) > 0
        if not (idle & leaving).any():
            return np.asarray(idle)
        idle &= ~leaving


def ending_policy(model: Model, values: Floats | None = None) -> Ints:
    """A policy that is sure to end play or come to rest, and is otherwise as greedy for `values` as can be."""
    resting, regrets = (
        np.asarray(idle_moves(model).any(axis=1)),
        np.where(np.isfinite(model.rewards), 0, np.inf),
    )
    if values is not None:
        q = model.q_values(values, 1.0)
        scale = np.abs(values).max() or 1.0
        resting &= (values <= 1e-9 * scale) | model.terminal
        regrets = (q.max(axis=1, keepdims=True) - q) * (1e9 / scale)
    return _way_out(model, resting, regrets, "never ends, and never stops paying or costing")


def _way_out(model: Model, exits: Bools, costs: Floats, trouble: str) -> Ints:
    """For each state, the first move of a cheap and likely path to an exit. A move of infinite cost is barred."""
    states, actions = costs.shape
    rows, moves = np.flatnonzero(np.isfinite(costs)), model.matrix.tocoo()
    # Backwards, from a state to the moves that may lead there, and from a move to the state where it is made.
    tails = np.concatenate([moves.col, states + rows])
    heads = np.concatenate([states + moves.row, rows // actions])
    lengths = np.concatenate([1 / np.maximum(moves.data, 1e-6), 1 + costs.ravel()[rows]])
    graph = sparse.csr_array((lengths, (tails, heads)), shape=(states + costs.size,) * 2)
    sources = np.flatnonzero(exits)
    via = np.full(states, -1)
    if sources.size:
        via = csgraph.dijkstra(graph, indices=sources, min_only=True, return_predecessors=True)[1][:states]
    if (stuck := np.flatnonzero((via < 0) & ~exits)).size:
        raise SolverError(
            f"from state {model.game.states[stuck[0]]} play {trouble}, so it has no undiscounted value; "
            "give a discount below 1"
        )
    return np.where(exits, REST, (via - states) % actions).astype(np.int64)


def linear_program(model: Model, discount: float) -> Floats:
    """The least values that no action can improve on."""
    states, actions = model.rewards.shape
    rows = np.flatnonzero(np.isfinite(model.rewards))
    rewards = model.rewards.ravel()[rows]
    scale = np.abs(rewards).max() or 1.0
    here = sparse.eye_array(states, format="csr")[rows // actions]
    floor = np.where(idle_moves(model).any(axis=1), 0, -np.inf)
    result = linprog(  # type: ignore[call-overload]
        np.ones(states),
        A_ub=discount * model.matrix[rows] - here,
        b_ub=-rewards / scale,
        bounds=np.stack([floor, np.full(states, np.inf)], axis=1),
    )
    if result.x is None:
        raise SolverError(f"the linear program has no solution ({result.message}); is the discount below 1?")
    return np.asarray(result.x * scale)
