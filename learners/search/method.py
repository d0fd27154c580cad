"""The one interface of all search methods."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints
from arena.learners.search.spaces import Space


@dataclass(frozen=True)
class Pool:
    """The candidates that a method keeps, and whatever else it must remember, in `notes`."""

    genes: Ints
    fitness: Floats
    notes: Floats = field(default_factory=lambda: np.zeros(0))

    def best(self, count: int) -> Pool:
        """Among equals the first wins."""
        order = np.argsort(-self.fitness, kind="stable")[:count]
        return Pool(self.genes[order], self.fitness[order], self.notes)

    def followed_by(self, other: Pool) -> Pool:
        return Pool(np.concatenate([self.genes, other.genes]), np.concatenate([self.fitness, other.fitness]))


@dataclass(frozen=True)
class Step:
    """What a method may use in one generation. `done` is the share of the generations that are over."""

    space: Space
    generator: np.random.Generator
    done: float


@dataclass(frozen=True)
class Method(ABC):
    """Settings only. All that changes is in a `Pool`, so a search can be stored and resumed.

    Attributes:
        population: how many candidates are proposed in each generation.
    """

    population: int = 100

    def __post_init__(self) -> None:
        vars(self)["population"] = whole_number(self.population, "population", most=1_000_000)

    @abstractmethod
    def begin(self, first: Pool, step: Step) -> Pool:
        """The pool to keep of a first, random population."""

    @abstractmethod
    def propose(self, pool: Pool, step: Step) -> Ints:
        """The next candidates."""

    @abstractmethod
    def select(self, pool: Pool, tried: Pool, step: Step) -> Pool:
        """The pool to keep, now that the candidates are scored."""

    def _share(self, share: float) -> int:
        return max(1, round(share * self.population))
