"""The genetic algorithm."""

from dataclasses import dataclass

import numpy as np

from arena.core.arguments import probability
from arena.core.arrays import Ints
from arena.learners.search.method import Method, Pool, Step


@dataclass(frozen=True)
class Genetic(Method):
    """Parents are the better of two at random, and compete with their children for a place.

    Attributes:
        survivors: how many are kept, as a share of `population`.
        crossover: the chance that a child takes its genes after a random point from a second parent.
        mutation: the chance of one change to a child, and then of each further one.
    """

    population: int = 300
    survivors: float = 0.2
    crossover: float = 0.8
    mutation: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        probability(self.survivors, "survivors")
        probability(self.crossover, "crossover")
        probability(self.mutation, "mutation", below_one=True)

    def begin(self, first: Pool, step: Step) -> Pool:
        return first.best(self._share(self.survivors))

    def propose(self, pool: Pool, step: Step) -> Ints:
        generator, (kept, length) = step.generator, pool.genes.shape
        # The pool is sorted, so the lower of two places is the fitter.
        first, second = pool.genes[generator.integers(kept, size=(2, 2, self.population)).min(axis=0)]
        crossed = generator.random(self.population) < self.crossover
        cuts = np.where(crossed, generator.integers(length, size=self.population), length)
        children: Ints = np.where(np.arange(length) < cuts[:, None], first, second)
        # A child of one parent always changes, as a plain copy would waste a trial.
        changes = generator.geometric(1 - self.mutation, self.population) - crossed
        for done in range(changes.max()):
            children[changes > done] = step.space.neighbours(children[changes > done], generator)
        return children

    def select(self, pool: Pool, tried: Pool, step: Step) -> Pool:
        # Children win ties, so the pool drifts across level ground.
        return self.begin(tried.followed_by(pool), step)
