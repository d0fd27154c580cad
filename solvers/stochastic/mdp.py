"""Optimal values and policies of Markov decision processes."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from arena.core.arguments import one_of, probability, whole_number
from arena.core.arrays import Floats, Ints, frozen
from arena.core.display import as_html
from arena.core.errors import InputError, SolverError
from arena.core.exact import exact
from arena.engine.machine import Machine
from arena.games.reading import GameLike
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic import sweeps
from arena.solvers.stochastic.model import Model, expected, game_of, resolution
from arena.solvers.stochastic.policies import stationary

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("modified-policy-iteration", "value-iteration", "policy-iteration", "linear-program")
TOLERANCE = 1e-8
MAX_ITERATIONS = 100_000
# Sweeps that have not converged by then, as with a discount very near 1, give way to policy iteration.
_PATIENCE = 500
_LARGEST_VALUE = 1e300
FOR_GAMES = "; for two players there are solve_zero_sum, nash_values and others"


@dataclass(frozen=True, repr=False)
class MdpSolution:
    """An optimal policy and its values.

    Attributes:
        values: [state], the expected discounted sum of rewards.
        policy: [state], an action.
        residual: the most that one more Bellman backup would change a value.
    """

    model: Model
    discount: float
    values: Floats
    policy: Ints
    residual: float
    iterations: int
    method: str

    @property
    def game(self) -> StochasticGame:
        return self.model.game

    @property
    def value(self) -> float:
        """The value at the start."""
        return float(self.game.start @ self.values)

    @property
    def error(self) -> float:
        """A bound on the error of any value. Undiscounted, they solve the policy's equations directly."""
        return self.residual / (1 - self.discount) if self.discount < 1 else self.residual

    @cached_property
    def q_values(self) -> Floats:
        """[state, action]; minus infinity for an illegal action."""
        return self.model.q_values(self.values, self.discount)

    @cached_property
    def continuation_values(self) -> Floats:
        """[state, action]: the Q-value without the immediate reward."""
        return self.discount * expected(self.game, self.values).reshape(self.model.rewards.shape)

    @property
    def strategy(self) -> Machine:
        return stationary(np.eye(self.model.rewards.shape[1])[self.policy], "optimal")

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        columns = {"value": self.values, "action": np.array(self.game.actions[0])[self.policy]}
        return pd.DataFrame(columns, index=pd.Index(self.game.states, name="state"))[~self.game.terminal]

    def __repr__(self) -> str:
        return (
            f"<MdpSolution of {self.game.name} at discount {self.discount:g}: {self.value:.6g} at the start, "
            f"by {self.method}, residual {self.residual:.1e}>"
        )

    def _repr_html_(self) -> str:
        return as_html(repr(self)[1:-1], self.table)


def solve_mdp(
    game: GameLike,
    discount: float,
    *,
    method: str | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> MdpSolution:
    """The optimal values and policy of a game for one player.

    Args:
        discount: 1 is allowed if play can always be ended, or brought to moves that pay nothing.
        method: one of `METHODS`. By default the first, finished by policy iteration if it is slow.
        tolerance: the largest error in any value, as far as rounding allows. If every state's best
            reward is below 1 in size, it is relative to the largest.

    >>> round(solve_mdp("grid-world", discount=1).value, 4)
    0.7053
    """
    found = game_of(game, 1, FOR_GAMES)
    return solve_model(Model.of(found, found.rewards[0]), discount, method, tolerance, max_iterations)


def goal_for(largest_reward: float, discount: float, tolerance: float) -> float:
    """The residual that keeps the error of the values within `tolerance`."""
    if not exact(tolerance, "tolerance") > 0:
        raise InputError(f"tolerance is {tolerance}; give a positive number")
    return float(tolerance * min(largest_reward, 1.0) * (1 - discount or 1))


def check_summable(largest_reward: float, horizon: float) -> None:
    if largest_reward * horizon > _LARGEST_VALUE:
        raise InputError(
            f"rewards of size {largest_reward:.3g} could add up to more than {_LARGEST_VALUE:g}, "
            "which floats cannot work with; give them in larger units"
        )


def solve_model(
    model: Model,
    discount: float,
    method: str | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> MdpSolution:
    discount, limit = probability(discount, "discount"), whole_number(max_iterations, "max_iterations")
    largest = max(-model.survey.least, model.survey.greatest)
    check_summable(largest, 1 / (1 - discount or 1))
    goal = goal_for(largest, discount, tolerance)
    name = one_of(method or METHODS[0], "method", METHODS)
    found = _estimate(model, discount, name, goal, limit if method else min(limit, _PATIENCE))
    settled = found.residual <= goal or found.residual <= 4 * resolution(found.values)
    if not settled and method in METHODS[:2] and found.iterations >= limit:
        raise SolverError(
            f"{name} has not converged after {found.iterations:,} sweeps: the residual is "
            f"{found.residual:.2g}; raise max_iterations or tolerance, or use policy-iteration"
        )
    if not settled or discount == 1:
        found = _finish(model, discount, name, found, limit)
        name = name if name == "policy-iteration" else f"{name}, then policy-iteration"
    values, policy, residual, iterations = found
    return MdpSolution(model, discount, frozen(values), frozen(policy), residual, iterations, name)


def _estimate(model: Model, discount: float, method: str, goal: float, limit: int) -> sweeps.Estimate:
    """All of a method but the policy iteration that may follow. Only those that need scipy import it."""
    if method == "policy-iteration":
        return sweeps.Estimate(np.zeros(len(model.rewards)), model.survey.policy, np.inf, 0)
    if method == "linear-program":
        from arena.solvers.stochastic.exact_methods import linear_program

        return sweeps.assess(model, discount, linear_program(model, discount), 0)
    floor = None
    if discount == 1:
        from arena.solvers.stochastic.exact_methods import ending_policy, policy_values

        floor = policy_values(model, ending_policy(model), discount)
    sweep = sweeps.value_iteration if method == "value-iteration" else sweeps.modified_policy_iteration
    return sweep(model, discount, floor, goal, limit)


def _finish(
    model: Model, discount: float, method: str, found: sweeps.Estimate, limit: int
) -> sweeps.Estimate:
    from arena.solvers.stochastic.exact_methods import ending_policy, policy_iteration

    policy = found.policy
    if discount == 1:
        policy = ending_policy(model, None if method == "policy-iteration" else found.values)
    values, policy, more = policy_iteration(model, discount, policy, limit)
    residual = float(np.abs(model.q_values(values, discount).max(axis=1) - values).max())
    return sweeps.Estimate(values, policy, residual, found.iterations + more)
