"""POMDPs, and the best response to an opponent whose type or state is hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arguments import probability, start_distribution, whole_number
from arena.core.arrays import Floats, Ints, frozen
from arena.core.errors import GameError, InputError
from arena.engine.machine import Machine
from arena.games.pomdp import POMDP
from arena.games.reading import GameLike, get_game
from arena.solvers.stochastic.beliefs import Hidden, plan
from arena.solvers.stochastic.encounter import Encounter
from arena.solvers.stochastic.mdp import goal_for
from arena.solvers.stochastic.model import game_of

MAX_BELIEFS = 400


@dataclass(frozen=True, repr=False)
class PomdpSolution:
    """A controller, which starts at node 0, with its exact value and a bound on any other's.

    Attributes:
        value: the discounted sum that it earns from the start.
        bound: no policy earns more.
        complete: whether those are within the tolerance, so that the controller is optimal.
        actions: [node].
        successors: [node, observation], the next node.
        vectors: [node, state], what it earns from there: the alpha vectors.
    """

    value: float
    bound: float
    complete: bool
    actions: Ints
    successors: Ints
    vectors: Floats
    state_labels: tuple[str, ...]
    action_labels: tuple[str, ...]
    method: str

    def value_at(self, belief: Any) -> float:
        """What the controller earns from its best node for `belief`. Far from the start, better may exist."""
        return float((self.vectors @ start_distribution(belief, self.vectors.shape[1])).max())

    def action_at(self, belief: Any) -> str:
        node = (self.vectors @ start_distribution(belief, self.vectors.shape[1])).argmax()
        return self.action_labels[int(self.actions[node])]

    def __repr__(self) -> str:
        verdict = "optimal" if self.complete else f"NOT shown optimal: the best is at most {self.bound:.6g}"
        return f"<{type(self).__name__}: {self.value:.6g} with {len(self.actions)} nodes, {verdict}; by {self.method}>"


@dataclass(frozen=True, repr=False)
class UncertainResponse(PomdpSolution):
    """With the controller as a machine. As for `best_response`, the values are per turn."""

    strategy: Machine


def solve_pomdp(
    game: POMDP | str, discount: float, *, tolerance: float = 1e-6, max_beliefs: int = MAX_BELIEFS
) -> PomdpSolution:
    """A controller for a POMDP. See `.complete`: the search stops at `max_beliefs`.

    >>> round(solve_pomdp("tiger", discount=0.95).value, 4)
    19.3714
    """
    found = get_game(game)
    if not isinstance(found, POMDP):
        raise GameError(f"this needs a POMDP, not {found!r:.80}")
    mdp, moves = found.mdp, found.mdp.transitions
    state, action = np.divmod(moves.rows, mdp.shape[0])
    chances = moves.chances[:, None] * found.sensor[action, moves.targets]
    entry, sight = np.nonzero(chances)
    entries = chances[entry, sight], state[entry], action[entry], sight, moves.targets[entry]
    problem = Hidden.of(entries, len(found.observations), mdp.rewards[0], mdp.legal[0], mdp.start)
    return _solve(problem, discount, tolerance, max_beliefs, mdp.states, mdp.actions[0])


def best_response_to_unknown(
    game: GameLike,
    opponents: Sequence[Any] | Any,
    discount: float,
    *,
    prior: Any = None,
    seat: int = 0,
    tolerance: float = 1e-6,
    max_beliefs: int = MAX_BELIEFS,
) -> UncertainResponse:
    """The best response to one of several machines, drawn by `prior`, or to one whose state is hidden.

    It weighs what a probe would reveal against what it would cost. The prior is even by default.
    """
    found, seat = game_of(game, 2), whole_number(seat, "seat", least=0, most=1)
    if found.start.max() < 1:
        raise GameError(f"{found.name} starts in a random state; this needs a game with one start")
    listed = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
    if not listed:
        raise InputError("opponents is empty; give at least one machine")
    encounters = [Encounter.of(found, seat, opponent) for opponent in listed]
    weights = (
        np.full(len(listed), 1 / len(listed)) if prior is None else start_distribution(prior, len(listed))
    )
    problem = _one_of(encounters, weights, 1 - probability(discount, "discount"))
    labels = tuple(
        f"opponent {kind}, node {node}"
        for kind, each in enumerate(encounters)
        for node in range(len(each.start))
    )
    solution = _solve(problem, discount, tolerance, max_beliefs, labels, found.actions[seat])
    legal, actions = found.legal[seat], np.eye(found.shape[seat])
    next_state = solution.successors.reshape(len(solution.actions), 1, -1, found.state_count)
    # A node is never entered where its action is illegal; a machine must be legal there all the same.
    play = actions[solution.actions][:, None] * legal
    play = np.where(play.any(axis=2, keepdims=True), play, actions[legal.argmax(axis=1)])
    return UncertainResponse(**vars(solution), strategy=Machine(play, next_state, "best response"))


def _one_of(encounters: Sequence[Encounter], weights: Floats, unit: float) -> Hidden:
    """The encounters end to end, with rewards multiplied by `unit`."""
    game, seat = encounters[0].game, encounters[0].seat
    parts, first = [], 0
    for each in encounters:
        node, action = np.divmod(each.moves.rows, game.shape[seat])
        parts.append((each.moves.chances, first + node, action, each.sights, first + each.moves.targets))
        first += len(each.start)
    return Hidden.of(
        [np.concatenate(column) for column in zip(*parts, strict=True)],
        game.shape[1 - seat] * game.state_count,
        np.concatenate([each.rewards[seat] for each in encounters]) * unit,
        np.tile(game.legal[seat], (first // game.state_count, 1)),
        np.concatenate([weight * each.start for weight, each in zip(weights, encounters, strict=True)]),
    )


def _solve(
    problem: Hidden,
    discount: float,
    tolerance: float,
    max_beliefs: int,
    states: tuple[str, ...],
    actions: tuple[str, ...],
) -> PomdpSolution:
    discount = probability(discount, "discount", below_one=True)
    goal = goal_for(np.abs(problem.rewards).max() / (1 - discount), 0, tolerance)
    found = plan(problem, discount, goal, whole_number(max_beliefs, "max_beliefs", most=5000))
    controller = found.controller
    return PomdpSolution(
        found.value,
        found.bound,
        bool(found.bound - found.value <= goal),
        frozen(controller.actions),
        frozen(controller.successors),
        frozen(controller.values),
        states,
        actions,
        f"upper and lower bounds on {len(found.beliefs)} beliefs",
    )
