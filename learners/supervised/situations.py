"""What an opponent's move is predicted from: the state of the game and the last few turns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.core.arrays import Bools, Floats, Ints
from arena.engine.perspective import Perspective

ENCODINGS = ("categories", "moves", "turns", "joined", "nested")


@dataclass(frozen=True)
class Situations:
    """Every pair of a history of `depth` turns and a game state, numbered `history * states + state`.

    A turn is `mine * their actions + theirs`, and the latest is the lowest digit of a history. So a
    situation's number modulo the `count` of a lesser depth is its number at that depth.
    """

    perspective: Perspective
    depth: int

    @property
    def round_count(self) -> int:
        return self.perspective.action_count * self.perspective.their_action_count

    @property
    def history_count(self) -> int:
        return int(self.round_count**self.depth)

    @property
    def count(self) -> int:
        return self.history_count * self.perspective.state_count

    @cached_property
    def states(self) -> Ints:
        """[situation]: the game state."""
        return np.arange(self.count) % self.perspective.state_count

    @cached_property
    def following(self) -> Ints:
        """[history, mine, theirs, 1]: the next history, whatever the next game state."""
        longer = np.arange(self.history_count * self.round_count) % self.history_count
        return longer.reshape(self.history_count, self.perspective.action_count, -1, 1)

    @cached_property
    def their_legal(self) -> Bools:
        """[situation, their action]."""
        game = self.perspective.game
        legal = np.ones((game.state_count, 1), dtype=bool)
        for seat in range(game.player_count):
            if seat != self.perspective.seat:
                legal = (legal[:, :, None] & game.legal[seat][:, None]).reshape(game.state_count, -1)
        return legal[self.states]

    def pooled(self, counts: Floats) -> Floats:
        """`counts[situation, their action]` of a greater depth, summed to this one."""
        summed: Floats = counts.reshape(-1, self.count, counts.shape[1]).sum(axis=0)
        return summed

    def extended(self, chances: Floats) -> Floats:
        """Chances of a lesser depth at this one, on the legal moves only and summing to one."""
        allowed = np.maximum(np.tile(chances, (self.count // len(chances), 1)), 1e-12) * self.their_legal
        extended: Floats = allowed / allowed.sum(axis=1, keepdims=True)
        return extended

    def features(self, encoding: str, seen: Bools) -> tuple[Floats, Ints]:
        """The distinct rows of features, and each situation's row.

        "categories" is a whole number for the state and for each move. The rest are indicators: of
        the state and of each of the "moves" or "turns", of the whole situation ("joined"), or of the
        moves and of the situation at every depth ("nested"). Only what was `seen` gets a column.
        """
        codes = self._codes(encoding)
        if encoding == "categories":
            return codes.astype(float), np.arange(self.count)
        values = [np.unique(column) for column in codes[seen].T]
        known = np.stack([np.isin(*pair) for pair in zip(codes.T, values, strict=True)], axis=1)
        distinct, rows = np.unique(np.where(known, codes, -1), axis=0, return_inverse=True)
        indicators = [column[:, None] == own for column, own in zip(distinct.T, values, strict=True)]
        return np.hstack(indicators).astype(float), rows.ravel()

    def _codes(self, encoding: str) -> Ints:
        numbers, state_count = np.arange(self.count), self.perspective.state_count
        sizes = [state_count * self.round_count**lag for lag in range(self.depth + 1)]
        turns = [numbers // size % self.round_count for size in sizes[:-1]]
        moves = [move for each in turns for move in divmod(each, self.perspective.their_action_count)]
        columns: dict[str, list[Any]] = {
            "turns": [self.states, *turns],
            "joined": [numbers],
            "nested": [*moves, *(numbers % size for size in sizes)],
        }
        return np.stack(columns.get(encoding, [self.states, *moves]), axis=1)
