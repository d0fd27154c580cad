"""Bounds on what can be earned against a machine whose state is hidden, from the planner for POMDPs.

Its controller is a reply, whatever the horizon. And a machine that moves by lottery among its beliefs,
in plain sight, gives away more than the hidden one does (Lovejoy 1991), so no reply earns more than
the best one to that.
"""

import numpy as np

from arena.core.arrays import Floats
from arena.engine.base import Strategy
from arena.engine.machine import Machine
from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import own_view
from arena.solvers.repeated.decisions import Problem, slips, solve
from arena.solvers.repeated.expected import exact_payoff_matrix
from arena.solvers.repeated.handling import minimise, policy_machine
from arena.solvers.repeated.horizon import Horizon
from arena.solvers.repeated.seating import Model
from arena.solvers.stochastic.beliefs import MAX_HIDDEN_STATES, Hidden, Plan, plan

# The planner needs a discount. It only picks the beliefs: both bounds are worked out for the true horizon.
_MOST_PATIENT = 0.99
_TOLERANCE = 1e-10
# The planner's time grows with beliefs times the square of the states.
_MOST_BELIEFS, _MOST_WORK = 200, 200_000


def bounded_reply(
    game: Game, opponent: Strategy, model: Model, seat: int, horizon: Horizon
) -> tuple[Machine, float, float]:
    """The best of a few machines, what it earns a turn, and what none can beat."""
    candidates = [Machine([action], [[[0]]]) for action in np.eye(game.shape[seat])]
    told = model
    if model.state_count <= MAX_HIDDEN_STATES:
        found = _plan(model, own_view(game.payoffs[seat], seat), horizon)
        play = np.eye(game.shape[seat])[found.controller.actions]
        candidates.append(minimise(Machine(play, found.controller.successors.reshape(*play.shape, -1))))
        told = _revealing(model, found)
    best = solve(Problem.against(told, game, seat, horizon, exact=False), horizon)
    candidates.append(policy_machine(told, best.policy, "reply"))
    rosters = ([opponent], candidates) if seat else (candidates, [opponent])
    earned = exact_payoff_matrix(game, *rosters, **vars(horizon))[seat].ravel()
    upper = told.start @ best.values[0] + best.error
    simplest = np.argmax(earned >= earned.max() - 1e-13 * np.abs(game.payoffs[seat]).max())
    return candidates[simplest], float(earned[simplest]), float(max(upper, earned.max()))


def _plan(model: Model, payoffs: Floats, horizon: Horizon) -> Plan:
    """A sight is both executed moves, the responder's first."""
    mine, own = payoffs.shape
    executed, slipped = model.executed(float(horizon.noise)), slips(mine, horizon.noise).astype(np.float64)
    chances = np.einsum("am,so,somb->samob", slipped, executed, model.chances)
    state, action, made, answer, branch = where = np.nonzero(chances)
    entries = chances[where], state, action, made * own + answer, model.targets[state, answer, made, branch]
    rewards = executed @ payoffs.T @ slipped.T / (np.abs(payoffs).max() or 1)
    problem = Hidden.of(entries, mine * own, rewards, np.ones(rewards.shape, dtype=bool), model.start)
    discount = min(float(horizon.discount), _MOST_PATIENT, 1 - 1 / (horizon.turns or np.inf))
    room = min(_MOST_BELIEFS, max(_MOST_WORK // model.state_count**2, 8))
    return plan(problem, discount, _TOLERANCE / (1 - discount), room)


def _revealing(model: Model, found: Plan) -> Model:
    count, (_, own, mine, _) = len(found.beliefs), model.targets.shape
    chances = found.lotteries.toarray().reshape(count, mine, own, count).swapaxes(1, 2)
    targets = np.argsort(-chances, kind="stable")[..., : (chances > 0).sum(axis=-1).max()]
    start = np.eye(1, count, model.state_count)[0]
    return Model(start, found.beliefs @ model.play, targets, np.take_along_axis(chances, targets, axis=-1))
