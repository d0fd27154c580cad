"""Value iteration for two players, with any of the backups."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from arena.core.arguments import probability, whole_number
from arena.core.arrays import Floats
from arena.core.errors import SolverError
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic.backups import solve_stages, solver_for
from arena.solvers.stochastic.concepts import FOE
from arena.solvers.stochastic.mdp import goal_for
from arena.solvers.stochastic.model import expected
from arena.solvers.stochastic.sweeps import resolution

LONGEST_CYCLE = 100


@dataclass(frozen=True)
class Iterate:
    """Values [player, state], and the play [state, a1, a2] that one more backup of them chooses."""

    discount: float
    values: Floats
    joint: Floats
    residual: float
    iterations: int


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
    discount = probability(discount, "discount", below_one=True)
    limit = whole_number(max_iterations, "max_iterations")
    goal = goal_for(np.abs(rewards).max(), discount, tolerance)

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
    for sweep in range(1, limit + 1):
        after, joint = backup(values)
        change = after - values
        # A stage solver's own rounding is some tens of times that of one sum.
        residual, enough = float(np.abs(change).max()), max(goal, 16 * resolution(after))
        if residual <= enough:
            return Iterate(discount, values, joint, residual, sweep)
        if not game.terminal.any() and np.ptp(change, axis=1).max() <= enough / 2:
            after += discount / (1 - discount) * change.mean(axis=1, keepdims=True)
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
