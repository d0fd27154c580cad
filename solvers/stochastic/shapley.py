"""Zero-sum stochastic games (Shapley 1953), and what a player can secure in any other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, frozen
from arena.core.errors import GameError
from arena.engine.base import Strategy
from arena.games.reading import GameLike
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic.concepts import FOE
from arena.solvers.stochastic.iteration import iterate
from arena.solvers.stochastic.mdp import MAX_ITERATIONS, TOLERANCE
from arena.solvers.stochastic.model import expected, game_of
from arena.solvers.stochastic.policies import Team, stationary


@dataclass(frozen=True, repr=False)
class ZeroSumSolution:
    """What the player in `seat` can secure, found by Shapley iteration.

    Attributes:
        values: [state], that player's expected discounted sum.
        policies: for each player, chances [state, action]: one secures the values, the other holds it to them.
        residual: the most that one more backup would change a value.
        error: a bound on the error of any value.
    """

    game: StochasticGame
    discount: float
    seat: int
    values: Floats
    policies: tuple[Floats, Floats]
    residual: float
    error: float
    iterations: int
    method: str = "Shapley iteration"

    @property
    def value(self) -> float:
        """The value at the start."""
        return float(self.game.start @ self.values)

    @cached_property
    def q_values(self) -> Floats:
        """[state, a1, a2]."""
        q: Floats = self.game.rewards[self.seat] + self.discount * expected(self.game, self.values)
        return q

    @property
    def strategy(self) -> Strategy:
        """Plays the policy of whichever seat it is given."""
        return Team(dict(enumerate(map(stationary, self.policies))), "minimax")

    def __repr__(self) -> str:
        return (
            f"<ZeroSumSolution of {self.game.name} at discount {self.discount:g}: {self.value:.6g} to "
            f"{self.game.players[self.seat]} at the start, by {self.method}, residual {self.residual:.1e}>"
        )


def is_zero_sum(game: StochasticGame) -> bool:
    """Whether two players' rewards always cancel, or have one total in a game that never ends."""
    rewards = game.rewards[:, game.playable]
    totals = rewards.sum(axis=0)
    spread = np.abs(totals).max() if game.terminal.any() else np.ptp(totals)
    return game.player_count == 2 and bool(spread <= 1e-12 * np.abs(rewards).max())


def solve_zero_sum(
    game: GameLike, discount: float, *, tolerance: float = TOLERANCE, max_iterations: int = MAX_ITERATIONS
) -> ZeroSumSolution:
    """The first player's values, and both players' optimal policies. `tolerance` is as for `solve_mdp`.

    A discount of 1 is allowed if play is sure to end, whatever the players do.

    >>> round(solve_zero_sum("greenwald-hall-soccer", discount=0.9).value, 4)
    -26.9103
    """
    found = game_of(game, 2)
    if not is_zero_sum(found):
        raise GameError(
            f"{found.name} is not zero-sum; there are security_values, nash_values and correlated_values for it"
        )
    return security_values(found, discount, tolerance=tolerance, max_iterations=max_iterations)


def security_values(
    game: GameLike,
    discount: float,
    *,
    seat: int = 0,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> ZeroSumSolution:
    """The foe values: the most that the player in `seat` can be sure of, whatever the other wants."""
    found, seat = game_of(game, 2), whole_number(seat, "seat", least=0, most=1)
    # The second player's loss is what the first would gain by punishing.
    rewards = -found.rewards[1:] if seat else found.rewards[:1]
    last = iterate(found, FOE, rewards, discount, tolerance, max_iterations)
    policies = frozen(last.joint.sum(axis=2)), frozen(last.joint.sum(axis=1))
    return ZeroSumSolution(
        found,
        last.discount,
        seat,
        frozen(last.values[seat] + 0.0),
        policies,
        last.residual,
        last.residual * last.horizon,
        last.iterations,
    )
