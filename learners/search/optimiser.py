"""The loop that runs any method on any objective."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError
from arena.engine.streams import settle_seed
from arena.learners.search.distributions import CrossEntropy, Mimic
from arena.learners.search.genetic_algorithm import Genetic
from arena.learners.search.local import Annealing, HillClimbing
from arena.learners.search.method import Method, Pool, Step
from arena.learners.search.spaces import Space

if TYPE_CHECKING:
    import pandas as pd

METHODS: dict[str, Callable[..., Method]] = {
    "hill-climbing": HillClimbing,
    "annealing": Annealing,
    "genetic": Genetic,
    "mimic": Mimic,
    "cross-entropy": CrossEntropy,
}


@dataclass(frozen=True)
class Generation:
    """Where a search stands: its pool, its best candidate, and the mean fitness of those just tried."""

    number: int
    evaluations: int
    pool: Pool
    best: Pool
    mean: float

    @property
    def row(self) -> tuple[float, float, float]:
        return self.evaluations, self.best.fitness[0], self.mean


@dataclass(frozen=True)
class SearchResult:
    """The best candidate that a search found. No method proves that there is none better.

    Attributes:
        method: the method and its settings.
        history: for each generation, the evaluations so far, and the best and the mean fitness.
    """

    best: Any
    fitness: float
    method: str
    seed: int
    history: Floats = dataclasses.field(repr=False)

    @property
    def evaluations(self) -> int:
        return int(self.history[-1, 0])

    @property
    def curve(self) -> pd.DataFrame:
        import pandas as pd

        table = pd.DataFrame(self.history, columns=["evaluations", "best", "mean"])
        return table.astype({"evaluations": int}).rename_axis("generation")


def get_method(method: Method | str) -> Method:
    return method if isinstance(method, Method) else METHODS[one_of(method, "method", METHODS)]()


@dataclass(frozen=True)
class Search:
    """`score(genes, generation)` is called once for each generation.

    If scores are `noisy`, the pool is scored again beside the new candidates, so that a lucky score
    does not last.
    """

    score: Callable[[Ints, int], Floats]
    space: Space
    method: Method
    generations: int
    seed: int
    noisy: bool = False

    def after(self, last: Generation | None) -> Generation:
        """The next generation, which depends on nothing but `last` and the settings."""
        number, method = 0 if last is None else last.number + 1, self.method
        step = Step(self.space, np.random.default_rng([self.seed, number]), number / self.generations)
        if last is None:
            genes = self.space.sample(method.population, step.generator)
            first = Pool(genes, self.score(genes, number))
            return Generation(
                number, len(genes), method.begin(first, step), first.best(1), first.fitness.mean()
            )
        genes = method.propose(last.pool, step)
        trying = np.concatenate([genes, last.pool.genes]) if self.noisy else genes
        scored = Pool(trying, self.score(trying, number))
        tried, kept, best = Pool(genes, scored.fitness[: len(genes)]), last.pool, scored.best(1)
        if self.noisy:
            kept = dataclasses.replace(kept, fitness=scored.fitness[len(genes) :])
        elif last.best.fitness[0] >= best.fitness[0]:
            best = last.best
        pool = method.select(kept, tried, step)
        return Generation(number, last.evaluations + len(trying), pool, best, tried.fitness.mean())


def maximise(
    objective: Callable[[Any], Any],
    space: Space,
    method: Method | str = "genetic",
    *,
    generations: int = 200,
    target: float | None = None,
    vectorised: bool = True,
    seed: int | None = None,
) -> SearchResult:
    """Search `space` for the candidate with the highest `objective`, stopping early at `target`.

    The objective takes a whole population and gives a score for each; or, if not `vectorised`, one
    candidate at a time.

    >>> maximise(lambda bits: bits.sum(axis=1), Space.bits(8), "hill-climbing", seed=1).best
    array([1, 1, 1, 1, 1, 1, 1, 1])
    """
    chosen, seed = get_method(method), settle_seed(seed)
    if not isinstance(space, Space):
        raise InputError(f"space is {space!r:.60}; give Space.bits(n), Space(sizes) or Box(low, high)")

    def score(genes: Ints, _: int) -> Floats:
        candidates = space.decode(genes.copy())
        scores = np.asarray(
            objective(candidates) if vectorised else [objective(one) for one in candidates], float
        )
        if scores.shape != (len(genes),):
            raise InputError(
                f"the objective gave shape {scores.shape} for {len(genes)} candidates; "
                "give one score for each, or pass vectorised=False"
            )
        if not np.isfinite(scores).all():
            raise InputError(f"the objective gave {scores[~np.isfinite(scores)][0]}; give finite scores")
        return scores

    enough = np.inf if target is None else target
    search = Search(score, space, chosen, whole_number(generations, "generations"), seed)
    history = [(last := search.after(None)).row]
    while len(history) < search.generations and last.best.fitness[0] < enough:
        history.append((last := search.after(last)).row)
    return SearchResult(
        space.decode(last.best.genes)[0], float(last.best.fitness[0]), repr(chosen), seed, np.array(history)
    )
