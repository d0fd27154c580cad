"""An MDP as the planners read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from arena.core.arrays import Array, Bools, Floats, Ints, frozen
from arena.core.errors import GameError
from arena.games.reading import GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.jit.kernels import kernel
from arena.jit.pointers import floats_at
from arena.solvers.stochastic.chain import Moves, moves_at, q_value

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ROUNDING = 8 * float(np.finfo(float).eps)


def resolution(values: Floats) -> float:
    """The smallest change that is more than rounding."""
    return float(ROUNDING * max(values.max(), -values.min()))


def game_of(game: GameLike, players: int, advice: str = "") -> StochasticGame:
    found = as_stochastic_game(game)
    if found.player_count != players:
        kind = "an MDP, with one player" if players == 1 else f"a game of {players} players"
        raise GameError(f"this needs {kind}; {found.name} has {found.player_count}{advice}")
    return found


class Survey(NamedTuple):
    """What one pass over the rewards and the lengths of the moves shows.

    Attributes:
        policy: the best action for one turn.
        least, greatest: of each state's best reward. They bound the optimal value of a turn.
        spans, entries: of an empty `Chain` with room for the longest move of each state.
    """

    policy: Ints
    spans: Array
    least: float
    greatest: float
    entries: int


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
    def terminal(self) -> Bools:
        return self.game.terminal

    @property
    def matrix(self) -> csr_array[np.float64]:
        return self.game.transition_matrix

    @cached_property
    def arrays(self) -> Moves:
        moves = self.game.transitions
        return moves.offsets, moves.targets, moves.chances, self.rewards

    @cached_property
    def survey(self) -> Survey:
        policy, spans = np.empty(len(self.rewards), np.int64), np.empty(2 * len(self.rewards), np.uint32)
        return Survey(policy, spans, *_survey(self.arrays, policy, spans))

    def backup(self, values: Floats, discount: float) -> tuple[Floats, Ints, float]:
        """Each state's best Q-value, the first action that has it, and the largest change from `values`."""
        after, policy = np.empty(len(values)), np.empty(len(values), np.int64)
        return after, policy, _backup(self.arrays, discount, np.array(values), after, policy)

    def q_values(self, values: Floats, discount: float) -> Floats:
        """[state, joint action]."""
        return self.rewards + discount * expected(self.game, values).reshape(self.rewards.shape)


def mixed_moves(chances: Floats, rows: Ints) -> csr_array[np.float64]:
    """[row, move]: weights that merge a game's moves, given each one's chance and the row that it joins."""
    from scipy.sparse import csr_array

    return csr_array((chances.ravel(), (rows.ravel(), np.arange(chances.size))))


def expected(game: StochasticGame, values: Floats) -> Floats:
    """[state, a1, ..., an]: the mean of `values` over the next state."""
    moves, means = game.transitions, np.zeros(game.playable.shape)
    _add_futures((moves.offsets, moves.targets, moves.chances, means.ravel()), np.array(values))
    return means


@kernel
def _add_futures(moves: Moves, values: Floats) -> None:
    every, now = moves_at(moves), floats_at(values.ctypes.data)
    for row in range(len(moves[3])):
        every[3][row] = q_value(every, 1.0, now, row)


@kernel
def _backup(moves: Moves, discount: float, values: Floats, after: Floats, policy: Ints) -> float:
    (states, actions), every, now, change = (
        moves[3].shape,
        moves_at(moves),
        floats_at(values.ctypes.data),
        0.0,
    )
    for state in range(states):
        best, choice = -np.inf, 0
        for action in range(actions):
            value = q_value(every, discount, now, state * actions + action)
            choice, best = action if value > best else choice, max(value, best)
        after[state], policy[state], change = best, choice, max(change, abs(best - now[state]))
    return change


@kernel
def _survey(moves: Moves, policy: Ints, spans: Array) -> tuple[float, float, int]:
    (states, actions), (offsets, _, _, rewards) = moves[3].shape, moves_at(moves)
    least, greatest, entries = np.inf, -np.inf, 0
    for state in range(states):
        best, choice, longest = -np.inf, 0, 0
        for row in range(state * actions, (state + 1) * actions):
            choice, best = row if rewards[row] > best else choice, max(rewards[row], best)
            longest = max(longest, offsets[row + 1] - offsets[row])
        policy[state], spans[2 * state], entries = choice - state * actions, entries, entries + longest
        least, greatest = min(least, best), max(greatest, best)
    return least, greatest, entries
