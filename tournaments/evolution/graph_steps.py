"""The rules of a population on a graph, as `stepping` takes them.

A `model` is (payoffs, matches, candidates, fitness, population, spare):

- `matches` and `candidates` are sparse rows (offsets, nodes, weights). The weights of `candidates`
  are running sums within a row. Weights are empty if they are all alike.
- `fitness` is (scales, strength, linear, top), where `top` is the highest log fitness there could be.
- `population` is (strategies, counts, earned), where `earned` is each node's weighted sum of payoffs.
- `spare` is room for the rule's own work: a float for each candidate, and each node's next strategy.
"""

from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats
from arena.engine.streams import draw, uniform
from arena.jit.kernels import helper, kernel
from arena.tournaments.evolution.prefetching import prefetch
from arena.tournaments.evolution.selection import log_fitness, other_than

_TIE = 1e-12
_AHEAD = 4
MOST_FETCHED = 8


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
def replace(node: int, new: int, model: Any, mutation: float, key: int, step: int) -> bool:
    """Give a node the strategy `new`, or a mutation of it. Returns whether that changed the node."""
    payoffs, matches, _, _, (strategies, counts, earned), _ = model
    offsets, opponents, weights = matches
    if uniform(key, 5 * step + 1) < mutation:
        new = other_than(new, len(counts), uniform(key, 5 * step + 4))
    if new == strategies[node]:
        return False
    old, strategies[node] = strategies[node], new
    counts[old] -= 1
    counts[new] += 1
    for edge in range(offsets[node], offsets[node + 1]):
        theirs = strategies[opponents[edge]]
        gain = payoffs[theirs, new] - payoffs[theirs, old]
        earned[opponents[edge]] += (weights[edge] if len(weights) else 1.0) * gain
    earned[node] = _earned_by(node, payoffs, matches, strategies)
    return True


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
def _by_fitness(node: int, model: Any, chance: float) -> Any:
    """The strategy of one of the node's candidates, drawn by weight times fitness."""
    _, _, (offsets, nodes, sums), fitness, (strategies, _, earned), (spare, _) = model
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
def _best(node: int, model: Any, key: int) -> Any:
    """The top scorer's strategy. In a tie the node keeps its own if it can, and else draws lots."""
    (offsets, nodes, _), scales, (strategies, _, earned) = model[2], model[3][0], model[4]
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
def look_ahead(model: Any, key: int, step: int) -> None:
    """Who revises next is known in advance, so a large graph's memory can be fetched while other steps run."""
    (offsets, nodes, _), (strategies, _, earned) = model[2], model[4]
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


@helper
def fermi(model: Any, mutation: float, key: int, step: int) -> Any:
    _, _, candidates, fitness, (strategies, _, earned), _ = model
    node = _focal(len(strategies), key, step)
    seen, new = by_weight(node, candidates, uniform(key, 5 * step + 2)), strategies[node]
    if strategies[seen] != new and uniform(key, 5 * step + 1) >= mutation:
        gap = log_fitness_of(node, earned, fitness) - log_fitness_of(seen, earned, fitness)
        new = strategies[seen] if uniform(key, 5 * step + 3) < 1 / (1 + np.exp(gap)) else new
    replace(node, new, model, mutation, key, step)
    return strategies[node]


@helper
def death_birth(model: Any, mutation: float, key: int, step: int) -> Any:
    strategies = model[4][0]
    node = _focal(len(strategies), key, step)
    replace(node, _by_fitness(node, model, uniform(key, 5 * step + 2)), model, mutation, key, step)
    return strategies[node]


@helper
def _drawn(node: int, model: Any, key: int) -> Any:
    return _by_fitness(node, model, uniform(key, 0))


def _all_at_once(choose: Any) -> Any:
    """The rule by which every node takes the strategy `choose(node, model, key)`."""

    @helper
    def generation(model: Any, mutation: float, key: int, step: int) -> Any:
        payoffs, matches, _, _, (strategies, counts, earned), (_, following) = model
        for node in range(len(strategies)):
            own = draw(draw(key, step), node)
            following[node] = choose(node, model, own)
            if mutation > 0 and uniform(own, 1) < mutation:
                following[node] = other_than(following[node], len(counts), uniform(own, 2))
        for node in range(len(strategies)):
            counts[strategies[node]] -= 1
            counts[following[node]] += 1
            strategies[node] = following[node]
        earn(payoffs, matches, strategies, earned)
        return strategies[0]

    return generation


wright_fisher, best_neighbour = _all_at_once(_drawn), _all_at_once(_best)
