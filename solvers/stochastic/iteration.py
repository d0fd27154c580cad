"""Value iteration for two players, with any of the backups."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from arena.core.arguments import probability, whole_number
from arena.core.arrays import Floats
from arena.core.errors import InputError, SolverError
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic.backups import solve_stages, solver_for
from arena.solvers.stochastic.concepts import FOE
from arena.solvers.stochastic.mdp import check_summable, goal_for, solve_model
from arena.solvers.stochastic.model import Model, expected, mixed_moves, resolution

LONGEST_CYCLE = 100
# Zero-sum sweeps that have not converged by then, as with a discount near 1, are helped every few sweeps,
# and ever more rarely while the residual falls just as it would unhelped.
_PATIENCE, _HELP_EVERY = 300, 4


@dataclass(frozen=True)
class Iterate:
    """Values [player, state], and the play [state, a1, a2] that one more backup of them chooses.

    Attributes:
        horizon: the most discounted turns that play can be expected to last.
    """

    discount: float
    values: Floats
    joint: Floats
    residual: float
    iterations: int
    horizon: float


class CycleError(SolverError):
    """Value iteration has come back to where it was, so it will never converge.

    Attributes:
        period: the number of sweeps in the cycle.
        values: [sweep, player, state].
        joint: [sweep, state, a1, a2], the chance of each outcome. Play that runs through these
            backwards is a cyclic equilibrium (Zinkevich, Greenwald and Littman 2005).
    """

    def __init__(self, message: str, values: Floats | None = None, joint: Floats | None = None) -> None:
        super().__init__(message)
        self.values, self.joint, self.period = values, joint, 0 if values is None else len(values)


def q_values(game: StochasticGame, rewards: Floats, values: Floats, discount: float) -> Floats:
    """[player, state, a1, a2], for as many players as `rewards` has."""
    return rewards + discount * np.stack([expected(game, own) for own in values[: len(rewards)]])


def iterate(
    game: StochasticGame,
    concept: int,
    rewards: Floats,
    discount: float,
    tolerance: float,
    max_iterations: int,
) -> Iterate:
    """Back up every state until nothing changes. For `FOE`, `rewards` holds only the first player's."""
    discount = probability(discount, "discount", below_one=concept != FOE)
    limit = whole_number(max_iterations, "max_iterations")
    horizon = 1 / (1 - discount) if discount < 1 else _longest_play(game)
    largest = float(np.abs(rewards[:, game.playable]).max())
    check_summable(largest, horizon)
    goal = goal_for(largest, 0, tolerance) / horizon

    def backup(values: Floats) -> tuple[Floats, Floats]:
        q = np.ascontiguousarray(q_values(game, rewards, values, discount).swapaxes(0, 1))
        joint = np.empty((game.state_count, *game.shape))
        after = solve_stages(concept, solver_for(concept), q, game.legal[0], game.legal[1], 0, joint)
        if (failed := np.flatnonzero(np.isnan(after[0]))).size:
            raise SolverError(
                f"the stage game of state {game.states[failed[0]]} could not be solved accurately"
            )
        return after, joint

    values, recent = np.zeros((2, game.state_count)), deque[Floats](maxlen=LONGEST_CYCLE)
    next_help, wait, unhelped = _PATIENCE, _HELP_EVERY, 0.0
    for sweep in range(1, limit + 1):
        after, joint = backup(values)
        change = after - values
        # A stage solver's own rounding is some tens of times that of one sum.
        rounding = 16 * resolution(after) + resolution(rewards[:, joint > 0])
        residual, enough = float(np.abs(change).max()), max(goal, rounding)
        if residual <= enough:
            return Iterate(discount, values, joint, residual, sweep, horizon)
        if discount < 1 and not game.terminal.any() and np.ptp(change, axis=1).max() <= enough / 2:
            after += discount / (1 - discount) * change.mean(axis=1, keepdims=True)
        elif concept == FOE and sweep >= next_help:
            secured = _secured(game, rewards[0], joint.sum(axis=2), discount)
            wait = 2 * wait if math.isclose(residual, unhelped, rel_tol=1e-4) else _HELP_EVERY
            # From the first help on the values are too low, so a poor policy need not undo progress.
            secured = secured if sweep == _PATIENCE else np.maximum(secured, after[0])
            after, next_help, unhelped = np.outer([1, -1], secured), sweep + wait, residual * discount**wait
        if concept != FOE:
            recent.append(values)
            for period in range(2, len(recent) + 1 if sweep % 50 == 0 else 0):
                if np.abs(after - recent[-period]).max() <= min(enough, 1e-6 * residual):
                    cycle = list(recent)[-period:]
                    raise CycleError(
                        f"value iteration on {game.name} does not converge: it is in a cycle of {period} sweeps, "
                        f"in which values change by {residual:.3g}; the error's .values and .joint hold the cycle",
                        np.array(cycle),
                        np.array([backup(each)[1] for each in cycle]),
                    )
        values = after
    raise SolverError(
        f"value iteration on {game.name} has not converged after {limit:,} sweeps: the residual is "
        f"{residual:.2g}; raise max_iterations or tolerance"
    )


def _secured(game: StochasticGame, rewards: Floats, policy: Floats, discount: float) -> Floats:
    """What the first player's policy is sure of. Sweeps can go on from there (Hoffman and Karp 1966)."""
    states, rows, columns = rewards.shape
    replies = np.arange(states * columns).reshape(states, 1, columns)
    weights = mixed_moves(np.repeat(policy, columns), np.repeat(replies, rows, axis=1))
    attack = StochasticGame.from_mdp(
        weights @ game.transition_matrix,
        -np.einsum("sa,sab->sb", policy, rewards),
        start=game.start,
        terminal=game.terminal,
        legal=game.legal[1],
    )
    return -solve_model(Model.of(attack, attack.rewards[0]), discount, tolerance=1e-16).values


def _longest_play(game: StochasticGame) -> float:
    """The expected number of turns if both players drag play out. A state that only repeats, unpaid, is an end."""
    moves = game.transitions
    leaving = moves.totals((moves.targets != moves.rows // game.joint_count).astype(float)) > 0
    eventful = leaving | (game.rewards.any(axis=0) & game.playable).ravel()
    going_on = eventful.reshape(game.state_count, -1).any(axis=1).repeat(game.joint_count)
    try:
        return float(solve_model(Model.of(game, going_on.astype(float)), 1).values.max(initial=1))
    except SolverError:
        raise InputError(
            f"discount is 1, but the players of {game.name} can keep play going for ever; give a discount below 1"
        ) from None
