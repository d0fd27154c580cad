"""Methods that fit a distribution to the best candidates, and draw the next ones from it."""

from dataclasses import dataclass

import numpy as np

from arena.core.arguments import probability
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError
from arena.jit.kernels import kernel
from arena.learners.search.method import Method, Pool, Step

MAX_TABLE_CELLS = 100_000_000


@dataclass(frozen=True)
class _Estimating(Method):
    population: int = 400
    elite: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        probability(self.elite, "elite")


@dataclass(frozen=True)
class CrossEntropy(_Estimating):
    """Independent chances for each gene, moved towards those of the elite at `rate` (Rubinstein 1999)."""

    rate: float = 0.3

    def __post_init__(self) -> None:
        super().__post_init__()
        probability(self.rate, "rate")

    def begin(self, first: Pool, step: Step) -> Pool:
        return self.select(Pool(first.genes, first.fitness, _uniform(step.space.sizes)), first, step)

    def propose(self, pool: Pool, step: Step) -> Ints:
        sizes = step.space.sizes
        # About one gene in two candidates is drawn blindly, so that no value is lost for good.
        blind = 0.5 / max(len(sizes), 5)
        bounds = np.cumsum((1 - blind) * pool.notes + blind * _uniform(sizes), axis=1)
        draws = step.generator.random((self.population, len(sizes), 1))
        genes: Ints = np.minimum((draws >= bounds).sum(axis=2), sizes - 1)
        return genes

    def select(self, pool: Pool, tried: Pool, step: Step) -> Pool:
        elite = tried.best(self._share(self.elite))
        shares = (elite.genes[:, :, None] == np.arange(pool.notes.shape[1])).mean(axis=0)
        return Pool(elite.genes, elite.fitness, pool.notes + self.rate * (shares - pool.notes))


@dataclass(frozen=True)
class Mimic(_Estimating):
    """Draws from the dependency tree of the elite (De Bonet, Isbell and Viola 1997; Chow and Liu 1968).

    The tree joins the genes with the most mutual information, in place of the paper's chain. A
    large population keeps the elite varied; a small one is soon caught by the nearest peak.
    """

    population: int = 1000
    elite: float = 0.03

    def begin(self, first: Pool, step: Step) -> Pool:
        return first.best(self._share(self.elite))

    def propose(self, pool: Pool, step: Step) -> Ints:
        sizes = step.space.sizes
        order, parents = dependency_tree(pool.genes, sizes)
        draws = step.generator.random((len(sizes), self.population))
        return np.ascontiguousarray(_draw(pool.genes, sizes, order, parents, draws).T)

    def select(self, pool: Pool, tried: Pool, step: Step) -> Pool:
        return self.begin(tried.followed_by(pool), step)


def dependency_tree(genes: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The genes, parents first, and each one's parent, in the tree of most mutual information.

    The root is its own parent.
    """
    _check_cells(int(sizes.sum()) ** 2)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    present = np.zeros((len(genes), starts[-1]), dtype=np.float32)
    np.put_along_axis(present, genes + starts[:-1], 1, axis=1)
    counts = np.arange(len(genes) + 1, dtype=np.float64)
    return _spanning_tree(present.T @ present, starts, counts * np.log(np.maximum(counts, 1)))


def _uniform(sizes: Ints) -> Floats:
    _check_cells(len(sizes) * int(sizes.max()))
    chances: Floats = (np.arange(sizes.max()) < sizes[:, None]) / sizes[:, None]
    return chances


def _check_cells(cells: int) -> None:
    if cells > MAX_TABLE_CELLS:
        raise InputError(
            f"the model would have {cells:,} cells, and the limit is {MAX_TABLE_CELLS:,}; try genetic"
        )


@kernel
def _spanning_tree(together: Floats, starts: Ints, n_log_n: Floats) -> tuple[Ints, Ints]:
    """Prim's algorithm. Up to a constant, information is sum n log n of the pair less that of each gene."""
    count = len(starts) - 1
    alone, best = np.zeros(count), np.zeros(count)
    order, parents = np.zeros(count, np.int64), np.zeros(count, np.int64)
    for gene in range(count):
        order[gene], best[gene] = gene, -np.inf
        for value in range(starts[gene], starts[gene + 1]):
            alone[gene] += n_log_n[int(together[value, value])]
    for joined in range(1, count):
        last, pick = order[joined - 1], joined
        for place in range(joined, count):
            gene = order[place]
            information = -alone[last] - alone[gene]
            for row in range(starts[last], starts[last + 1]):
                for column in range(starts[gene], starts[gene + 1]):
                    information += n_log_n[int(together[row, column])]
            if information > best[gene]:
                best[gene], parents[gene] = information, last
            if best[gene] > best[order[pick]]:
                pick = place
        order[joined], order[pick] = order[pick], order[joined]
    return order, parents


@kernel
def _draw(elite: Ints, sizes: Ints, order: Ints, parents: Ints, draws: Floats) -> Ints:
    """[gene, candidate]. One blind value for each candidate, on average, keeps every value possible."""
    drawn = np.zeros(draws.shape, np.int64)
    blind = 1 / max(len(sizes), 5)
    for gene in order:
        parent, size = parents[gene], sizes[gene]
        chances = np.zeros((sizes[parent], size + 1))
        for member in range(len(elite)):
            given = 0 if parent == gene else elite[member, parent]
            for value in range(elite[member, gene], size + 1):
                chances[given, value] += 1
        for given in range(sizes[parent]):
            seen = chances[given, size]
            for value in range(size):
                evenly = (value + 1) / size
                chances[given, value] = (
                    (1 - blind) * chances[given, value] / seen + blind * evenly if seen else evenly
                )
        for candidate in range(draws.shape[1]):
            given, value = drawn[parent, candidate], 0
            for bound in range(size - 1):
                value += draws[gene, candidate] >= chances[given, bound]
            drawn[gene, candidate] = value
    return drawn
