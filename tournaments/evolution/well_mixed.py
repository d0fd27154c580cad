"""Steps of a well-mixed population. It is held as counts, so its size costs nothing."""

import math
from typing import Any

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.core.jobs import State
from arena.engine.streams import draw, uniform
from arena.jit.kernels import helper, kernel
from arena.tournaments.evolution.selection import (
    BIRTH_DEATH,
    FERMI,
    Selection,
    log_fitness,
    other_than,
)
from arena.tournaments.evolution.stepping import NO_LOG, Log, stepping

_WORK_EACH_CALL = 20_000_000


class WellMixed:
    """The state is `counts`, and `earned`: each strategy's mean payoff against the other individuals."""

    def __init__(self, payoffs: Floats, selection: Selection, size: int) -> None:
        self.size, self._selection, self._others = size, selection, payoffs.ndim - 1
        # [the others' strategies, own strategy], so that one change reads two rows.
        self._against = np.ascontiguousarray(selection.levelled(payoffs).reshape(len(payoffs), -1).T)
        self._steps = _GENERATIONS if selection.all_at_once else _REVISIONS
        cost = payoffs.size * self._others if self._others > 1 else len(payoffs)
        if selection.all_at_once:
            cost = len(payoffs) * (cost + 20 + math.isqrt(size))
        self.stride = 1 + _WORK_EACH_CALL // cost

    def begin(self, counts: Ints, key: int) -> State:
        state: State = {"counts": counts.copy(), "earned": np.empty(len(counts))}
        _earn(self._against, self._others, state["counts"], self.size, state["earned"])
        return state

    def advance(
        self, state: State, key: int, first: int, last: int, mutation: float, log: Log = NO_LOG
    ) -> int:
        counts, selection = state["counts"], self._selection
        population = self._against, self._others, counts, self.size, state["earned"]
        model = population, selection.code, selection.strength, selection.linear, np.zeros(2 * len(counts))
        return self._steps(model, counts, mutation, key, first, last, log)


@kernel
def _earn(against: Floats, others: int, counts: Ints, size: int, earned: Floats) -> None:
    """Mean payoffs when the `others` in a match are drawn, without replacement, from everyone else."""
    count = len(counts)
    for own in range(count):
        total = 0.0
        for group in range(len(against)):
            if others == 1:
                total += against[group, own] * (counts[group] - (group == own)) / (size - 1)
            elif counts[own]:
                total += against[group, own] * _group_chance(counts, size, own, group, others)
        earned[own] = total


@helper
def _group_chance(counts: Ints, size: int, own: int, group: int, others: int) -> float:
    """The digits of `group` are strategies. `counts` is borrowed, and put back."""
    chance, digits = 1.0, group
    counts[own] -= 1
    for drawn in range(others):
        chance *= counts[digits % len(counts)] / (size - 1 - drawn)
        counts[digits % len(counts)] -= 1
        digits //= len(counts)
    for _ in range(others):
        counts[group % len(counts)] += 1
        group //= len(counts)
    counts[own] += 1
    return chance


@helper
def _individual(counts: Ints, place: int) -> int:
    """The strategy at this place, with the population lined up by strategy."""
    strategy = 0
    for index in range(len(counts) - 1):
        place -= counts[index]
        strategy += place >= 0
    return strategy


@helper
def _weigh(counts: Ints, earned: Floats, strength: float, linear: bool, weights: Floats) -> float:
    """Each strategy's total fitness, relative to that of the fittest individual, and their sum."""
    top, total = -np.inf, 0.0
    for index in range(len(counts)):
        weights[index] = log_fitness(earned[index], strength, linear) if counts[index] else -np.inf
        top = max(top, weights[index])
    for index in range(len(counts)):
        weights[index] = counts[index] * np.exp(weights[index] - top) if counts[index] else 0.0
        total += weights[index]
    return total


@helper
def _weighted(weights: Floats, count: int, point: float) -> int:
    chosen = 0
    for index in range(count):
        chosen = index if point >= 0 and weights[index] > 0 else chosen
        point -= weights[index]
    return chosen


@helper
def _revise(model: Any, mutation: float, key: int, step: int) -> int:
    """The last of `weights` is their sum, kept under birth-death until the population changes."""
    (against, others, counts, size, earned), rule, strength, linear, weights = model
    place = int(uniform(key, 5 * step) * size)
    old = new = _individual(counts, place)
    mutates = uniform(key, 5 * step + 1) < mutation
    if counts[old] < size and rule == FERMI:
        other = int(uniform(key, 5 * step + 2) * (size - 1))
        seen = _individual(counts, other + (other >= place))
        if seen != old and not mutates:
            odds_against = np.exp(strength * (earned[old] - earned[seen]))
            new = seen if uniform(key, 5 * step + 3) < 1 / (1 + odds_against) else old
    elif counts[old] < size:
        if rule != BIRTH_DEATH or weights[-1] == 0:
            counts[old] -= rule != BIRTH_DEATH
            weights[-1] = _weigh(counts, earned, strength, linear, weights)
            counts[old] += rule != BIRTH_DEATH
        new = _weighted(weights, len(counts), uniform(key, 5 * step + 2) * weights[-1])
    if mutates:
        new = other_than(new, len(counts), uniform(key, 5 * step + 4))
    if new != old:
        counts[old] -= 1
        counts[new] += 1
        weights[-1] = 0.0
        if others > 1:
            _earn(against, others, counts, size, earned)
        else:
            for own in range(len(counts)):
                earned[own] += (against[new, own] - against[old, own]) * (1 / (size - 1))
    return new


@helper
def _breed(model: Any, mutation: float, key: int, step: int) -> int:
    """A Wright-Fisher generation: a multinomial sample, drawn as one binomial after another.

    The second half of `weights` holds the sum of each weight and the later ones.
    """
    (against, others, counts, size, earned), _, strength, linear, weights = model
    count, total, tail, left = len(counts), _weigh(counts, earned, strength, linear, weights), 0.0, size
    for index in range(count - 1, -1, -1):
        weights[index] += mutation * ((total - weights[index]) / max(count - 1, 1) - weights[index])
        tail += weights[index]
        weights[count + index] = tail
    for index in range(count):
        chance = weights[index] / weights[count + index] if left else 0.0
        counts[index] = _binomial(left, chance, uniform(draw(key, step), index))
        left -= counts[index]
    _earn(against, others, counts, size, earned)
    return _individual(counts, 0)


@helper
def _binomial(trials: int, chance: float, point: float) -> int:
    """By inversion, outwards from the mode, in about as many steps as the standard deviation."""
    if chance <= 0 or chance >= 1:
        return trials if chance >= 1 else 0
    mode = low = high = min(int((trials + 1) * chance), trials)
    ways = math.lgamma(trials + 1) - math.lgamma(mode + 1) - math.lgamma(trials - mode + 1)
    down = up = math.exp(ways + mode * math.log(chance) + (trials - mode) * math.log1p(-chance))
    odds = chance / (1 - chance)
    point -= up
    while point >= 0 and up + down > 1e-18:
        up *= odds * (trials - high) / (high + 1)
        high += 1
        point -= up
        if point < 0:
            return high
        down *= low / (odds * (trials - low + 1))
        low -= 1
        point -= down
        if point < 0:
            return low
    return mode


_REVISIONS, _GENERATIONS = stepping(_revise), stepping(_breed)
