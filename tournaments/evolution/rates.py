"""The compiled equations of infinite populations, whose shares stand in one vector.

A `model` is (against, mutation, bounds, strength, linear, work, groups):

- `against` is [opponent, own strategy]; in a game of more players, a row for every list of opponents.
- `mutation` is (changes, chances): a matrix [parent, offspring], or if that has no rows, each
  population's chance of any other strategy. Both are empty if nothing mutates.
- `bounds` are where each population starts, and the last ends.
- `work` has three rows as long as the shares, and `groups` a place for each row of `against`.
"""

import math
from typing import Any

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper, uncounted_kernel
from arena.tournaments.evolution.selection import log_fitness

# Logarithms of shares: one that no longer shows in a sum of payoffs, and one that is 0 as a float.
_UNFELT, _UNDERFLOW = -40.0, -746.0


def interpreted_seconds(model: Any) -> float:
    """About how long one derivative or generation takes if it is not compiled."""
    return float(4e-7 * (model[0].size + 20 * len(model[0])))


@helper
def _normalise(logs: Floats, bounds: Ints, least: float, shares: Floats) -> None:
    """The shares that these logarithms are in proportion to; 0 where one is `least` below the greatest."""
    for part in range(len(bounds) - 1):
        top, total = -np.inf, 0.0
        for own in range(bounds[part], bounds[part + 1]):
            top = max(top, logs[own])
        for own in range(bounds[part], bounds[part + 1]):
            shares[own] = 0.0 if logs[own] - top < least else math.exp(logs[own] - top)
            total += shares[own]
        for own in range(bounds[part], bounds[part + 1]):
            shares[own] /= total


@helper
def _mix(weights: Floats, rows: Floats, mixed: Floats) -> None:
    """`weights @ rows`, without reading the rows of the extinct."""
    for column in range(len(mixed)):
        mixed[column] = 0.0
    # Four rows at a time, or writing the sums would take longer than adding to them.
    first = second = third = held = 0  # The rows that wait, and how many.
    for row in range(len(rows)):
        if weights[row] == 0:
            continue
        if held == 3:
            a, b, c, d = weights[first], weights[second], weights[third], weights[row]
            for column in range(len(mixed)):
                mixed[column] += (a * rows[first, column] + b * rows[second, column]) + (
                    c * rows[third, column] + d * rows[row, column]
                )
        first, second, third, held = row, first, second, (held + 1) % 4
    for _ in range(held):
        a = weights[first]
        for column in range(len(mixed)):
            mixed[column] += a * rows[first, column]
        first, second = second, third


@helper
def _earn(shares: Floats, against: Floats, groups: Floats, earned: Floats) -> None:
    count = known = len(shares)
    for own in range(count):
        groups[own] = shares[own]
    while known < len(groups):
        known *= count
        for group in range(known - 1, -1, -1):
            groups[group] = groups[group // count] * shares[group % count]
    _mix(groups, against, earned)


@helper
def _mutate(births: Floats, mutation: Any, bounds: Ints, offspring: Floats) -> None:
    changes, chances = mutation
    if len(changes):
        _mix(births, changes, offspring)
    for part in range(len(chances)):
        total, each = 0.0, chances[part] / max(bounds[part + 1] - bounds[part] - 1, 1)
        for own in range(bounds[part], bounds[part + 1]):
            total += births[own]
        for own in range(bounds[part], bounds[part + 1]):
            offspring[own] = (1 - chances[part]) * births[own] + each * (total - births[own])


@uncounted_kernel
def derivative(point: Floats, model: Any, rates: Floats) -> None:
    """How fast `point` changes. It holds the shares, or if nothing mutates their logarithms."""
    against, mutation, bounds, strength, linear, work, groups = model
    mutating, births, offspring = len(mutation[0]) + len(mutation[1]) > 0, work[1], work[2]
    shares = point if mutating else work[0]
    if not mutating:
        _normalise(point, bounds, _UNFELT, shares)
    _earn(shares, against, groups, rates)
    if mutating:
        for own in range(len(shares)):
            # Under linear fitness mutants come in proportion to fitness, and otherwise at a steady rate.
            births[own] = shares[own] * (1 - strength + strength * rates[own] if linear else 1.0)
        _mutate(births, mutation, bounds, offspring)
    for part in range(len(bounds) - 1):
        mean, total = 0.0, 0.0
        for own in range(bounds[part], bounds[part + 1]):
            mean += shares[own] * rates[own]
            total += shares[own]
        mean /= total
        for own in range(bounds[part], bounds[part + 1]):
            rates[own] = strength * (rates[own] - mean)
            if mutating:
                rates[own] = rates[own] * shares[own] + offspring[own] - births[own]


@uncounted_kernel
def breed(logs: Floats, model: Any, first: int, last: int, log: Any) -> None:
    """In each generation, shares are multiplied by fitness. `log` is the generations to keep, and rows for them."""
    against, mutation, bounds, strength, linear, work, groups = model
    shares, earned, offspring = work[0], work[1], work[2]
    (steps, path), sample = log, 0
    for generation in range(first, last):
        _normalise(logs, bounds, _UNDERFLOW, shares)
        _earn(shares, against, groups, earned)
        for part in range(len(bounds) - 1):
            top = -np.inf
            for own in range(bounds[part], bounds[part + 1]):
                logs[own] += log_fitness(earned[own], strength, linear)
                top = max(top, logs[own])
            for own in range(bounds[part], bounds[part + 1]):
                logs[own] -= top
        if len(mutation[0]) + len(mutation[1]):
            _normalise(logs, bounds, _UNDERFLOW, shares)
            _mutate(shares, mutation, bounds, offspring)
            for own in range(len(logs)):
                logs[own] = np.log(offspring[own])
        if generation + 1 == steps[sample]:
            for own in range(len(logs)):
                path[sample, own] = logs[own]
            sample += 1
