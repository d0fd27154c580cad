"""Planning over beliefs, between two bounds that meet.

A finite set of beliefs holds the start and every certainty. Values are convex, so writing any other
belief as a mixture of those gives an MDP whose values are too high (Hauskrecht 2000). A controller
with a state for each belief is evaluated exactly, and its values are too low. Beliefs are added
where the optimistic policy goes and the bounds are far apart (Smith and Simmons 2004).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from arena.core.arrays import Array, Bools, Floats, Ints
from arena.core.errors import GameError
from arena.games.stochastic import StochasticGame
from arena.solvers.repeated.partition import reachable
from arena.solvers.stochastic.exact_methods import discounted_sums
from arena.solvers.stochastic.mdp import MdpSolution, solve_mdp

MAX_HIDDEN_STATES = 300
_SAME = 1 - 1e-12
_EXPANSIONS, _IMPROVEMENTS = 100, 8


@dataclass(frozen=True)
class Hidden:
    """A problem with hidden states. Those that one belief holds possible have the same legal actions.

    Attributes:
        moves: sparse chances [state, (action * sights + sight) * states + next state].
        rewards, legal: [state, action].
    """

    moves: Any
    sights: int
    rewards: Floats
    legal: Bools
    start: Floats

    @classmethod
    def of(
        cls, entries: Sequence[Array], sights: int, rewards: Floats, legal: Bools, start: Floats
    ) -> Hidden:
        """`entries` are the chance, state, action, sight and next state of each move."""
        (chances, state, action, sight, arrival), (states, actions) = entries, rewards.shape
        if states > MAX_HIDDEN_STATES:
            raise GameError(f"there are {states:,} hidden states; the limit is {MAX_HIDDEN_STATES}")
        columns = (action * sights + sight) * states + arrival
        moves = sparse.csr_array((chances, (state, columns)), shape=(states, actions * sights * states))
        return cls(moves, sights, rewards, legal, start)


@dataclass(frozen=True)
class Controller:
    """A node takes `actions[node]`, moves to `successors[node, sight]`, and earns `values[node, state]`."""

    actions: Ints
    successors: Ints
    values: Floats

    def starting_at(self, first: int) -> Controller:
        """The nodes that `first` can lead to, numbered from it."""
        kept = reachable(np.eye(1, len(self.actions), first)[0], self.successors, self.successors >= 0)
        numbers = np.zeros(len(self.actions), dtype=np.int64)
        numbers[kept] = np.arange(len(kept))
        return Controller(self.actions[kept], numbers[self.successors[kept]], self.values[kept])


@dataclass(frozen=True)
class Plan:
    """The best `controller` found, what it earns from the start, and a `bound` on what any could.

    Attributes:
        beliefs: the certainties, then the start, then those that were added.
        lotteries: sparse [belief * sights + sight, belief], with the belief after that sight as their mean.
            They are given where a sight tells as much whichever action brings it about.
    """

    controller: Controller
    value: float
    bound: float
    beliefs: Floats
    lotteries: Any


def plan(problem: Hidden, discount: float, tolerance: float, max_beliefs: int) -> Plan:
    """Add beliefs until the bounds are within `tolerance`, or there are `max_beliefs` beside the certainties."""
    states = len(problem.start)
    beliefs, ceilings = np.vstack([np.eye(states), problem.start]), np.zeros(states + 1)
    best, value, bound = None, -np.inf, np.inf
    for _ in range(_EXPANSIONS):
        graph = _Graph(problem, beliefs, ceilings, discount)
        optimum, controller = graph.optimum, graph.controller()
        bound = min(bound, optimum.value + optimum.error)
        if (earned := float(controller.values[states] @ problem.start)) >= value:
            best, value = controller, earned
        room = min(max(8, len(beliefs) // 4), max_beliefs + states - len(beliefs))
        if bound - value <= tolerance or room <= 0:
            break
        new, guesses = graph.promising(controller, room)
        if not len(new) and np.abs(optimum.values - ceilings).max() <= tolerance:
            break
        beliefs, ceilings = np.vstack([beliefs, new]), np.append(optimum.values, guesses)
    assert best is not None
    return Plan(best.starting_at(states), value, max(bound, value), graph.beliefs, graph.lotteries())


class _Graph:
    """The beliefs, and their children: the belief after each action and sight that has a chance."""

    def __init__(self, problem: Hidden, beliefs: Floats, ceilings: Floats, discount: float) -> None:
        self._problem, self.beliefs, self._discount = problem, beliefs, discount
        self._states, self._actions = problem.rewards.shape
        reached = (sparse.csr_array(beliefs) @ problem.moves).tocoo()
        keys = reached.row.astype(np.int64) * self._actions * problem.sights + reached.col // self._states
        kinds, child = np.unique(keys[reached.data > 0], return_inverse=True)
        weights = np.zeros((len(kinds), self._states))
        weights[child, reached.col[reached.data > 0] % self._states] = reached.data[reached.data > 0]
        self._rows, self._sights = np.divmod(kinds, problem.sights)
        self._chances = weights.sum(axis=1)
        self._children = weights / self._chances[:, None]
        self._legal = problem.legal[beliefs.argmax(axis=1)]
        self._nearest, self._shares = self._interpolate(ceilings)
        self.optimum = self._solve_optimistically()

    def _interpolate(self, ceilings: Floats) -> tuple[Ints, Floats]:
        """For each child, the belief that lowers its bound most, and the largest share of it that the child holds."""
        shares, by_state = np.empty((len(self.beliefs), len(self._children))), self._children.T.copy()
        for index, belief in enumerate(self.beliefs):
            held = belief > 1e-300
            shares[index] = (by_state[held] / belief[held, None]).min(axis=0)
        savings = np.maximum(self.beliefs @ ceilings[: self._states] - ceilings, 0) + 1e-300
        nearest = np.where(shares >= _SAME, np.inf, shares * savings[:, None]).argmax(axis=0)
        return nearest, np.minimum(shares[nearest, np.arange(len(nearest))], 1)

    def _solve_optimistically(self) -> MdpSolution:
        count, children = len(self.beliefs), np.arange(len(self._children))
        rest = np.maximum(self._children - self._shares[:, None] * self.beliefs[self._nearest], 0)
        mixtures: Any = sparse.csr_array(rest)
        mixtures.resize((len(rest), count))
        self._mixtures = mixtures + sparse.csr_array(
            (self._shares, (children, self._nearest)), shape=mixtures.shape
        )
        self._outcomes = sparse.csr_array(
            (self._chances, (self._rows, children)), shape=(self._legal.size, len(children))
        )
        rewards = self.beliefs @ self._problem.rewards
        game = StochasticGame.from_mdp(
            self._outcomes @ self._mixtures, rewards, legal=self._legal, start=self._states
        )
        return solve_mdp(game, self._discount, tolerance=1e-10)

    def controller(self) -> Controller:
        """The optimistic policy as a controller, then improved at the beliefs for as long as that helps."""
        best = current = self._evaluated(self.optimum.policy, self._nearest)
        for _ in range(_IMPROVEMENTS):
            worth = self._children @ current.values.T
            # A node may be entered only where its action is legal.
            worth[~self._problem.legal[self._children.argmax(axis=1)][:, current.actions]] = -np.inf
            future = (self._outcomes @ worth.max(axis=1)).reshape(self._legal.shape)
            q = np.where(self._legal, self.beliefs @ self._problem.rewards + self._discount * future, -np.inf)
            gains = q.max(axis=1) - (self.beliefs * current.values).sum(axis=1)
            if gains.max() <= 1e-10 * np.abs(worth[worth > -np.inf]).max():
                break
            current = self._evaluated(q.argmax(axis=1), worth.argmax(axis=1))
            best = max(best, current, key=lambda each: float(each.values[self._states] @ self._problem.start))
        return best

    def _evaluated(self, actions: Ints, next_nodes: Ints) -> Controller:
        problem, count, states = self._problem, len(actions), self._states
        successors = np.tile(self._fallbacks(), (count, 1))
        node, action = np.divmod(self._rows, self._actions)
        taken = action == actions[node]
        successors[node[taken], self._sights[taken]] = next_nodes[taken]
        moves, pieces = problem.moves.tocoo(), []
        kind, arrival = np.divmod(moves.col, states)
        for chosen in range(self._actions):
            nodes, own = np.flatnonzero(actions == chosen)[:, None], kind // problem.sights == chosen
            heads = successors[nodes, kind[own] % problem.sights] * states + arrival[own]
            tails = nodes * states + moves.row[own]
            pieces.append([np.tile(moves.data[own], len(nodes)), tails.ravel(), heads.ravel()])
        chances, tails, heads = map(np.concatenate, zip(*pieces, strict=True))
        chain = sparse.csr_array((chances, (tails, heads)), shape=(count * states,) * 2)
        values = discounted_sums(chain, problem.rewards.T[actions].ravel(), self._discount)
        return Controller(actions, successors, values.reshape(count, states))

    def _fallbacks(self) -> Ints:
        """[sight]: where to go on a sight that the node's own belief rules out: a certainty that fits it."""
        fallbacks = np.zeros(self._problem.sights, dtype=np.int64)
        fallbacks[self._sights] = self._children.argmax(axis=1)
        return fallbacks

    def lotteries(self) -> Any:
        sights = self._problem.sights
        places, firsts = np.unique(self._rows // self._actions * sights + self._sights, return_index=True)
        shape = len(self.beliefs) * sights, len(self._children)
        return sparse.csr_array((np.ones(len(places)), (places, firsts)), shape=shape) @ self._mixtures

    def promising(self, controller: Controller, room: int) -> tuple[Floats, Floats]:
        """The children that are most worth adding, and upper bounds on their values."""
        optimum = self.optimum
        rows = np.arange(len(self.beliefs)) * self._actions + optimum.policy
        visits = discounted_sums(optimum.game.transition_matrix[rows].T, optimum.game.start, self._discount)
        ceilings = self._mixtures @ optimum.values
        gaps = ceilings - (self._children @ controller.values.T).max(axis=1)
        worth = (visits @ self._outcomes[rows]) * gaps * (self._shares < _SAME)
        order = np.argsort(-worth, kind="stable")[: np.count_nonzero(worth > 1e-13 * np.abs(ceilings).max())]
        distinct = np.unique(self._children[order].round(13), axis=0, return_index=True)[1]
        chosen = order[np.sort(distinct)[:room]]
        return self._children[chosen], ceilings[chosen]
