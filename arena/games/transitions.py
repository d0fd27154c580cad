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
    """

    offsets: Ints
    targets: Ints
    chances: Floats
    rewards: Floats | None = None

    @classmethod
    def of_matrix(cls, table: Any, row_count: int) -> Self:
        """From a numpy array or a scipy sparse matrix whose last axis is the next state."""
        if isinstance(table, np.ndarray):
            rows, targets = np.nonzero(table.reshape(row_count, -1))
            return cls(np.searchsorted(rows, np.arange(row_count + 1)), targets, table[table != 0])
        matrix = table.reshape((row_count, table.shape[-1])).tocsr()
        if not (matrix.has_canonical_format and matrix.data.min(initial=1) > 0):
            matrix = matrix.copy()
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
        return cls(
            matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data.astype(np.float64)
        )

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
        played, totals = playable.ravel(), self.totals(self.chances)
        errors = totals - 1
        bad = ~(np.abs(errors, out=errors) <= tolerance)
        bad[np.searchsorted(self.offsets, np.flatnonzero(self.chances < 0), side="right") - 1] = True
        if (bad & played).any():
            row = int(np.argmax(bad & played))
            state, *actions = map(int, np.unravel_index(row, playable.shape))
            chances = self.chances[self.offsets[row] : self.offsets[row + 1]]
            raise GameError(
                f"in state {state} after actions {actions} the chances of the next state are "
                f"{chances[:8].tolist()} and sum to {totals[row]:.12g}; they must be non-negative and sum to 1"
            )
        chances = self.chances
        if ((errors > 1e-15) & played).any():
            chances = chances / np.repeat(np.where(played, totals, 1), np.diff(self.offsets))
        parts = [self.offsets, self.targets, chances, self.rewards]
        if not played.all():
            parts = _with_idle_rows(Transitions(*parts), played, playable[0].size)  # type: ignore[arg-type]
        return type(self)(*(part if part is None else frozen(part) for part in parts))  # type: ignore[arg-type]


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
