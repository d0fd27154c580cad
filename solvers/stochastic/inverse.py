"""Inverse reinforcement learning: the rewards under which observed play is most likely."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, sparse, special

from arena.core.arguments import float_array, probability
from arena.core.arrays import Floats, frozen
from arena.core.errors import InputError, SolverError
from arena.core.exact import exact
from arena.games.reading import GameLike
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic.exact_methods import discounted_sums
from arena.solvers.stochastic.model import game_of


@dataclass(frozen=True, repr=False)
class InferredRewards:
    """One explanation of the play. Shaping gives others, which no data can tell from it.

    Attributes:
        weights: [feature].
        rewards: [state, action], in the units in which the player's chances are exp(Q - V).
        policy: those chances.
        log_likelihood: the mean over the observed moves.
        gradient: the largest slope that is left in the fit.
    """

    game: StochasticGame
    weights: Floats
    rewards: Floats
    policy: Floats
    log_likelihood: float
    gradient: float
    method: str = "maximum causal entropy"

    def __repr__(self) -> str:
        return (
            f"<InferredRewards in {self.game.name}: {len(self.weights)} weights, log-likelihood "
            f"{self.log_likelihood:.4g} a move, by {self.method}>"
        )


def infer_rewards(
    game: GameLike, states: Any, actions: Any, discount: float, *, features: Any = None, spread: float = 10.0
) -> InferredRewards:
    """Rewards that explain why a player took `actions` in `states` (Ziebart, Bagnell and Dey 2010).

    The player is taken to be softly optimal. The game's own rewards are ignored. For a game of two,
    give its `induced_mdp`.

    Args:
        features: [state, action, feature]; the reward is a weighted sum. By default each state has its own.
        spread: the standard deviation of the prior on each weight, which keeps flawless play from
            implying infinite rewards.
    """
    found = game_of(game, 1, "; for one of two players, give induced_mdp(game, opponent)")
    discount, counts = probability(discount, "discount", below_one=True), _counts(found, states, actions)
    if not exact(spread, "spread") > 0:
        raise InputError(f"spread is {spread}; give a positive number")
    design, total = _design(found, features), counts.sum()
    owners = sparse.kron(sparse.eye_array(found.state_count), np.ones((1, found.shape[0])), format="csr")
    values = np.zeros(found.state_count)

    def soft_optimum(weights: Floats) -> tuple[Floats, Any]:
        """Log chances [state, action], and the chain of states. Newton's method on the soft Bellman equation."""
        nonlocal values
        for _ in range(200):
            q = (design @ weights + discount * (found.transition_matrix @ values)).reshape(counts.shape)
            q = np.where(found.legal[0], q, -np.inf)
            soft = special.logsumexp(q, axis=1)
            logs = q - soft[:, None]
            chain = (
                owners.multiply((np.exp(logs) * ~found.terminal[:, None]).ravel()) @ found.transition_matrix
            )
            change = np.where(found.terminal, 0, soft) - values
            if np.abs(change).max() <= 1e-12 * max(1, np.abs(values).max()):
                return logs, chain
            values = values + discounted_sums(chain, change, discount)
        raise SolverError("the soft Bellman equation did not converge; give a lower discount or spread")

    def cost(weights: Floats) -> tuple[float, Floats]:
        logs, chain = soft_optimum(weights)
        surplus = (counts - counts.sum(axis=1, keepdims=True) * np.exp(logs)).ravel()
        onward = discounted_sums(chain.T, discount * (surplus @ found.transition_matrix), discount)
        slope = (surplus + ((onward * ~found.terminal)[:, None] * np.exp(logs)).ravel()) @ design
        fit = counts[counts > 0] @ logs[counts > 0]
        return float(weights @ weights / (2 * spread**2) - fit) / total, (weights / spread**2 - slope) / total

    options = {"maxiter": 5000, "ftol": 1e-15, "gtol": 1e-7}
    best = optimize.minimize(cost, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B", options=options)  # type: ignore[call-overload]
    if (gradient := float(np.abs(best.jac).max())) > 1e-4 * max(1, abs(design).max()):
        raise SolverError(
            f"the fit stopped with a slope of {gradient:.2g}; scale the features, or lower spread"
        )
    logs, _ = soft_optimum(best.x)
    fit = float(counts[counts > 0] @ logs[counts > 0] / total)
    rewards = (design @ best.x).reshape(counts.shape)
    return InferredRewards(found, frozen(best.x), frozen(rewards), frozen(np.exp(logs)), fit, gradient)


def _counts(game: StochasticGame, states: Any, actions: Any) -> Floats:
    visited, taken = float_array(states, "states").ravel(), float_array(actions, "actions").ravel()
    if len(visited) != len(taken) or not len(taken):
        raise InputError(
            f"there are {len(visited)} states and {len(taken)} actions; give one of each for every move"
        )
    known = np.isin(visited, np.arange(game.state_count)) & np.isin(taken, np.arange(game.shape[0]))
    cells = np.where(known, visited * game.shape[0] + taken, 0).astype(np.int64)
    if (bad := np.flatnonzero(~known | ~game.playable.ravel()[cells])).size:
        raise InputError(
            f"move {bad[0]} is action {taken[bad[0]]:g} in state {visited[bad[0]]:g}, which {game.name} does not allow"
        )
    return np.bincount(cells, minlength=game.playable.size).reshape(game.playable.shape).astype(np.float64)


def _design(game: StochasticGame, features: Any) -> Any:
    """Sparse [state * actions + action, feature]."""
    if features is None:
        return sparse.kron(sparse.eye_array(game.state_count), np.ones((game.shape[0], 1)), format="csr")
    table = float_array(features, "features")
    if table.shape[:-1] != game.playable.shape:
        raise InputError(
            f"features has shape {table.shape}; give [state, action, feature], starting {game.playable.shape}"
        )
    return sparse.csr_array(table.reshape(game.playable.size, -1))
