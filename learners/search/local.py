"""Methods that move from a candidate to its neighbour."""

from dataclasses import dataclass

import numpy as np

from arena.core.arguments import float_array, whole_number
from arena.core.arrays import Ints
from arena.core.errors import InputError
from arena.learners.search.method import Method, Pool, Step


@dataclass(frozen=True)
class HillClimbing(Method):
    """Moves to the best of `population` random neighbours, unless it is worse.

    It restarts from a random candidate after `patience` generations without a gain.
    """

    population: int = 50
    patience: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number(self.patience, "patience")

    def begin(self, first: Pool, step: Step) -> Pool:
        best = first.best(1)
        return Pool(best.genes, best.fitness, np.zeros(1))

    def propose(self, pool: Pool, step: Step) -> Ints:
        if pool.notes[0] >= self.patience:
            return step.space.sample(self.population, step.generator)
        return step.space.neighbours(pool.genes.repeat(self.population, axis=0), step.generator)

    def select(self, pool: Pool, tried: Pool, step: Step) -> Pool:
        if pool.notes[0] >= self.patience or tried.fitness.max() > pool.fitness[0]:
            return self.begin(tried, step)
        best = tried.followed_by(pool).best(1)
        return Pool(best.genes, best.fitness, pool.notes + 1)


@dataclass(frozen=True)
class Annealing(Method):
    """`population` separate chains, each taking a loss d with chance exp(-d / T) (Kirkpatrick et al. 1983).

    T falls geometrically from `temperature` to a thousandth of it. By default it starts at the
    standard deviation of the first population's fitness.
    """

    population: int = 20
    temperature: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.temperature is not None and float_array(self.temperature, "temperature") <= 0:
            raise InputError(f"temperature is {self.temperature}; give a number above 0")

    def begin(self, first: Pool, step: Step) -> Pool:
        return Pool(first.genes, first.fitness, np.array([self.temperature or first.fitness.std() or 1.0]))

    def propose(self, pool: Pool, step: Step) -> Ints:
        return step.space.neighbours(pool.genes, step.generator)

    def select(self, pool: Pool, tried: Pool, step: Step) -> Pool:
        allowance = pool.notes[0] * 1e-3**step.done * step.generator.exponential(size=len(pool.fitness))
        taken = pool.fitness - tried.fitness <= allowance
        genes = np.where(taken[:, None], tried.genes, pool.genes)
        return Pool(genes, np.where(taken, tried.fitness, pool.fitness), pool.notes)
