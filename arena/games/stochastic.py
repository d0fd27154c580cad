"""Stochastic games. A repeated game is one with a single state, an MDP one with a single player."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from arena.core.arguments import SUM_TOLERANCE, float_array, start_distribution, whole_number
from arena.core.arrays import Bools, Floats, frozen
from arena.core.errors import GameError
from arena.games.base import SimultaneousGame
from arena.games.board import Board
from arena.games.labels import unique_labels
from arena.games.matrix import Game
from arena.games.transitions import Transitions

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Chances in single precision sum to one only as well as it can.
_SINGLE_TOLERANCE = 1e-6


class StochasticGame(SimultaneousGame):
    """A game that moves between states.

    Args:
        transitions: chances [state, a1, ..., an, next state], or a scipy sparse matrix with a row
            for each (state, a1, ..., an) in that order.
        rewards: [player, state], [player, state, a1, ..., an] or [player, state, a1, ..., an, next
            state]; the last may be a sparse matrix for each player, laid out like `transitions`.
        start: the first state, or a chance for each state.
        terminal: the states that end play. They pay nothing, and their transitions are ignored.
        legal: for each player, booleans [state, action]. Transitions of illegal moves are ignored.
        states: labels for the states.
        board: where things stand, if the game is played on a grid. Only figures use it.
        labelling: as for `Game`.

    Attributes:
        transitions: the sparse rows. Those of terminal states and illegal moves stay in place.
        rewards: [player, state, a1, ..., an], the mean over next states.
    """

    def __init__(
        self,
        transitions: Any,
        rewards: Any,
        *,
        start: Any = 0,
        terminal: Sequence[int] | Bools = (),
        legal: Sequence[Any] | None = None,
        states: Sequence[object] | None = None,
        board: Board | None = None,
        **labelling: Any,
    ) -> None:
        ready = isinstance(transitions, Transitions) or _is_sparse(transitions)
        table = transitions if ready else float_array(transitions, "transitions")
        by_move, by_outcome = _split_rewards(rewards, table, labelling.get("actions"))
        super().__init__(by_move.shape[2:], **labelling)
        self.state_count: int = by_move.shape[1]
        self.board = board
        self._states = None if states is None else unique_labels(states, self.state_count, "states")
        self.start = frozen(start_distribution(start, self.state_count))
        self.terminal = frozen(self._terminal(terminal))
        self.legal = tuple(map(frozen, self._legal(legal)))
        if self.start[self.terminal].any():
            raise GameError("play would start in a terminal state; give start= a state that is not terminal")
        tolerance = _SINGLE_TOLERANCE if getattr(transitions, "dtype", None) == np.float32 else SUM_TOLERANCE
        self.transitions = self._outcomes(table, by_move, by_outcome).checked(self.playable, tolerance)
        if self.transitions.rewards is not None:
            paid = self.transitions.totals(self.transitions.rewards * self.transitions.chances)
            by_move = paid.reshape(by_move.shape)
        elif not _is_sparse(rewards[0]) and np.ndim(rewards[0]) == 1 and by_move[:, self.terminal].any():
            raise GameError(
                "a terminal state has a reward, which would never be paid; make it an ordinary state that "
                "leads to a terminal one, or pay on arrival with rewards by next state"
            )
        by_move[:, self.terminal] = 0
        self.rewards = frozen(by_move)

    @classmethod
    def from_mdp(cls, transitions: Any, rewards: Any, *, legal: Any = None, **options: Any) -> Self:
        """One player: `transitions[state * actions + action, next state]` and `rewards[state, action]`.

        Rewards may also be [state], [state, action, next state], or sparse like the transitions.
        """
        table = [rewards] if _is_sparse(rewards) else float_array(rewards, "rewards")[None]
        if isinstance(table, np.ndarray) and table.ndim not in (2, 3, 4):
            raise GameError(
                f"rewards has shape {table.shape[1:]}; give [state], [state, action] or [state, action, next state]"
            )
        return cls(transitions, table, legal=None if legal is None else [legal], **options)

    @classmethod
    def repeated(cls, game: Game) -> Self:
        """The game with one state in which `game` is played for ever."""
        repeated = cls(np.ones((1, *game.shape, 1)), game.payoffs[:, None], **game.labelling)
        # Payoffs that differ as written can round to the same floats.
        repeated.is_symmetric = game.is_symmetric
        return repeated

    @property
    def joint_count(self) -> int:
        """The number of joint actions. They are numbered in C order of [a1, ..., an]."""
        return math.prod(self.shape)

    @cached_property
    def states(self) -> tuple[str, ...]:
        return self._states or unique_labels(None, self.state_count, "states")

    def state(self, label: object) -> int:
        """The number of the state that has this label. A number stands for itself."""
        if isinstance(label, int | np.integer):
            return whole_number(label, "the state", least=0, most=self.state_count - 1)
        if str(label) not in self.states:
            raise GameError(f"{self.name} has no state {label!r}; its first are {', '.join(self.states[:4])}")
        return self.states.index(str(label))

    @cached_property
    def playable(self) -> Bools:
        """[state, a1, ..., an]: whether the state is not terminal and every action is legal."""
        mask = ~self.terminal
        for seat, legal in enumerate(self.legal):
            mask = mask[..., None] & legal.reshape(self.state_count, *[1] * seat, -1)
        return frozen(mask)

    @cached_property
    def transition_matrix(self) -> csr_array[np.float64]:
        """The transitions as a scipy matrix, [state * joint actions + joint action, next state]."""
        from scipy.sparse import csr_array

        moves = self.transitions
        shape = (self.state_count * self.joint_count, self.state_count)
        matrix: Any = csr_array((moves.chances, moves.targets, moves.offsets), shape=shape, copy=True)
        matrix.sum_duplicates()
        return matrix  # type: ignore[no-any-return]

    @cached_property
    def transition_rewards(self) -> Floats:
        """[player, entry of `transitions`]: what play pays when it takes that transition."""
        if self.transitions.rewards is not None:
            return self.transitions.rewards
        return frozen(self.rewards.reshape(self.player_count, -1).take(self.transitions.rows, axis=1))

    def _terminal(self, terminal: Sequence[int] | Bools) -> Bools:
        given = np.atleast_1d(terminal)
        if given.dtype == bool and given.shape == (self.state_count,):
            return given.copy()
        if given.size and (
            given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= self.state_count
        ):
            raise GameError(f"terminal is {terminal}; give state numbers from 0 to {self.state_count - 1}")
        mask = np.zeros(self.state_count, dtype=bool)
        mask[given.astype(int)] = True
        return mask

    def _legal(self, legal: Sequence[Any] | None) -> list[Bools]:
        shapes = [(self.state_count, count) for count in self.shape]
        if legal is None:
            return [np.ones(shape, dtype=bool) for shape in shapes]
        masks = [float_array(mask, "legal") != 0 for mask in legal]
        if [mask.shape for mask in masks] != shapes:
            raise GameError(
                f"legal has shapes {[mask.shape for mask in masks]}; give [state, action]: {shapes}"
            )
        for player, mask in zip(self.players, masks, strict=True):
            mask[self.terminal] = True
            stuck = np.flatnonzero(~mask.any(axis=1))
            if stuck.size:
                raise GameError(
                    f"{player} has no legal action in state {stuck[0]}; allow one or make it terminal"
                )
        return masks

    def _outcomes(self, table: Any, by_move: Floats, by_outcome: Any) -> Transitions:
        """The rows, with all that each outcome pays if any reward depends on the outcome."""
        flat = (self.state_count * self.joint_count, self.state_count)
        full = (self.state_count, *self.shape, self.state_count)
        if not isinstance(table, Transitions) and table.shape not in (flat, full):
            raise GameError(f"transitions has shape {table.shape}; these rewards need {full}, or {flat}")
        moves = table
        if not isinstance(moves, Transitions):
            moves = Transitions.of_matrix(table, flat[0], ordered=self.player_count > 1)
        if by_outcome is not None:
            places = moves.rows, moves.targets
            paid = np.array([np.asarray(own[places]).ravel() for own in by_outcome])
            return replace(moves, rewards=float_array(paid, "rewards"))
        if moves.rewards is not None:
            return replace(moves, rewards=moves.rewards + by_move.reshape(len(by_move), -1)[:, moves.rows])
        return moves

    def _survives_swap(self, seat: int) -> bool:
        order = self._swapped_seats(seat)
        axes = [0, *(1 + player for player in order)]
        if not np.array_equal(self.legal[0], self.legal[seat]):
            return False
        if not all(
            np.array_equal(self.rewards[p], self.rewards[q].transpose(axes)) for p, q in enumerate(order)
        ):
            return False
        moves = self.transitions
        mirrored = (
            np.arange(self.playable.size).reshape(self.playable.shape).transpose(axes).ravel()[moves.rows]
        )
        entries = np.argsort(mirrored, kind="stable")
        return (
            np.array_equal(mirrored[entries], moves.rows)
            and np.array_equal(moves.targets[entries], moves.targets)
            and np.array_equal(moves.chances[entries], moves.chances)
            and (moves.rewards is None or np.array_equal(moves.rewards[order][:, entries], moves.rewards))
        )

    def __repr__(self) -> str:
        return f"<StochasticGame {self.name}: {self.state_count:,} states, {'x'.join(map(str, self.shape))}>"


def _is_sparse(table: Any) -> bool:
    return hasattr(table, "tocsr")


def _split_rewards(rewards: Any, transitions: Any, actions: Any) -> tuple[Floats, Any]:
    """Rewards [player, state, a1, ..., an], and those by next state, if given, as a matrix for each player."""
    if isinstance(rewards, list | tuple) and rewards and all(map(_is_sparse, rewards)):
        shape = _shape_of(transitions, len(rewards), actions)
        flat = (math.prod(shape), shape[0])
        if any(own.shape != flat for own in rewards):
            raise GameError(f"sparse rewards have shapes {[own.shape for own in rewards]}; give each {flat}")
        return np.zeros((len(rewards), *shape)), [own.tocsr() for own in rewards]
    table = float_array(rewards, "rewards")
    players = len(table) if table.ndim > 1 and table.size else -9
    if table.ndim == players + 2:
        return table, None
    if table.ndim == players + 3 and table.shape[-1] == table.shape[1]:
        return np.zeros(table.shape[:-1]), table.reshape(players, -1, table.shape[1])
    if table.ndim == 2 and (shape := _shape_of(transitions, players, actions))[0] == table.shape[1]:
        return table.reshape(*table.shape, *[1] * players) + np.zeros(shape), None
    raise GameError(
        f"rewards has shape {table.shape}; give [player, state, a1, ..., an] for n players, "
        "or [player, state], or [player, state, a1, ..., an, next state]"
    )


def _shape_of(transitions: Any, players: int, actions: Any) -> tuple[int, ...]:
    """(states, a1, ..., an), when the rewards do not show it."""
    shape = tuple(transitions.shape)
    if len(shape) == players + 2:
        return shape[:-1]
    if len(shape) == 2 and players == 1 and shape[0] >= shape[1] > 0:
        return shape[1], shape[0] // shape[1]
    if len(shape) == 2 and actions is not None:
        shared = not isinstance(actions[0], list | tuple)
        return shape[1], *([len(actions)] * players if shared else map(len, actions))
    raise GameError(
        f"transitions has shape {shape}, which does not show each player's actions; "
        "give [state, a1, ..., an, next state], or name them with actions="
    )
