"""An MDP as the planners read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from arena.core.arrays import Array, Bools, Floats, Ints, frozen
from arena.core.errors import GameError
from arena.games.reading import GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.games.transitions import Transitions
from arena.jit.kernels import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def game_of(game: GameLike, players: int, advice: str = "") -> StochasticGame:
    found = as_stochastic_game(game)
    if found.player_count != players:
        kind = "an MDP, with one player" if players == 1 else f"a game of {players} players"
        raise GameError(f"this needs {kind}; {found.name} has {found.player_count}{advice}")
    return found


@dataclass(frozen=True)
class Model:
    """One mind that chooses everyone's actions in `game`, for `rewards[state, joint action]`.

    An illegal move has reward minus infinity.
    """

    game: StochasticGame
    rewards: Floats

    @classmethod
    def of(cls, game: StochasticGame, rewards: Floats) -> Self:
        allowed = game.playable.reshape(game.state_count, -1)
        table = rewards.reshape(allowed.shape)
        if not allowed.all():
            table = np.where(allowed | game.terminal[:, None], table, -np.inf)
        return cls(game, frozen(np.ascontiguousarray(table).view()))

    @property
    def moves(self) -> Transitions:
        return self.game.transitions

    @property
    def terminal(self) -> Bools:
        return self.game.terminal

    @property
    def matrix(self) -> "csr_array[np.float64]":
        return self.game.transition_matrix

    @cached_property
    def arrays(self) -> tuple[Array, Array, Floats, Floats]:
        return *unsigned(self.moves), self.rewards

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The least and the greatest of each state's best reward. They bound the optimal value of a turn."""
        best = _row_maxima(self.rewards)
        return float(best.min()), float(best.max())

    def q_values(self, values: Floats, discount: float) -> Floats:
        """[state, joint action]."""
        return self.rewards + discount * expected(self.game, values).reshape(self.rewards.shape)


def mixed_moves(chances: Floats, rows: Ints) -> "csr_array[np.float64]":
    """[row, move]: weights that merge a game's moves, given each one's chance and the row that it joins."""
    from scipy.sparse import csr_array

    return csr_array((chances.ravel(), (rows.ravel(), np.arange(chances.size))))


def unsigned(moves: Transitions) -> tuple[Array, Array, Floats]:
    """Unsigned indices spare a kernel numba's test for negative ones."""
    return moves.offsets.view(np.uint64), moves.targets.view(np.uint64), moves.chances


def expected(game: StochasticGame, values: Floats) -> Floats:
    """[state, a1, ..., an]: the mean of `values` over the next state."""
    return _expected(*unsigned(game.transitions), np.array(values)).reshape(game.state_count, *game.shape)


@kernel
def _row_maxima(table: Floats) -> Floats:
    """Numpy's is many times slower on short rows."""
    maxima = np.empty(len(table))
    for row in range(len(table)):
        best = -np.inf
        for column in range(table.shape[1]):
            best = max(best, table[row, column])
        maxima[row] = best
    return maxima


@kernel
def _expected(offsets: Array, targets: Array, chances: Floats, values: Floats) -> Floats:
    means = np.empty(len(offsets) - 1)
    for row in range(len(means)):
        total = 0.0
        for entry in range(offsets[row], offsets[row + 1]):
            total += chances[entry] * values[targets[entry]]
        means[row] = total
    return means
