"""The decision problem of one who plays against a machine whose state they know."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import InputError, SolverError
from arena.core.exact import exact as as_fraction
from arena.engine.automaton import with_noise
from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import own_view
from arena.solvers.repeated.horizon import Horizon, simple_fraction
from arena.solvers.repeated.linear import Sparse, gain_and_bias, plain_number, rationals
from arena.solvers.repeated.seating import Model

EXACT_STATES = 400
EXACT_STATES_IF_ROUNDED = 60
EXACT_TURNS = 1000
MAX_STATE_TURNS = 2_000_000
MAX_ITERATIONS = 2000

# Differences below these shares of the values are ties: in floats, and where only the chances were rounded.
FLOAT_TIE, ROUNDED_TIE = 1e-11, 1e-13
# Values grow without bound as the discount nears 1, but this share of the payoffs is never a tie.
_WIDEST_TIE = 1e-4


@dataclass(frozen=True)
class Problem:
    """Arrays of floats or of `fmpq`.

    Attributes:
        rewards: [state, executed action].
        targets, chances: [state, executed action, branch].
        slips: [intended action, executed action].
        tie: 0 if all is exact.
        scale: the size of the payoffs behind `rewards`, in which they may have cancelled.
    """

    rewards: Array
    targets: Ints
    chances: Array
    slips: Array
    tie: float
    scale: float

    @classmethod
    def against(cls, model: Model, game: Game, seat: int, horizon: Horizon, exact: bool | None) -> Problem:
        """For the player in `seat`. It is exact if asked, or by default if it is small. A hidden `model` is not."""
        count, own, mine, _ = model.targets.shape
        if count * (horizon.turns or 0) > MAX_STATE_TURNS:
            raise InputError(
                f"{count:,} states times {horizon.turns:,} turns is over the limit of {MAX_STATE_TURNS:,}"
            )
        play, payoffs, branches, tie = model.play, game.payoffs[seat], model.chances, FLOAT_TIE
        small = count <= EXACT_STATES and (horizon.turns or 0) <= min(EXACT_TURNS, 20 * EXACT_TURNS // count)
        if exact or (small and exact is None):
            chances, simple = exact_chances(model.play)
            if exact or simple or count <= EXACT_STATES_IF_ROUNDED:
                play, payoffs, branches = (
                    chances,
                    rationals(game.exact[seat]),
                    np.ones(branches.shape, object),
                )
                tie = 0 if simple else ROUNDED_TIE
        own_slips, my_slips = (
            rationals(table) if play.dtype == object else table.astype(np.float64)
            for table in (slips(own, horizon.noise), slips(mine, horizon.noise))
        )
        executed = play @ own_slips
        chances = (executed[:, :, None, None] * branches).swapaxes(1, 2).reshape(count, mine, -1)
        targets = model.targets.swapaxes(1, 2).reshape(chances.shape)
        scale = (executed.astype(np.float64) @ np.abs(own_view(game.payoffs[seat], seat)).T).max()
        return cls(executed @ own_view(payoffs, seat).T, targets, chances, my_slips, tie, float(scale))

    @property
    def rational(self) -> bool:
        return self.rewards.dtype == object

    def number(self, value: Fraction | float) -> Any:
        return rationals(value).item() if self.rational else float(value)

    def plain(self, value: Any) -> Fraction | float:
        return plain_number(value, self.tie == 0)

    def ahead(self, values: Array) -> Array:
        """[state, executed action]: the mean of `values` a turn later."""
        later: Array = (self.chances * values[self.targets]).sum(axis=-1)
        return later

    def worth(self, values: Array, discount: Any) -> Array:
        """[state, intended action]: the reward now, and the discounted `values` a turn later."""
        worth: Array = (self.rewards + self.ahead(values) * discount) @ self.slips.T
        return worth

    def chain(self, intended: Array) -> tuple[Sparse, Array]:
        """The transitions and rewards when actions are intended with chances [state, action]."""
        weights = intended @ self.slips
        chances = weights[:, :, None] * self.chances
        where = np.nonzero(chances)
        steps = Sparse(len(weights), where[0], self.targets[where], chances[where])
        return steps, (weights * self.rewards).sum(axis=1)

    def tolerance(self, values: Array) -> Any:
        return self.tie and (self.number(self.scale) + np.abs(values).max()) * self.number(self.tie)

    def costly(self, regrets: Array, values: Array) -> Array:
        """Which `regrets` are more than the rounding of `values`."""
        beyond: Array = regrets > self.tolerance(values)
        plain = regrets > self.number(_WIDEST_TIE * self.scale)
        if not self.rational and (plain & ~beyond).any():
            raise SolverError(
                "floating point cannot tell a gain from a tie at a discount so near 1; "
                "give exact=True, a lower discount, or 1 for the long-run average"
            )
        return np.asarray(beyond | plain)

    def unrolled(self, turns: int) -> Problem:
        """As endless play: state `turn * states + state` for each turn, and then one that pays nothing for ever."""
        count = len(self.rewards)
        turn, state = np.divmod(np.arange(turns * count + 1), count)
        targets = np.minimum((turn[:, None, None] + 1) * count + self.targets[state], turns * count)
        rewards = self.rewards[state]
        rewards[-1] *= 0
        return replace(self, rewards=rewards, targets=targets, chances=self.chances[state])

    def in_floats(self) -> Problem:
        parts = {name: getattr(self, name).astype(np.float64) for name in ("rewards", "chances", "slips")}
        return replace(self, tie=FLOAT_TIE, **parts)


@dataclass(frozen=True)
class Solution:
    """Arrays start with an axis for the turn, which has length 1 if play is endless.

    Attributes:
        policy: [turn, state], a best action.
        values: [turn, state], the best payoff a turn from there on.
        costly: [turn, state, action], whether playing it once, and at best afterwards, earns less.
        wasteful: the same for playing it again and again. It differs only for the long-run average.
        error: a bound on the error of `values` from stopping the search; 0 in rationals.
    """

    policy: Ints
    values: Array
    costly: Array
    wasteful: Array
    error: float = 0.0


def exact_chances(play: Floats) -> tuple[Array, bool]:
    """Rows of rationals that sum to one, and whether all were simple fractions."""
    distinct, where = np.unique(play, return_inverse=True)
    simple = [simple_fraction(chance) for chance in distinct.tolist()]
    fractions = [
        as_fraction(chance) if f is None else f for f, chance in zip(simple, distinct.tolist(), strict=True)
    ]
    chances = rationals(fractions)[where.reshape(play.shape)]
    chances[np.arange(len(play)), play.argmax(axis=1)] += 1 - chances.sum(axis=1)
    return chances, None not in simple


def solve(problem: Problem, horizon: Horizon) -> Solution:
    """By backward induction or policy iteration. Floats find a policy first, which rationals then settle."""
    if horizon.turns is not None:
        return _backward_induction(problem, problem.number(horizon.discount), horizon.turns)
    policy = problem.rewards.argmax(axis=1)
    if problem.rational or horizon.discount == 1:
        policy = _discounted(problem.in_floats(), min(float(horizon.discount), 1 - 1e-6), policy).policy[0]
    if horizon.discount == 1:
        return _long_run(problem, policy)
    return _discounted(problem, problem.number(horizon.discount), policy)


def evaluate(problem: Problem, intended: Array, discount: Fraction, turns: int | None) -> Array:
    """The payoff a turn from each state, when actions are intended with chances [state, action]."""
    (steps, rewards), factor = problem.chain(intended), problem.number(discount)
    if turns is not None:
        totals, weight = rewards * 0, 0
        for _ in range(turns):
            totals, weight = rewards + (steps @ totals) * factor, 1 + factor * weight
        return np.asarray(totals / weight)
    if discount == 1:
        return gain_and_bias(steps, rewards)[0]
    values: Array = steps.from_identity(factor).solve(rewards) * (1 - factor)
    return values


def pure(problem: Problem, policy: Ints) -> Array:
    return np.eye(len(problem.slips), dtype=problem.rewards.dtype)[policy]


def slips(count: int, noise: Fraction) -> Array:
    """[intended action, executed action], in Fractions."""
    return with_noise(np.eye(count, dtype=object), np.ones((1, count), dtype=bool), noise)  # type: ignore[arg-type]


def _regrets(worth: Array) -> Array:
    regrets: Array = worth.max(axis=1, keepdims=True) - worth
    return regrets


def _backward_induction(problem: Problem, discount: Any, turns: int) -> Solution:
    totals, weight, stages = problem.rewards[:, 0] * 0, 0, []
    for _ in range(turns):
        worth = problem.worth(totals, discount)
        totals, weight = worth.max(axis=1), 1 + discount * weight
        stages.append((worth.argmax(axis=1), totals / weight, _regrets(worth) > problem.tolerance(totals)))
    policy, values, costly = (np.array(part[::-1]) for part in zip(*stages, strict=True))
    return Solution(policy, values, costly, costly)


def _discounted(problem: Problem, discount: Any, policy: Ints) -> Solution:
    states = np.arange(len(policy))
    for iteration in range(MAX_ITERATIONS):
        steps, rewards = problem.chain(pure(problem, policy))
        totals = steps.from_identity(discount).solve(rewards)
        worth = problem.worth(totals, discount)
        regrets, tolerance = _regrets(worth), problem.tolerance(totals)
        slack = 0 if problem.rational else tolerance / 10
        if (regrets[states, policy] <= slack).all():
            costly, error = problem.costly(regrets, totals)[None], np.abs(worth.max(axis=1) - totals).max()
            return Solution(policy[None], totals[None] * (1 - discount), costly, costly, float(error))
        if not problem.rational and iteration % 2 == 0:
            worth = _looking_ahead(problem, totals, discount, min(2 ** (iteration + 1), len(states)))
        settled = (regrets[states, policy] <= slack) & (_regrets(worth)[states, policy] <= slack)
        policy = np.where(settled, policy, worth.argmax(axis=1))
    raise SolverError(f"policy iteration did not settle in {MAX_ITERATIONS:,} iterations; give exact=True")


def _looking_ahead(problem: Problem, totals: Floats, discount: float, turns: int) -> Floats:
    """`worth` after more turns of best play, which carries news along a long chain of states in few iterations."""
    # With states on the last axis, each step is a few long loops.
    rewards, targets, chances = (
        problem.rewards.T.copy(),
        problem.targets.T.copy(),
        problem.chances.T.copy() * discount,
    )
    for _ in range(turns):
        worth = problem.slips @ (rewards + np.einsum("bas,bas->as", chances, totals.take(targets)))
        totals = worth.max(axis=0)
    ahead: Floats = worth.T
    return ahead


def _long_run(problem: Problem, policy: Ints) -> Solution:
    """Howard's policy iteration for chains with several closed classes: first the gain, then the bias."""
    states = np.arange(len(policy))
    for _ in range(MAX_ITERATIONS):
        gain, bias = gain_and_bias(*problem.chain(pure(problem, policy)))
        losses = _regrets(problem.ahead(gain) @ problem.slips.T)
        keeps_gain = losses <= (0 if problem.rational else problem.tolerance(gain))
        if not keeps_gain[states, policy].all():
            policy = np.where(keeps_gain[states, policy], policy, losses.argmin(axis=1))
            continue
        worth = problem.worth(bias, 1)
        worth = np.where(keeps_gain, worth, worth.min() - 1 - np.abs(worth).max())
        regrets, tolerance = _regrets(worth), problem.tolerance(bias)
        settled = regrets[states, policy] <= (0 if problem.rational else tolerance / 10)
        if settled.all():
            if not problem.rational and tolerance > _WIDEST_TIE * problem.scale:
                break
            costly, error = losses > problem.tolerance(gain), np.abs(worth.max(axis=1) - gain - bias).max()
            wasteful = costly | (
                keeps_gain & (regrets > problem.tolerance(gain if problem.rational else bias))
            )
            return Solution(policy[None], gain[None], costly[None], wasteful[None], float(error))
        policy = np.where(settled, policy, worth.argmax(axis=1))
    raise SolverError("floating point cannot settle the long-run average here; give exact=True or a discount")
