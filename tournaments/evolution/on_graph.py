"""A population on a graph, made ready for the compiled steps."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.core.jobs import State
from arena.jit.kernels import kernel
from arena.tournaments.evolution import graph_births as births
from arena.tournaments.evolution import graph_steps as rules
from arena.tournaments.evolution.networks import Network, Sparse
from arena.tournaments.evolution.selection import (
    BEST_NEIGHBOUR,
    BIRTH_DEATH,
    DEATH_BIRTH,
    FERMI,
    WRIGHT_FISHER,
    Selection,
)
from arena.tournaments.evolution.stepping import NO_LOG, Log, stepping

_EDGES_EACH_CALL = 4_000_000
_NODES_IN_CACHE = 30_000
_RULES = {
    FERMI: rules.fermi,
    DEATH_BIRTH: rules.death_birth,
    WRIGHT_FISHER: rules.wright_fisher,
    BEST_NEIGHBOUR: rules.best_neighbour,
    births.Bands: births.by_bands,
    births.Tree: births.by_tree,
}
_LOOKS_AHEAD = {FERMI: rules.look_ahead, DEATH_BIRTH: rules.look_ahead, births.Bands: births.look_ahead}


def graph_payoffs(payoffs: Floats, selection: Selection, network: Network) -> Floats:
    """The payoffs to work with. In a total over unlike degrees a constant does count, so it stays."""
    return np.array(payoffs, order="C") if network.total else selection.levelled(payoffs)


class OnGraph:
    """The state is each node's strategy and earnings, the counts, and what birth-death draws parents from."""

    def __init__(self, payoffs: Floats, selection: Selection, network: Network) -> None:
        self.size, self.strategy_count, self.rule = network.size, len(payoffs), selection.code
        self.payoffs = graph_payoffs(payoffs, selection, network)
        offsets, nodes, weights = _rows(network.matches)
        self.matches = offsets, nodes, weights[:0] if (weights == 1).all() else weights
        offsets, nodes, weights = _rows(network.candidates(self.rule))
        if np.array_equal(offsets, self.matches[0]) and np.array_equal(nodes, self.matches[1]):
            offsets, nodes, _ = self.matches  # One copy is read from memory, and not two.
        alike = self.rule == BEST_NEIGHBOUR or (weights == weights[:1]).all()
        self.candidates = offsets, nodes, weights[:0] if alike else _running_sums(offsets, weights)
        lowest, top = selection.logs(np.array(network.payoff_range(self.payoffs)))
        scales = network.scales
        self.fitness = (
            scales[:1] if (scales == scales[0]).all() else scales,
            selection.strength,
            selection.linear,
            top,
        )
        self.parents = (
            births.parents_for(top - lowest, selection.linear) if self.rule == BIRTH_DEATH else None
        )
        self._widest = int(np.diff(offsets).max())
        self._replaced = self.size if selection.all_at_once else 1
        degrees = np.diff(self.matches[0])
        # Offspring land on a node about as often as it has neighbours; those who revise are drawn evenly.
        edges = np.average(degrees, weights=degrees if self.parents else None)
        self.stride = 1 + int(_EDGES_EACH_CALL / edges / self._replaced)

    def begin(self, counts: Ints, key: int) -> State:
        """With the strategies scattered at random."""
        lined_up = np.repeat(np.arange(len(counts)), counts)
        return self.place(np.random.default_rng(key % 2**64).permutation(lined_up))

    def place(self, strategies: Ints) -> State:
        state: State = {
            "strategies": strategies.astype(np.int16),
            "counts": np.bincount(strategies, minlength=self.strategy_count),
            "earned": np.empty(self.size),
        }
        rules.earn(self.payoffs, self.matches, state["strategies"], state["earned"])
        self.weigh(state)
        return state

    def weigh(self, state: State) -> None:
        """Take note of new earnings."""
        if self.parents:
            self.parents.weigh(state, self.fitness)

    def _room(self) -> tuple[Floats, Array]:
        return np.empty(self._widest), np.empty(self._replaced, np.int16)

    def advance(
        self, state: State, key: int, first: int, last: int, mutation: float, log: Log = NO_LOG
    ) -> int:
        population = state["strategies"], state["counts"], state["earned"]
        spare = self.parents.spare(state) if self.parents else self._room()
        model = self.payoffs, self.matches, self.candidates, self.fitness, population, spare
        rule: Any = type(self.parents) if self.parents else self.rule
        return _steps(rule, self.size > _NODES_IN_CACHE)(
            model, state["counts"], mutation, key, first, last, log
        )


@functools.cache
def _steps(rule: Any, large: bool) -> Callable[..., int]:
    return (
        stepping(_RULES[rule], _LOOKS_AHEAD[rule])
        if large and rule in _LOOKS_AHEAD
        else stepping(_RULES[rule])
    )


def _rows(matrix: Sparse) -> tuple[Ints, Array, Floats]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data


@kernel
def _running_sums(offsets: Ints, weights: Floats) -> Floats:
    sums = weights.copy()
    for row in range(len(offsets) - 1):
        for edge in range(offsets[row] + 1, offsets[row + 1]):
            sums[edge] += sums[edge - 1]
    return sums
