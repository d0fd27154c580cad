"""Who plays whom and who can replace whom: lattices and graphs, as sparse matrices."""

from collections.abc import Hashable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.tournaments.evolution.selection import BIRTH_DEATH, WRIGHT_FISHER

MAX_NODES = 25_000_000

Sparse = Any


@dataclass(frozen=True)
class Lattice:
    """A grid of cells, square unless `columns` is given, each with 4 or 8 `neighbours`.

    With `wrap`, opposite edges are joined; without, the cells along them have fewer neighbours.
    """

    rows: int
    columns: int | None = None
    _: KW_ONLY
    neighbours: int = 8
    wrap: bool = True

    def __post_init__(self) -> None:
        vars(self)["rows"] = whole_number(self.rows, "rows")
        vars(self)["columns"] = self.rows if self.columns is None else whole_number(self.columns, "columns")
        one_of(self.neighbours, "neighbours", (4, 8))
        whole_number(self.shape[0] * self.shape[1], "the number of cells", least=2, most=MAX_NODES)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns or self.rows

    def adjacency(self) -> Sparse:
        """A scipy sparse matrix over the cells, row by row."""
        from scipy import sparse

        down, across = (self._line(length) for length in self.shape)
        links = sparse.kronsum(across, down, format="csr")
        return sparse.csr_array(links + sparse.kron(down, across, "csr") if self.neighbours == 8 else links)

    def _line(self, length: int) -> Sparse:
        from scipy import sparse

        cells = np.arange(length if self.wrap and length > 2 else length - 1)
        ahead = sparse.csr_array((np.ones(len(cells)), (cells, (cells + 1) % length)), shape=(length, length))
        return ahead + ahead.T

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns} {'torus' if self.wrap else 'lattice'} with {self.neighbours} neighbours"


@dataclass(frozen=True, eq=False)
class Network:
    """`links[u, v]` is the weight with which u passes its strategy to v. Linked nodes play each other.

    Attributes:
        self_play: whether each node also plays itself.
        total: whether a node's payoff is the weighted sum over its matches, instead of the mean.
    """

    links: Sparse
    nodes: Sequence[Hashable]
    lattice: Lattice | None = None
    self_play: bool = False
    total: bool = False

    @classmethod
    def of(cls, graph: Any, self_play: bool, total: bool) -> Network:
        """From a `Lattice`, a networkx graph or a scipy sparse matrix."""
        from scipy import sparse

        nodes: Sequence[Hashable] | None = None
        links: Sparse
        if isinstance(graph, Lattice):
            links = graph.adjacency()
        elif hasattr(graph, "tocsr") and graph.shape[0] == graph.shape[-1]:
            links = sparse.csr_array(graph.tocsr().astype(np.float64), copy=True)
        elif hasattr(graph, "adj"):
            nodes, links = list(graph), _weights(graph)
        else:
            raise InputError(
                f"graph is {graph!r:.60}; give a networkx graph, a Lattice or a square scipy sparse matrix"
            )
        whole_number(links.shape[0], "the number of nodes", least=2, most=MAX_NODES)
        if len(bad := links.data[~(np.isfinite(links.data) & (links.data >= 0))]):
            raise InputError(f"an edge has the weight {bad[0]}; give finite weights, 0 or more")
        links.sum_duplicates()
        links.eliminate_zeros()
        lattice = graph if isinstance(graph, Lattice) else None
        return cls(links, nodes or range(links.shape[0]), lattice, bool(self_play), bool(total))

    @property
    def size(self) -> int:
        return len(self.nodes)

    @cached_property
    def matches(self) -> Sparse:
        """Symmetric weights of play. Two opposite edges count as their mean; a loner plays itself."""
        from scipy import sparse

        both = self.links + self.links.T
        linked = self.links.astype(bool).astype(np.float64)
        both.data /= (linked + linked.T).data
        alone = np.diff(both.indptr) == 0
        return sparse.csr_array(
            both + sparse.diags_array(1.0 * (alone | self.self_play) * (both.diagonal() == 0))
        )

    @cached_property
    def degrees(self) -> Floats:
        return np.asarray(self.matches.sum(axis=1))

    @property
    def scales(self) -> Floats:
        """What turns each node's weighted sum into its payoff."""
        return np.ones(self.size) if self.total else 1 / self.degrees

    def payoff_range(self, payoffs: Floats) -> tuple[float, float]:
        factors = (self.degrees.min(), self.degrees.max()) if self.total else (1,)
        ends = np.outer(factors, [payoffs.min(), payoffs.max()])
        return float(ends.min()), float(ends.max())

    def candidates(self, rule: int) -> Sparse:
        """A row for each node: whom its offspring may replace under birth-death, else who may replace it."""
        from scipy import sparse

        if rule == BIRTH_DEATH:
            return self.links
        sources = sparse.csr_array(self.links.T)
        if rule < WRIGHT_FISHER:
            return sources
        # When all are replaced at once, each competes for its own place, with the mean weight of the others.
        counts = np.diff(sources.indptr)
        own = np.where(counts > 0, sources.sum(axis=1) / np.maximum(counts, 1), 1) * (sources.diagonal() == 0)
        return sparse.csr_array(sources + sparse.diags_array(own))

    def check_fixable(self) -> None:
        from scipy.sparse.csgraph import connected_components

        count, parts = connected_components(self.links, connection="strong")
        tails, heads = (parts[ends] for ends in self.links.nonzero())
        if (roots := count - len(np.unique(heads[tails != heads]))) > 1:
            raise InputError(
                f"{roots} parts of the graph are out of reach of all the rest, so no mutant can take it over; "
                "connect them, or study one at a time"
            )

    def __str__(self) -> str:
        shape = self.lattice or f"graph of {self.size:,} nodes"
        return f"{shape}{', self-play' * self.self_play}{', total payoffs' * self.total}"


def _weights(graph: Any) -> Sparse:
    import networkx

    whole_number(len(graph), "the number of nodes", least=2, most=MAX_NODES)
    try:
        return networkx.to_scipy_sparse_array(graph, dtype=np.float64, format="csr")
    except (TypeError, ValueError) as error:
        raise InputError(f"an edge's weight is not a number ({error}); give numbers, 0 or more") from None
