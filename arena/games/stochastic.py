"""Stochastic games. A repeated game is one with a single state, an MDP one with a single player."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from arena.core.arguments import SUM_TOLERANCE, float_array, start_distribution
from arena.core.arrays import Bools, Floats, Ints, frozen
from arena.core.errors import GameError
from arena.games.base import SimultaneousGame
from arena.games.labels import unique_labels
from arena.games.matrix import Game

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Transitions:
    """Compressed sparse rows. Row `state * joint actions + joint action` lists where play can go."""

    offsets: Ints
    targets: Ints
    chances: Floats

    @property
    def rows(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


class StochasticGame(SimultaneousGame):
    """A game that moves between states.

    Args:
        transitions: chances [state, a1, ..., an, next state], or a scipy sparse matrix with a row
            for each (state, a1, ..., an) in that order.
        rewards: [player, state, a1, ..., an].
        start: the first state, or a chance for each state.
        terminal: the states that end play. They pay nothing, and their transitions are ignored.
        legal: for each player, booleans [state, action]. Transitions of illegal moves are ignored.
        states: labels for the states.
        labelling: as for `Game`.

    Attributes:
        transitions: the sparse rows. Those of terminal states and illegal moves stay in place.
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
        **labelling: Any,
    ) -> None:
        self.rewards = float_array(rewards, "rewards")
        if self.rewards.ndim < 3 or self.rewards.ndim != len(self.rewards) + 2 or 0 in self.rewards.shape:
            raise GameError(
                f"rewards has shape {self.rewards.shape}; give [player, state, a1, ..., an] for n players"
            )
        super().__init__(self.rewards.shape[2:], **labelling)
        self.state_count: int = self.rewards.shape[1]
        self._states = None if states is None else unique_labels(states, self.state_count, "states")
        self.start = frozen(start_distribution(start, self.state_count))
        self.terminal = frozen(self._terminal(terminal))
        self.legal = tuple(map(frozen, self._legal(legal)))
        if self.start[self.terminal].any():
            raise GameError("play would start in a terminal state; give start= a state that is not terminal")
        self.transitions = self._checked(self._sparse(transitions))
        self.rewards[:, self.terminal] = 0
        frozen(self.rewards)

    @classmethod
    def from_mdp(cls, transitions: Any, rewards: Any, *, legal: Any = None, **options: Any) -> Self:
        """One player: `transitions[state * actions + action, next state]` and `rewards[state, action]`."""
        table = float_array(rewards, "rewards")
        if table.ndim != 2:
            raise GameError(f"rewards has shape {table.shape}; give [state, action]")
        return cls(transitions, table[None], legal=None if legal is None else [legal], **options)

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

    @cached_property
    def playable(self) -> Bools:
        """[state, a1, ..., an]: whether the state is not terminal and every action is legal."""
        mask = ~self.terminal
        for seat, legal in enumerate(self.legal):
            mask = mask[..., None] & legal.reshape(self.state_count, *[1] * seat, -1)
        return frozen(mask)

    @cached_property
    def transition_matrix(self) -> "csr_array[np.float64]":
        """The transitions as a scipy matrix, [state * joint actions + joint action, next state]."""
        from scipy.sparse import csr_array

        moves = self.transitions
        shape = (self.state_count * self.joint_count, self.state_count)
        return csr_array((moves.chances, moves.targets, moves.offsets), shape=shape)

    @cached_property
    def transition_rewards(self) -> Floats:
        """[player, entry of `transitions`]: what play pays when it takes that transition."""
        return frozen(self.rewards.reshape(self.player_count, -1).take(self.transitions.rows, axis=1))

    def _terminal(self, terminal: Sequence[int] | Bools) -> Bools:
        given = np.atleast_1d(terminal)
        if given.dtype == bool and given.shape == (self.state_count,):
            return given.copy()
        if given.size and (
            given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= self.state_count
        ):
            raise GameError(f"terminal is {terminal}; give state numbers from 0 to {self.state_count - 1}")
        return np.isin(np.arange(self.state_count), given)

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

    def _sparse(self, transitions: Any) -> Transitions:
        flat = (self.state_count * self.joint_count, self.state_count)
        full = (self.state_count, *self.shape, self.state_count)
        table = transitions if hasattr(transitions, "tocsr") else float_array(transitions, "transitions")
        if table.shape not in (flat, full):
            raise GameError(f"transitions has shape {table.shape}; these rewards need {full}, or {flat}")
        if isinstance(table, np.ndarray):
            rows, targets = np.nonzero(table.reshape(flat))
            return Transitions(np.searchsorted(rows, np.arange(flat[0] + 1)), targets, table[table != 0])
        matrix = table.reshape(flat).tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return Transitions(matrix.indptr, matrix.indices, matrix.data)

    def _checked(self, moves: Transitions) -> Transitions:
        """Rows that are played sum to one, and all others stay in place."""
        playable, rows = self.playable.ravel(), moves.rows
        totals = np.bincount(rows, moves.chances, len(playable))
        bad = ~(np.abs(totals - 1) <= SUM_TOLERANCE)
        bad[rows[moves.chances < 0]] = True
        if (bad & playable).any():
            row = int(np.argmax(bad & playable))
            state, *actions = map(int, np.unravel_index(row, self.playable.shape))
            chances = moves.chances[moves.offsets[row] : moves.offsets[row + 1]]
            raise GameError(
                f"in state {state} after actions {actions} the chances of the next state are "
                f"{chances[:8].tolist()} and sum to {totals[row]:.12g}; they must be non-negative and sum to 1"
            )
        counts = np.where(playable, np.diff(moves.offsets), 1)
        offsets = np.concatenate([[0], np.cumsum(counts)])
        targets = np.repeat(np.arange(len(playable)) // self.joint_count, counts)
        chances = np.ones(len(targets))
        kept, places = playable[rows], np.repeat(playable, counts)
        targets[places] = moves.targets[kept]
        chances[places] = (moves.chances / np.where(playable, totals, 1)[rows])[kept]
        return Transitions(frozen(offsets), frozen(targets), frozen(chances))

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
        )

    def __repr__(self) -> str:
        return f"<StochasticGame {self.name}: {self.state_count:,} states, {'x'.join(map(str, self.shape))}>"
