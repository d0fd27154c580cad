"""Values of two-player stochastic games in which interests are not simply opposed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.core.arguments import one_of, probability
from arena.core.arrays import Floats, Ints, frozen
from arena.engine.base import Strategy
from arena.games.reading import GameLike
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic import iteration
from arena.solvers.stochastic.concepts import FOE, OBJECTIVES, SELECTIONS
from arena.solvers.stochastic.mdp import MAX_ITERATIONS, TOLERANCE, solve_model
from arena.solvers.stochastic.model import Model, game_of
from arena.solvers.stochastic.policies import Team, stationary

MAX_SWEEPS = 20_000


@dataclass(frozen=True, repr=False)
class GameValues:
    """A fixed point of the backup that `method` names. A game may have others.

    Attributes:
        values: [player, state], expected discounted sums.
        joint: [state, a1, a2], the chance of each outcome.
        residual: the most that one more backup would change a value.
    """

    game: StochasticGame
    discount: float
    values: Floats
    joint: Floats
    residual: float
    iterations: int
    method: str

    @property
    def payoffs(self) -> Floats:
        """[player]: the values at the start."""
        return self.values @ self.game.start

    @cached_property
    def q_values(self) -> Floats:
        """[player, state, a1, a2]."""
        return iteration.q_values(self.game, self.game.rewards, self.values, self.discount)

    @property
    def policies(self) -> tuple[Floats, Floats]:
        """Each player's own chances [state, action], without any correlation that `joint` has."""
        return self.joint.sum(axis=2), self.joint.sum(axis=1)

    @property
    def strategy(self) -> Strategy:
        """Plays the policy of whichever seat it is given."""
        return Team(dict(enumerate(map(stationary, self.policies))), "planned")

    def __repr__(self) -> str:
        payoffs = ", ".join(f"{payoff:.6g}" for payoff in self.payoffs)
        return (
            f"<GameValues of {self.game.name} at discount {self.discount:g}: ({payoffs}) at the start, "
            f"by {self.method}, residual {self.residual:.1e}>"
        )


def nash_values(
    game: GameLike,
    discount: float,
    *,
    selection: str = "best-pure",
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_SWEEPS,
) -> GameValues:
    """A stationary Nash equilibrium, by value iteration. That need not converge: see `CycleError`.

    In each state "best-pure" takes the pure equilibrium with the highest total if there is one, and
    otherwise does as "lemke-howson", which takes the end of the first Lemke-Howson path.
    """
    concept = SELECTIONS[one_of(selection, "selection", SELECTIONS)]
    return _iterated(
        game, concept, discount, tolerance, max_iterations, f"Nash value iteration ({selection})"
    )


def correlated_values(
    game: GameLike,
    discount: float,
    *,
    objective: str = "utilitarian",
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_SWEEPS,
) -> GameValues:
    """A stationary correlated equilibrium, by value iteration. That need not converge: see `CycleError`.

    The objective in each state is "utilitarian", "egalitarian", "best-for-first" or "best-for-second".
    """
    concept = OBJECTIVES.index(one_of(objective, "objective", OBJECTIVES))
    method = f"correlated value iteration ({objective})"
    return _iterated(game, concept, discount, tolerance, max_iterations, method)


def friend_values(game: GameLike, discount: float, *, tolerance: float = TOLERANCE) -> GameValues:
    """What each would get if the other did just as it wished. In `joint` each plays its part of its own wish."""
    found = game_of(game, 2)
    wishes = [solve_model(Model.of(found, own), discount, tolerance=tolerance) for own in found.rewards]
    rows, columns = wishes[0].policy // found.shape[1], wishes[1].policy % found.shape[1]
    return GameValues(
        found,
        wishes[0].discount,
        frozen(np.stack([wish.values for wish in wishes])),
        _certain(found, rows * found.shape[1] + columns),
        max(wish.residual for wish in wishes),
        sum(wish.iterations for wish in wishes),
        "an MDP over joint actions for each friend",
    )


def coco_values(game: GameLike, discount: float, *, tolerance: float = TOLERANCE) -> GameValues:
    """Values with side payments: half the best total, plus or minus the value of the game of half the difference.

    `joint` earns that total (Kalai and Kalai 2013; Sodomka, Hilliard, Littman and Greenwald 2013).

    >>> coco_values("coco-prisoner", discount=0.95).payoffs.round(4)
    array([88.3725, 88.3725])
    """
    found, discount = game_of(game, 2), probability(discount, "discount", below_one=True)
    difference = (found.rewards[:1] - found.rewards[1:]) / 2
    contest = iteration.iterate(found, FOE, difference, discount, tolerance / 2, MAX_ITERATIONS)
    team = solve_model(Model.of(found, found.rewards.mean(axis=0)), discount, tolerance=tolerance / 2)
    return GameValues(
        found,
        team.discount,
        frozen(team.values + contest.values),
        _certain(found, team.policy),
        team.residual + contest.residual,
        team.iterations + contest.iterations,
        "a team MDP and a zero-sum game (coco)",
    )


def _certain(game: StochasticGame, outcomes: Ints) -> Floats:
    return frozen(np.eye(game.joint_count)[outcomes].reshape(-1, *game.shape))


def _iterated(
    game: GameLike, concept: int, discount: float, tolerance: float, limit: int, method: str
) -> GameValues:
    found = game_of(game, 2)
    last = iteration.iterate(found, concept, found.rewards, discount, tolerance, limit)
    return GameValues(
        found,
        last.discount,
        frozen(last.values),
        frozen(last.joint),
        last.residual,
        last.iterations,
        method,
    )
