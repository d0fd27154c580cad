"""The loop that runs any method on any objective."""

import dataclasses
from collections.abc import Callable, Iterator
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
        history: for each generation, the evaluations so far, and the best and the mean fitness.
    """

    best: Any
    fitness: float
    method: Method
    seed: int
    history: Floats = dataclasses.field(repr=False)

    @property
    def evaluations(self) -> int:
        return int(self.history[-1, 0])

    @property
    def curve(self) -> "pd.DataFrame":
        import pandas as pd

        table = pd.DataFrame(self.history, columns=["evaluations", "best", "mean"])
        return table.astype({"evaluations": int}).rename_axis("generation")


def get_method(method: Method | str) -> Method:
    return method if isinstance(method, Method) else METHODS[one_of(method, "method", METHODS)]()


def generations_of(
    score: Callable[[Ints, int], Floats],
    space: Space,
    method: Method,
    count: int,
    seed: int,
    *,
    noisy: bool = False,
    after: Generation | None = None,
) -> Iterator[Generation]:
    """Each generation in turn. `score(genes, generation)` is called once for each.

    If scores are `noisy`, the pool is scored again beside the new candidates, so that a lucky score
    does not last. Given a generation `after`, the search goes on exactly as it would have.
    """
    last = after
    for number in range(0 if after is None else after.number + 1, count):
        step = Step(space, np.random.default_rng([seed, number]), number / count)
        genes = (
            space.sample(method.population, step.generator)
            if last is None
            else method.propose(last.pool, step)
        )
        scored = np.concatenate([genes, last.pool.genes]) if noisy and last is not None else genes
        fitness = score(scored, number)
        tried = Pool(genes, fitness[: len(genes)])
        best, evaluations = Pool(scored, fitness).best(1), len(scored)
        if last is None:
            pool = method.begin(tried, step)
        else:
            kept = dataclasses.replace(last.pool, fitness=fitness[len(genes) :]) if noisy else last.pool
            pool = method.select(kept, tried, step)
            best = best if noisy else last.best.followed_by(best).best(1)
            evaluations += last.evaluations
        last = Generation(number, evaluations, pool, best, float(tried.fitness.mean()))
        yield last


def maximise(
    objective: Callable[[Any], Any],
    space: Space,
    method: Method | str = "genetic",
    *,
    generations: int = 200,
    target: float = np.inf,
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

    history = []
    for generation in generations_of(score, space, chosen, whole_number(generations, "generations"), seed):
        history.append(generation.row)
        if generation.best.fitness[0] >= target:
            break
    best = generation.best
    return SearchResult(space.decode(best.genes)[0], float(best.fitness[0]), chosen, seed, np.array(history))
