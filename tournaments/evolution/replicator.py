"""Infinite populations: the replicator equation, with or without mutation, and its discrete kin."""

import itertools
from typing import Any

import numpy as np

from arena.core.arguments import distributions, probability
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError
from arena.jit import small_jobs
from arena.tournaments.evolution.integrating import TOLERANCE, integrate
from arena.tournaments.evolution.payoffs import PayoffTable, side_by_side
from arena.tournaments.evolution.rates import breed, derivative, interpreted_seconds
from arena.tournaments.evolution.selection import Selection
from arena.tournaments.evolution.stepping import after

# Beyond this, rounding keeps the steps at a rest point too short to get through.
MAX_SPAN = 1e10
_WORK_EACH_CALL = 200_000_000
# Stands for the logarithm of 0 where it must be finite.
_ABSENT = -1e200
# A mutant's share can start far below the tolerance and still decide the outcome.
_LEAST_SHARE = 1e-30


class Flow:
    """The shares of all populations as one vector, and how it moves.

    `mutation` is the chance that an offspring takes another strategy, each alike, or a matrix
    [parent, offspring] of chances, or with two populations a pair of those.
    """

    def __init__(self, payoffs: PayoffTable, selection: Selection, mutation: Any = 0) -> None:
        for table in payoffs.tables:
            selection.check(table.min(), table.max())
        tables = [selection.levelled(table) for table in payoffs.tables]
        self._bounds = np.cumsum([0, *map(len, tables)])
        against = np.ascontiguousarray(side_by_side(tables)[0].T)
        mutations = _mutations(mutation, list(map(len, tables)))
        self.mutating = any(map(len, mutations))
        self._pace = selection.strength * max(np.ptp(table) for table in tables)
        self._stride = 1 + _WORK_EACH_CALL // (against.size + 200 * len(against))
        work = np.empty((3, against.shape[1])), np.empty(len(against))
        self._model = against, mutations, self._bounds, selection.strength, selection.linear, *work

    def velocity(self, shares: Floats) -> Floats:
        rates = np.empty(len(shares))
        small_jobs.run(derivative, self._point(shares), self._model, rates, seconds=1e-3)
        return rates if self.mutating else rates * shares

    def follow(self, shares: Floats, times: Floats) -> Floats:
        """[time, strategy]."""
        if (span := times[-1] * max(self._pace, self.mutating)) > MAX_SPAN:
            raise InputError(
                f"time x selection x the range of the payoffs is {span:.3g}, and the limit is {MAX_SPAN:g}; "
                "lower the time or the selection"
            )
        floor = _LEAST_SHARE if self.mutating else TOLERANCE
        path = integrate(self._model, self._point(shares), times, floor, max(self._stride // 16, 50))
        return self._shares(np.maximum(path, 0) if self.mutating else np.exp(path))

    def generations(self, shares: Floats, steps: Ints) -> Floats:
        """[step, strategy], when each generation's shares are in proportion to share times fitness."""
        with np.errstate(divide="ignore"):
            logs = np.log(shares)
        path = np.tile(logs, (len(steps), 1))
        for first in range(0, steps[-1], self._stride):
            last = min(first + self._stride, int(steps[-1]))
            seconds = (last - first) * interpreted_seconds(self._model)
            small_jobs.run(
                breed, logs, self._model, first, last, after((steps, path), first), seconds=seconds
            )
        return self._shares(np.exp(path))

    def _point(self, shares: Floats) -> Floats:
        """Without mutation logarithms are followed, so that a share of 1e-500 can come back."""
        if self.mutating:
            return np.array(shares, dtype=np.float64)
        return np.log(shares, out=np.full(len(shares), _ABSENT), where=shares > 0)

    def _shares(self, weights: Floats) -> Floats:
        for low, high in itertools.pairwise(self._bounds):
            weights[:, low:high] /= weights[:, low:high] @ np.ones((high - low, 1))
        return weights


def _mutations(mutation: Any, sizes: list[int]) -> tuple[Floats, Floats]:
    """As `rates` takes them."""
    paired = isinstance(mutation, list | tuple) and len(mutation) == 2 == len(sizes)
    parts = list(zip(mutation if paired else [mutation] * len(sizes), sizes, strict=True))
    no_matrix, no_chances = np.zeros((0, 0)), np.zeros(0)
    if not any(_is_matrix(part) for part, _ in parts):
        chances = np.array([_chance(*part) for part in parts])
        return no_matrix, chances if chances.any() else no_chances
    from scipy.linalg import block_diag

    changes = block_diag(*(_matrix(*part) for part in parts))
    return no_matrix if np.array_equal(changes, np.eye(len(changes))) else changes, no_chances


def _is_matrix(mutation: Any) -> bool:
    return isinstance(mutation, list | tuple) or np.ndim(mutation) > 0


def _chance(mutation: Any, size: int) -> float:
    return probability(mutation, "mutation") * (size > 1)


def _matrix(mutation: Any, size: int) -> Floats:
    if not _is_matrix(mutation):
        chance = _chance(mutation, size)
        return np.where(np.eye(size), 1 - chance, chance / max(size - 1, 1))
    changes = distributions(mutation, "mutation")
    if changes.shape != (size, size):
        raise InputError(f"mutation has shape {changes.shape}; give a chance, or a {size}x{size} matrix")
    return changes
