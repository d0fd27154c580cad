"""Infinite populations: the replicator equation, with or without mutation, and its discrete kin."""

import warnings
from typing import Any

import numpy as np

from arena.core.arguments import distributions, probability
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError, SolverError
from arena.jit.kernels import helper, kernel
from arena.tournaments.evolution.payoffs import PayoffTable, side_by_side
from arena.tournaments.evolution.selection import Selection, log_fitness

TOLERANCE = 1e-10
_MOST_STEPS = 2**31 - 1
_WORK_EACH_CALL = 20_000_000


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
        matrix, _ = side_by_side(tables)
        changes = self._mutations(mutation)
        self.mutating = len(changes) > 0
        self._work = matrix.size + 20 * len(matrix)
        self._model = matrix, changes, self._bounds, selection.strength, selection.linear

    def _mutations(self, mutation: Any) -> Floats:
        """Chances [parent, offspring], or no rows if nothing mutates."""
        count, listed = self._bounds[-1], isinstance(mutation, list | tuple)
        parts = mutation if listed and len(mutation) == 2 == len(self._bounds) - 1 else [mutation] * 2
        chances = np.zeros((count, count))
        for low, high, part in zip(self._bounds, self._bounds[1:], parts, strict=False):
            size = high - low
            if isinstance(part, list | tuple) or np.ndim(part):
                block = distributions(part, "mutation")
                if block.shape != (size, size):
                    raise InputError(
                        f"mutation has shape {block.shape}; give a chance, or a {size}x{size} matrix"
                    )
            else:
                rate = probability(part, "mutation") * (size > 1)
                block = np.where(np.eye(size), 1 - rate, rate / max(size - 1, 1))
            chances[low:high, low:high] = block
        return chances[:0] if np.array_equal(chances, np.eye(count)) else chances

    def velocity(self, shares: Floats) -> Floats:
        rates = _rates(np.array(shares, dtype=np.float64), *self._model)
        return rates if self.mutating else rates * shares

    def follow(self, shares: Floats, times: Floats) -> Floats:
        """[time, strategy]. Without mutation logarithms are followed, so a share of 1e-500 can come back."""
        from scipy.integrate import ODEintWarning, odeint

        present = shares > 0
        start = shares if self.mutating else np.log(np.where(present, shares, 1))
        # A mutant's share can start far below 1e-10 and still decide the outcome.
        floor = 1e-30 if self.mutating else TOLERANCE
        rates = np.empty(len(shares))

        def derivative(point: Floats, time: float) -> Floats:
            _derivative(point, *self._model, present, rates)
            return rates

        with warnings.catch_warnings(action="error", category=ODEintWarning):
            try:
                path = odeint(derivative, start, times, rtol=TOLERANCE, atol=floor, mxstep=_MOST_STEPS)
            except ODEintWarning as failure:
                raise SolverError(
                    f"the integration failed ({str(failure).partition('.')[0]}); lower the selection or the time"
                ) from None
        with np.errstate(divide="ignore"):
            logs = np.log(np.maximum(path, 0)) if self.mutating else np.where(present, path, -np.inf)
        return _all_shares(logs, self._bounds)

    def generations(self, shares: Floats, steps: Ints) -> Floats:
        """[step, strategy], when each generation's shares are in proportion to share times fitness."""
        with np.errstate(divide="ignore"):
            logs = np.tile(np.log(shares), (len(steps), 1))
        stride = 1 + _WORK_EACH_CALL // self._work
        for sample, gap in enumerate(np.diff(steps).tolist(), start=1):
            logs[sample] = logs[sample - 1]
            for done in range(0, gap, stride):
                _breed(logs[sample], min(stride, gap - done), *self._model)
        return _all_shares(logs, self._bounds)


@kernel
def _earnings(shares: Floats, matrix: Floats) -> Floats:
    """The columns of `matrix` are opponents, or in a game of more players every list of opponents."""
    count, chances = len(shares), shares
    while len(chances) < matrix.shape[1]:
        longer = np.empty(len(chances) * count)
        for group in range(len(longer)):
            longer[group] = chances[group // count] * shares[group % count]
        chances = longer
    earned = np.zeros(count)
    for own in range(count):
        total = 0.0
        for group in range(len(chances)):
            total += matrix[own, group] * chances[group]
        earned[own] = total
    return earned


@kernel
def _normalise(logs: Floats, bounds: Ints) -> Floats:
    """The shares that these logarithms are in proportion to."""
    shares = np.empty(len(logs))
    for part in range(len(bounds) - 1):
        top, total = -np.inf, 0.0
        for own in range(bounds[part], bounds[part + 1]):
            top = max(top, logs[own])
        for own in range(bounds[part], bounds[part + 1]):
            shares[own] = np.exp(logs[own] - top)
            total += shares[own]
        for own in range(bounds[part], bounds[part + 1]):
            shares[own] /= total
    return shares


def _all_shares(logs: Floats, bounds: Ints) -> Floats:
    """`_normalise` for every row, as if they were the populations of one long row."""
    starts = np.arange(0, logs.size, logs.shape[1])[:, None] + bounds[:-1]
    return _normalise(logs.ravel(), np.append(starts, logs.size)).reshape(logs.shape)


@helper
def _inflow(births: Floats, changes: Floats, own: int) -> float:
    total = 0.0
    for parent in range(len(births)):
        total += births[parent] * changes[parent, own]
    return total


@kernel
def _rates(
    shares: Floats, matrix: Floats, changes: Floats, bounds: Ints, strength: float, linear: bool
) -> Floats:
    """Each share's rate of change, or if nothing mutates that of its logarithm."""
    rates, births = _earnings(shares, matrix), np.empty(len(shares))
    for own in range(len(shares)):
        # Under linear fitness mutants come in proportion to fitness, and otherwise at a steady rate.
        births[own] = shares[own] * (1 - strength + strength * rates[own] if linear else 1.0)
    for part in range(len(bounds) - 1):
        mean, total = 0.0, 0.0
        for own in range(bounds[part], bounds[part + 1]):
            mean += shares[own] * rates[own]
            total += shares[own]
        for own in range(bounds[part], bounds[part + 1]):
            rates[own] = strength * (rates[own] - mean / total)
            if len(changes):
                rates[own] = rates[own] * shares[own] + _inflow(births, changes, own) - births[own]
    return rates


@kernel
def _derivative(
    point: Floats,
    matrix: Floats,
    changes: Floats,
    bounds: Ints,
    strength: float,
    linear: bool,
    present: Any,
    rates: Floats,
) -> None:
    """`point` holds the shares, or if nothing mutates the logarithms of those that are `present`."""
    if len(changes) == 0:
        for own in range(len(point)):
            rates[own] = point[own] if present[own] else -np.inf
        point = _normalise(rates, bounds)
    for own, rate in enumerate(_rates(point, matrix, changes, bounds, strength, linear)):
        rates[own] = rate


@kernel
def _breed(
    logs: Floats,
    generations: int,
    matrix: Floats,
    changes: Floats,
    bounds: Ints,
    strength: float,
    linear: bool,
) -> None:
    for _ in range(generations):
        earned = _earnings(_normalise(logs, bounds), matrix)
        for part in range(len(bounds) - 1):
            top = -np.inf
            for own in range(bounds[part], bounds[part + 1]):
                logs[own] += log_fitness(earned[own], strength, linear)
                top = max(top, logs[own])
            for own in range(bounds[part], bounds[part + 1]):
                logs[own] -= top
        if len(changes):
            births = _normalise(logs, bounds)
            for own in range(len(logs)):
                logs[own] = np.log(_inflow(births, changes, own))
