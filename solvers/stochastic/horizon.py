"""MDPs that last a known number of turns."""

from dataclasses import dataclass

import numpy as np

from arena.core.arguments import probability, whole_number
from arena.core.arrays import Floats, Ints, frozen
from arena.engine.machine import Machine
from arena.games.reading import GameLike
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic.mdp import FOR_GAMES
from arena.solvers.stochastic.model import Model, game_of

MAX_CELLS = 200_000_000


@dataclass(frozen=True, repr=False)
class HorizonSolution:
    """Found by backward induction, and exact but for rounding.

    Attributes:
        values: [turn, state], from that turn on. The last row, after the last turn, is zero.
        policy: [turn, state].
    """

    game: StochasticGame
    discount: float
    values: Floats
    policy: Ints

    @property
    def value(self) -> float:
        return float(self.game.start @ self.values[0])

    @property
    def strategy(self) -> Machine:
        """A machine that counts the turns."""
        clock = np.minimum(np.arange(len(self.policy)) + 1, len(self.policy) - 1)
        return Machine(np.eye(self.game.shape[0])[self.policy], clock[:, None, None], "optimal")

    def __repr__(self) -> str:
        return f"<HorizonSolution of {self.game.name} over {len(self.policy):,} turns: {self.value:.6g} at the start>"


def solve_finite_horizon(game: GameLike, turns: int, *, discount: float = 1.0) -> HorizonSolution:
    """The best action for each turn and state of an MDP that stops after `turns`."""
    found, discount = game_of(game, 1, FOR_GAMES), probability(discount, "discount")
    turns = whole_number(turns, "turns", most=MAX_CELLS // found.state_count)
    model = Model.of(found, found.rewards[0])
    values = np.zeros((turns + 1, found.state_count))
    policy = np.zeros((turns, found.state_count), dtype=np.int64)
    for turn in reversed(range(turns)):
        values[turn], policy[turn], _ = model.backup(values[turn + 1], discount)
    return HorizonSolution(found, discount, frozen(values), frozen(policy))
