"""The compiled steps of a population on a graph.

`matches` and `candidates` are sparse rows (offsets, nodes, weights); the weights of `candidates` are
running sums within a row, or empty if they are all alike. `earned` is each node's weighted sum of
payoffs. `fitness` is (scales, strength, linear, top): `top` is the highest log fitness there could be.
`population` is (strategies, counts, earned).
"""

from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.engine.streams import draw, uniform
from arena.jit.kernels import helper, kernel
from arena.tournaments.evolution.prefetching import prefetch
from arena.tournaments.evolution.selection import FERMI, WRIGHT_FISHER, log_fitness, other_than

_TIE = 1e-12
_AHEAD = 4
MOST_FETCHED, NODES_IN_CACHE = 8, 30_000


@helper
def _earned_by(node: int, payoffs: Floats, matches: Any, strategies: Array) -> float:
    offsets, opponents, weights = matches
    total = 0.0
    for edge in range(offsets[node], offsets[node + 1]):
        total += (weights[edge] if len(weights) else 1.0) * payoffs[
            strategies[node], strategies[opponents[edge]]
        ]
    return total


@kernel
def earn(payoffs: Floats, matches: Any, strategies: Array, earned: Floats) -> None:
    for node in range(len(strategies)):
        earned[node] = _earned_by(node, payoffs, matches, strategies)


@helper
def change(node: int, new: int, payoffs: Floats, matches: Any, population: Any) -> None:
    """Give a node another strategy, and it and its opponents their new earnings."""
    strategies, counts, earned = population
    offsets, opponents, weights = matches
    old, strategies[node] = strategies[node], new
    counts[old] -= 1
    counts[new] += 1
    for edge in range(offsets[node], offsets[node + 1]):
        theirs = strategies[opponents[edge]]
        gain = payoffs[theirs, new] - payoffs[theirs, old]
        earned[opponents[edge]] += (weights[edge] if len(weights) else 1.0) * gain
    earned[node] = _earned_by(node, payoffs, matches, strategies)


@helper
def log_fitness_of(node: int, earned: Floats, fitness: Any) -> Any:
    scales, strength, linear, _ = fitness
    return log_fitness(earned[node] * scales[min(node, len(scales) - 1)], strength, linear)


@helper
def by_weight(node: int, candidates: Any, chance: float) -> Any:
    """One of the node's candidates, or the node itself if it has none."""
    offsets, nodes, sums = candidates
    low, high = offsets[node], offsets[node + 1] - 1
    if high < low:
        return node
    if len(sums) == 0:
        return nodes[low + int(chance * (high - low + 1))]
    point = chance * sums[high]
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if point < sums[middle] else (middle + 1, high)
    return nodes[low]


@helper
def _by_fitness(
    node: int, candidates: Any, strategies: Array, earned: Floats, fitness: Any, chance: float, spare: Floats
) -> Any:
    """The strategy of one of the node's candidates, drawn by weight times fitness."""
    offsets, nodes, sums = candidates
    low, count = offsets[node], offsets[node + 1] - offsets[node]
    strategy, alike = strategies[nodes[low] if count else node], True
    for index in range(count):
        alike &= strategies[nodes[low + index]] == strategy
    if alike:
        return strategy
    top, total = -np.inf, 0.0
    for index in range(count):
        spare[index] = log_fitness_of(nodes[low + index], earned, fitness)
        top = max(top, spare[index])
    for index in range(count):
        weight = sums[low + index] - (sums[low + index - 1] if index else 0.0) if len(sums) else 1.0
        total += weight * np.exp(spare[index] - top)
        spare[index] = total
    index = 0
    while index < count - 1 and spare[index] <= chance * total:
        index += 1
    return strategies[nodes[low + index]]


@helper
def _best(node: int, candidates: Any, strategies: Array, earned: Floats, scales: Floats, key: int) -> Any:
    """The top scorer's strategy. In a tie the node keeps its own if it can, and else draws lots."""
    offsets, nodes, _ = candidates
    top, chosen, tied = -np.inf, strategies[node], 0
    for edge in range(offsets[node], offsets[node + 1]):
        top = max(top, earned[nodes[edge]] * scales[min(nodes[edge], len(scales) - 1)])
    for edge in range(offsets[node], offsets[node + 1]):
        other = nodes[edge]
        if earned[other] * scales[min(other, len(scales) - 1)] >= top - _TIE * abs(top):
            if strategies[other] == strategies[node]:
                return strategies[node]
            tied += 1
            if strategies[other] != chosen and uniform(key, 3 + tied) * tied < 1:
                chosen = strategies[other]
    return chosen


@helper
def _focal(size: int, key: int, step: int) -> int:
    return int(uniform(key, 5 * step) * size)


@helper
def _look_ahead(offsets: Ints, nodes: Array, strategies: Array, earned: Floats, key: int, step: int) -> None:
    """Who revises next is known in advance, so a large graph's memory can be fetched while other steps run."""
    prefetch(offsets, _focal(len(strategies), key, step + 3 * _AHEAD))
    prefetch(nodes, offsets[_focal(len(strategies), key, step + 2 * _AHEAD)])
    node = _focal(len(strategies), key, step + _AHEAD)
    prefetch(strategies, node)
    prefetch(earned, node)
    for edge in range(offsets[node], min(offsets[node + 1], offsets[node] + MOST_FETCHED)):
        prefetch(strategies, nodes[edge])
        prefetch(earned, nodes[edge])


@kernel
def meeting(candidates: Any, size: int, key: int, step: int) -> tuple[int, int]:
    """Who will revise at this step, and under the Fermi rule whom it will look at."""
    node = _focal(size, key, step)
    return node, by_weight(node, candidates, uniform(key, 5 * step + 2))


@kernel
def one_at_a_time(
    payoffs: Floats,
    matches: Any,
    candidates: Any,
    fitness: Any,
    population: tuple[Array, Ints, Floats],
    spare: Floats,
    rule: int,
    mutation: float,
    key: int,
    first: int,
    last: int,
) -> int:
    """Take the steps from `first` to `last`. Stop early, and say where, once nothing can change."""
    strategies, counts, earned = population
    size = len(strategies)
    for step in range(first, last):
        if mutation == 0 and counts[strategies[0]] == size:
            return step
        if size > NODES_IN_CACHE:
            _look_ahead(candidates[0], candidates[1], strategies, earned, key, step)
        mutates, chance = uniform(key, 5 * step + 1) < mutation, uniform(key, 5 * step + 2)
        node = _focal(size, key, step)
        if rule == FERMI:
            model, new = by_weight(node, candidates, chance), strategies[node]
            if strategies[model] != new and not mutates:
                gap = log_fitness_of(node, earned, fitness) - log_fitness_of(model, earned, fitness)
                new = strategies[model] if uniform(key, 5 * step + 3) < 1 / (1 + np.exp(gap)) else new
        else:
            new = _by_fitness(node, candidates, strategies, earned, fitness, chance, spare)
        if mutates:
            new = other_than(new, len(counts), uniform(key, 5 * step + 4))
        if new != strategies[node]:
            change(node, new, payoffs, matches, population)
    return last


@kernel
def all_at_once(
    payoffs: Floats,
    matches: Any,
    candidates: Any,
    fitness: Any,
    population: tuple[Array, Ints, Floats],
    spare: Floats,
    rule: int,
    mutation: float,
    key: int,
    first: int,
    last: int,
) -> int:
    """`one_at_a_time` for the rules whose step is a generation."""
    strategies, counts, earned = population
    following = np.empty_like(strategies)
    for step in range(first, last):
        if mutation == 0 and counts[strategies[0]] == len(strategies):
            return step
        for node in range(len(strategies)):
            own = draw(draw(key, step), node)
            if rule == WRIGHT_FISHER:
                new = _by_fitness(node, candidates, strategies, earned, fitness, uniform(own, 0), spare)
            else:
                new = _best(node, candidates, strategies, earned, fitness[0], own)
            if mutation > 0 and uniform(own, 1) < mutation:
                new = other_than(new, len(counts), uniform(own, 2))
            following[node] = new
        for node in range(len(strategies)):
            counts[strategies[node]] -= 1
            counts[following[node]] += 1
            strategies[node] = following[node]
        earn(payoffs, matches, strategies, earned)
    return last
