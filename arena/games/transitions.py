"""Where play goes next, as compressed sparse rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from arena.core.arguments import SUM_TOLERANCE
from arena.core.arrays import Bools, Floats, Ints, frozen
from arena.core.errors import GameError


@dataclass(frozen=True)
class Transitions:
    """Row `state * joint actions + joint action` lists the outcomes of that move.

    Attributes:
        rewards: [player, entry], if what a move pays depends on its outcome. Two outcomes of a move
            may then lead to the same state.
        error: how far the sum of a row is from one at most, if the chances are known to be positive.
    """

    offsets: Ints
    targets: Ints
    chances: Floats
    rewards: Floats | None = None
    error: float = np.inf

    @classmethod
    def of_matrix(cls, table: Any, row_count: int, *, ordered: bool) -> Self:
        """From a numpy array or a scipy sparse matrix whose last axis is the next state.

        If `ordered`, each row lists its states once and in order, so that equal rows look alike.
        """
        if isinstance(table, np.ndarray):
            possible = table.reshape(row_count, -1) != 0
            if possible.all():
                width = possible.shape[1]
                return cls(
                    np.arange(row_count + 1) * width, np.tile(np.arange(width), row_count), table.ravel()
                )
            offsets = np.append(0, np.count_nonzero(possible, axis=1).cumsum())
            states = np.broadcast_to(np.arange(possible.shape[1]), possible.shape)
            return cls(offsets, states[possible], table.ravel()[possible.ravel()])
        from arena.games.sparse_rows import copy_rows

        matrix = table.reshape((row_count, table.shape[-1])).tocsr()
        if not ordered or matrix.has_canonical_format:
            offsets, targets, chances, error = copy_rows(matrix)
            if error < np.inf:
                return cls(offsets, targets, chances, error=error)
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return cls(*copy_rows(matrix)[:3])

    @property
    def rows(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def totals(self, values: Floats) -> Floats:
        """[..., row]: the sum over each row of `values`, which is [..., entry]."""
        filled = self.offsets[1:] > self.offsets[:-1]
        if filled.all():
            return np.add.reduceat(values, self.offsets[:-1], axis=-1)
        sums = np.zeros((*values.shape[:-1], len(filled)))
        sums[..., filled] = np.add.reduceat(values, self.offsets[:-1][filled], axis=-1)
        return sums

    def checked(self, playable: Bools, tolerance: float = SUM_TOLERANCE) -> Self:
        """The rows that are `playable`, [state, a1, ..., an], sum to one, and all others stay in place."""
        played, parts = playable.ravel(), [self.offsets, self.targets, self.chances, self.rewards]
        # A long sum has more rounding of its own, which dividing would not remove.
        rounding = max(1e-15, 1e-16 * len(self.chances) / len(played))
        if self.error > rounding:
            totals = np.where(played, self.totals(self.chances), 1)
            error = max(totals.max() - 1, 1 - totals.min())
            if not (error <= tolerance and self.chances.min(initial=0) >= 0):
                self._refuse_bad_rows(playable, totals, tolerance)
            if error > rounding:
                parts[2] = self.chances / np.repeat(totals, np.diff(self.offsets))
        if not played.all():
            parts = _with_idle_rows(Transitions(*parts), played, playable[0].size)  # type: ignore[arg-type]
        # Kernels read these by pointer.
        kept = [part if part is None else frozen(np.ascontiguousarray(part)) for part in parts]
        return type(self)(*kept)  # type: ignore[arg-type]

    def _refuse_bad_rows(self, playable: Bools, totals: Floats, tolerance: float) -> None:
        bad = ~(np.abs(totals - 1) <= tolerance)
        bad[self.rows[self.chances < 0]] = True
        for row in np.flatnonzero(bad & playable.ravel()):
            state, *actions = map(int, np.unravel_index(row, playable.shape))
            chances = self.chances[self.offsets[row] : self.offsets[row + 1]]
            raise GameError(
                f"in state {state} after actions {actions} the chances of the next state are "
                f"{chances[:8].tolist()} and sum to {totals[row]:.12g}; they must be non-negative and sum to 1"
            )


def _with_idle_rows(moves: Transitions, played: Bools, joint_count: int) -> list[Any]:
    """Each row that is not played becomes one outcome that stays in place and pays nothing."""
    before = np.diff(moves.offsets)
    kept = np.repeat(played, before)
    places = np.cumsum(before * played)[~played]
    return [
        np.concatenate([[0], np.cumsum(np.where(played, before, 1))]),
        np.insert(moves.targets[kept], places, np.flatnonzero(~played) // joint_count),
        np.insert(moves.chances[kept], places, 1.0),
        None if moves.rewards is None else np.insert(moves.rewards[:, kept], places, 0.0, axis=1),
    ]
