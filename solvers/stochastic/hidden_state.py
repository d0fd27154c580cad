"""POMDPs, and the best response to an opponent whose type or state is hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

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

MAX_HIDDEN_STATES = 300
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
    table = _moves(
        found.sensor.shape, chances[entry, sight], state[entry], action[entry], sight, moves.targets[entry]
    )
    problem = Hidden(table, len(found.observations), mdp.rewards[0], mdp.legal[0], mdp.start)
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
    actions, states = found.shape[seat], found.state_count
    firsts = np.cumsum([0, *(len(each.start) for each in encounters)])
    parts = [
        (
            each.moves.chances,
            first + each.moves.rows // actions,
            each.moves.rows % actions,
            each.sights,
            first + each.moves.targets,
        )
        for each, first in zip(encounters, firsts, strict=False)
    ]
    shape = (actions, int(firsts[-1]), found.shape[1 - seat] * states)
    problem = Hidden(
        _moves(shape, *map(np.concatenate, zip(*parts, strict=True))),
        shape[2],
        np.concatenate([each.rewards[seat] for each in encounters]) * (1 - probability(discount, "discount")),
        np.tile(found.legal[seat], (shape[1] // states, 1)),
        np.concatenate([weight * each.start for weight, each in zip(weights, encounters, strict=True)]),
    )
    labels = tuple(
        f"opponent {kind}, node {node}"
        for kind, each in enumerate(encounters)
        for node in range(len(each.start))
    )
    solution = _solve(problem, discount, tolerance, max_beliefs, labels, found.actions[seat])
    next_state = solution.successors.reshape(len(solution.actions), 1, -1, states)
    # A node is never entered where its action is illegal; a machine must be legal there all the same.
    play = np.eye(actions)[solution.actions][:, None] * found.legal[seat]
    play = np.where(play.any(axis=2, keepdims=True), play, np.eye(actions)[found.legal[seat].argmax(axis=1)])
    return UncertainResponse(**vars(solution), strategy=Machine(play, next_state, "best response"))


def _moves(
    shape: tuple[int, ...], chances: Floats, state: Ints, action: Ints, sight: Ints, arrival: Ints
) -> Any:
    actions, states, sights = shape
    if states > MAX_HIDDEN_STATES:
        raise GameError(f"there are {states:,} hidden states; the limit is {MAX_HIDDEN_STATES}")
    columns = (action * sights + sight) * states + arrival
    return sparse.csr_array((chances, (state, columns)), shape=(states, actions * sights * states))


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
    controller, bound, count = plan(
        problem, discount, goal, whole_number(max_beliefs, "max_beliefs", most=5000)
    )
    first, (nodes, sights) = len(problem.start), controller.successors.shape
    edges = (np.ones(nodes * sights), (np.repeat(np.arange(nodes), sights), controller.successors.ravel()))
    kept = csgraph.breadth_first_order(
        sparse.csr_array(edges, shape=(nodes, nodes)), first, return_predecessors=False
    )
    numbers = np.zeros(nodes, dtype=np.int64)
    numbers[kept] = np.arange(len(kept))
    value = float(controller.values[first] @ problem.start)
    return PomdpSolution(
        value,
        max(bound, value),
        bool(bound - value <= goal),
        frozen(controller.actions[kept]),
        frozen(numbers[controller.successors[kept]]),
        frozen(controller.values[kept]),
        states,
        actions,
        f"upper and lower bounds on {count} beliefs",
    )
