"""Birth-death on a graph: the one rule whose step draws among all the nodes by fitness.

A `model` is as in `graph_steps`, and its `spare` is what parents are drawn from.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arrays import Floats
from arena.core.jobs import State
from arena.engine.streams import draw, uniform
from arena.jit.kernels import helper, kernel
from arena.tournaments.evolution.bands import MOST_BANDS, line_up, move, propose, stands
from arena.tournaments.evolution.graph_steps import (
    MOST_FETCHED,
    by_weight,
    log_fitness_of,
    replace,
)
from arena.tournaments.evolution.prefetching import prefetch
from arena.tournaments.evolution.sum_tree import add_up, add_up_above, draw_leaf, empty_tree, first_leaf

_BANDS = "members", "places", "starts", "sums"
_PER_LOG = 1 / math.log(2)
_LAG, _RING = 4, 64
_WIDEST_LOG_RATIO = 600


@dataclass(frozen=True)
class Bands:
    """A step takes the same time on any number of nodes."""

    count: int

    def weigh(self, state: State, fitness: Any) -> None:
        state["members"], state["places"] = (np.empty(len(state["earned"]), np.int32) for _ in range(2))
        state["starts"], state["sums"] = np.empty(self.count + 1, np.int64), np.empty(self.count)
        state.setdefault("proposals", np.zeros(1, np.int64))
        _sort(tuple(state[part] for part in _BANDS), state["earned"], fitness)

    def spare(self, state: State) -> Any:
        bands, foreseen = tuple(state[part] for part in _BANDS), state["proposals"].copy()
        return bands, state["proposals"], foreseen, np.zeros((2, _RING), np.int64)


@dataclass(frozen=True)
class Tree:
    """For fitnesses any distance apart. A step takes a time in proportion to the log of the number of nodes."""

    logs: bool

    def weigh(self, state: State, fitness: Any) -> None:
        state["tree"] = empty_tree(len(state["earned"]), self.logs)
        _plant(state["tree"], self.logs, state["earned"], fitness)

    def spare(self, state: State) -> Any:
        return state["tree"], self.logs


def parents_for(log_range: float, linear: bool) -> Bands | Tree:
    """A linear fitness is a sum, so one that lies below the last band is 0 but for rounding."""
    count = int(log_range * _PER_LOG) + 1
    return (
        Bands(min(count, MOST_BANDS))
        if linear or count <= MOST_BANDS
        else Tree(log_range > _WIDEST_LOG_RATIO)
    )


@helper
def _depth(node: int, bands: Any, earned: Floats, fitness: Any) -> Any:
    depth = (fitness[3] - log_fitness_of(node, earned, fitness)) * _PER_LOG
    return min(max(depth, 0.0), len(bands[3]) - 1e-13)


@kernel
def _sort(bands: Any, earned: Floats, fitness: Any) -> None:
    depths = np.empty(len(earned))
    for node in range(len(earned)):
        depths[node] = _depth(node, bands, earned, fitness)
    line_up(bands, depths)


@helper
def _proposed(bands: Any, stream: int, proposal: int) -> Any:
    return propose(bands, uniform(stream, 4 * proposal), draw(stream, 4 * proposal + 1))


@helper
def look_ahead(model: Any, key: int, step: int) -> None:
    """Fetch what coming proposals will likely need, so that the waits for memory overlap with the work.

    Each link is followed `_LAG` proposals after it was fetched. `seen` is a ring. Its first row holds
    a proposal's place in line and then its parent; its second the child, or node 0 if that would not change.
    """
    _, (offsets, opponents, _), candidates, _, (strategies, _, earned), (bands, made, foreseen, seen) = model
    (members, places, _, _), stream = bands, draw(key, -2)
    for proposal in range(foreseen[0], made[0] + 8 * _LAG):
        slot = proposal % _RING
        seen[0, slot] = max(_proposed(bands, stream, proposal), 0)
        prefetch(members, seen[0, slot])
        slot = (proposal - _LAG) % _RING
        parent = seen[0, slot] = members[seen[0, slot]]
        prefetch(candidates[0], parent)
        prefetch(strategies, parent)
        prefetch(earned, parent)
        prefetch(candidates[1], candidates[0][seen[0, (proposal - 2 * _LAG) % _RING]])
        slot = (proposal - 3 * _LAG) % _RING
        child = by_weight(seen[0, slot], candidates, uniform(stream, 4 * (proposal - 3 * _LAG) + 3))
        seen[1, slot] = child
        prefetch(strategies, child)
        prefetch(offsets, child)
        slot = (proposal - 4 * _LAG) % _RING
        child = seen[1, slot] = seen[1, slot] * (strategies[seen[1, slot]] != strategies[seen[0, slot]])
        prefetch(opponents, offsets[child])
        prefetch(places, child)
        prefetch(earned, child)
        child = seen[1, (proposal - 5 * _LAG) % _RING]
        for edge in range(offsets[child], min(offsets[child + 1], offsets[child] + MOST_FETCHED)):
            prefetch(strategies, opponents[edge])
            prefetch(earned, opponents[edge])
            prefetch(places, opponents[edge])
        child = seen[1, (proposal - 6 * _LAG) % _RING]
        prefetch(members, places[child])
        for edge in range(offsets[child], min(offsets[child + 1], offsets[child] + MOST_FETCHED)):
            prefetch(members, places[opponents[edge]])
    foreseen[0] = made[0] + 8 * _LAG


@helper
def by_bands(model: Any, mutation: float, key: int, step: int) -> Any:
    _, (offsets, opponents, _), candidates, fitness, (strategies, _, earned), (bands, made, _, _) = model
    stream = draw(key, -2)
    while True:
        proposal = made[0]
        made[0] += 1
        place = _proposed(bands, stream, proposal)
        parent = bands[0][max(place, 0)]
        if place >= 0 and stands(_depth(parent, bands, earned, fitness), uniform(stream, 4 * proposal + 2)):
            break
    node = by_weight(parent, candidates, uniform(stream, 4 * proposal + 3))
    if replace(node, strategies[parent], model, mutation, key, step):
        for edge in range(offsets[node] - 1, offsets[node + 1]):
            changed = node if edge < offsets[node] else opponents[edge]
            move(bands, changed, int(_depth(changed, bands, earned, fitness)))
    return strategies[node]


@helper
def _set_leaf(tree: Floats, logs: bool, node: int, earned: Floats, fitness: Any) -> None:
    log = log_fitness_of(node, earned, fitness)
    tree[first_leaf(tree) + node] = log if logs else np.exp(log - fitness[3])


@kernel
def _plant(tree: Floats, logs: bool, earned: Floats, fitness: Any) -> None:
    for node in range(len(earned)):
        _set_leaf(tree, logs, node, earned, fitness)
    for node in range(first_leaf(tree) - 1, -1, -1):
        add_up(tree, node, logs)


@helper
def by_tree(model: Any, mutation: float, key: int, step: int) -> Any:
    _, (offsets, opponents, _), candidates, fitness, (strategies, _, earned), (tree, logs) = model
    parent = draw_leaf(tree, uniform(key, 5 * step), logs)
    node = by_weight(parent, candidates, uniform(key, 5 * step + 2))
    if replace(node, strategies[parent], model, mutation, key, step):
        for edge in range(offsets[node] - 1, offsets[node + 1]):
            changed = node if edge < offsets[node] else opponents[edge]
            _set_leaf(tree, logs, changed, earned, fitness)
            add_up_above(tree, changed, logs)
    return strategies[node]
