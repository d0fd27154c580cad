"""Machines and look-up tables, as genes."""

from abc import ABC, abstractmethod

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Ints
from arena.engine.machine import Machine
from arena.learners.search.spaces import MAX_GENES, Space
from arena.solvers.repeated.partition import reachable
from arena.strategies.constructors import memory_n

_FIRST_STATES = 4
_SLIPS_ON_A_WALK = 0.1
_MEAN_WALK = 8


class Genome(Space, ABC):
    """A space whose candidates are machines."""

    @abstractmethod
    def machine(self, genes: Ints, name: str = "candidate") -> Machine: ...

    def decode(self, genes: Ints) -> list[Machine]:
        return [self.machine(row) for row in genes]


class Tables(Genome):
    """Look-up tables on the last `depth` turns, and an opening. Chances of C take `levels` even steps from 1 to 0."""

    def __init__(self, depth: int = 2, *, levels: int = 2) -> None:
        self.depth, self.levels = (
            whole_number(depth, "depth", most=8),
            whole_number(levels, "levels", least=2),
        )
        super().__init__([self.levels] * (self.depth + 4**self.depth))

    def machine(self, genes: Ints, name: str = "candidate") -> Machine:
        chances = 1 - genes / (self.levels - 1)
        return memory_n(chances[self.depth :], chances[: self.depth].tolist(), name)


class Machines(Genome):
    """Deterministic machines of up to `states` states, over C and D or over `actions` of a game's own.

    A state's genes are its action and then its next states [mine, theirs]. Machines start small, and
    grow when a change gives one transition its own copy of the state that it leads to.
    """

    def __init__(self, states: int = 16, *, actions: tuple[int, int] | None = None) -> None:
        self.roles, self.actions = actions is None, actions or (2, 2)
        moves = self.actions[0] * self.actions[1]
        self.states = whole_number(states, "states", most=MAX_GENES // (1 + moves))
        super().__init__([self.actions[0], *[self.states] * moves] * self.states)

    def machine(self, genes: Ints, name: str = "candidate") -> Machine:
        table = genes.reshape(self.states, -1)
        used = _reachable(table)
        numbers = np.zeros(self.states, dtype=np.int64)
        numbers[used] = np.arange(len(used))
        targets = numbers[table[used, 1:]].reshape(-1, *self.actions)
        return Machine(np.eye(self.actions[0])[table[used, 0]], targets, name, roles=self.roles)

    def sample(self, count: int, generator: np.random.Generator) -> Ints:
        genes = super().sample(count, generator)
        genes.reshape(count, self.states, -1)[:, :, 1:] %= _FIRST_STATES
        return genes

    def neighbours(self, genes: Ints, generator: np.random.Generator) -> Ints:
        changed = genes.copy()
        for table in changed.reshape(len(genes), self.states, -1):
            self._change(table, generator)
        return changed

    def _change(self, table: Ints, generator: np.random.Generator) -> None:
        used = _reachable(table)
        state, column = self._walk(table, generator)
        kind = generator.random()
        if kind < 0.5 and len(used) < self.states:
            copy = int(np.setdiff1d(np.arange(self.states), used)[0])
            target = table[state, column]
            table[copy] = table[target]
            if generator.random() < 0.5:
                table[copy, 1:][table[copy, 1:] == target] = copy
            table[state, column] = copy
            state, column = (
                copy,
                self._column(table, copy, int(generator.integers(self.actions[1])), generator),
            )
            kind = generator.random()
        if kind % 0.5 < 0.15 and self.actions[0] > 1:
            # The rows change places, so the state still answers the opponent as it did.
            old = table[state, 0]
            new = table[state, 0] = (old + generator.integers(1, self.actions[0])) % self.actions[0]
            rows = table[state, 1:].reshape(self.actions)
            rows[[old, new]] = rows[[new, old]]
        else:
            others = [each for each in (*used, state) if each != table[state, column]] or used
            table[state, column] = others[generator.integers(len(others))]

    def _walk(self, table: Ints, generator: np.random.Generator) -> tuple[int, int]:
        """The last transition of a short match with a random opponent, so that changes fall where play goes."""
        habits = generator.dirichlet(np.full(self.actions[1], 0.7))
        state = following = column = 0
        for theirs in generator.choice(len(habits), generator.geometric(1 / _MEAN_WALK), p=habits):
            state, column = following, self._column(table, following, theirs, generator)
            following = table[state, column]
        return state, column

    def _column(self, table: Ints, state: int, theirs: int, generator: np.random.Generator) -> int:
        slips = generator.random() < _SLIPS_ON_A_WALK
        mine = generator.integers(self.actions[0]) if slips else table[state, 0]
        return int(1 + mine * self.actions[1] + theirs)


def _reachable(table: Ints) -> list[int]:
    return reachable(np.eye(1, len(table))[0], table[:, 1:], np.ones(1))
