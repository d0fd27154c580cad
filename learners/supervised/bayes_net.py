"""Bayesian networks of discrete variables."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd

from arena.core.arguments import distributions, float_array, one_of, whole_number
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.engine.streams import settle_seed

MAX_CELLS = 50_000_000

_Factor = tuple[tuple[str, ...], Floats]
_Names = str | Iterable[str]


class BayesNet:
    """A joint distribution as a table for each variable given its parents.

    Attributes:
        graph: a networkx `DiGraph`, whose nodes hold `values`, `parents` and `table`.

    >>> net = BayesNet().add("rain", 0.2).add("wet", [0.1, 0.9], parents=["rain"])
    >>> round(net.probability({"rain": True}, given={"wet": True}), 4)
    0.6923
    """

    def __init__(self) -> None:
        self.graph = nx.DiGraph()

    def add(
        self, name: str, table: Any, *, parents: _Names = (), values: Sequence[Hashable] | None = None
    ) -> Self:
        """Add a variable after its parents. `table` is [value of each parent, ..., own value].

        Without `values` the variable is False or True, and `table` holds only the chances of True.
        """
        if name in self.graph:
            raise InputError(f"the net already has {name!r}; give each variable its own name")
        parents = self._known(parents)
        if values is None:
            true = float_array(table, name)
            values, table = (False, True), np.stack([1 - true, true], axis=-1)
        if len(set(values)) != len(values):
            raise InputError(f"{name} has the values {list(values)}; give each once")
        chances = distributions(table, name)
        shape = (*(len(self.values(parent)) for parent in parents), len(values))
        if chances.shape != shape:
            raise InputError(
                f"the table of {name} has shape {chances.shape}; its parents and values need {shape}"
            )
        self.graph.add_node(name, values=tuple(values), parents=parents, table=chances)
        self.graph.add_edges_from((parent, name) for parent in parents)
        return self

    @classmethod
    def learn(cls, data: Any, edges: Any = (), *, prior: float = 1.0, weights: Any = None) -> Self:
        """The net over the columns of `data` with the given (parent, child) edges, or `DiGraph`.

        Each row of each table starts with `prior` examples, spread evenly.
        """
        data, graph, net = pd.DataFrame(data), nx.DiGraph(edges), cls()
        for name in graph:
            one_of(name, "a variable of an edge", list(data))
        graph.add_nodes_from(data)
        if not nx.is_directed_acyclic_graph(graph):
            raise InputError(f"the edges {nx.find_cycle(graph)} form a cycle; remove one")
        if data.empty or data.isna().any(axis=None) or prior < 0:
            raise InputError("a net needs data without missing values, and a prior of 0 or more")
        coded = {name: pd.factorize(data[name], sort=True) for name in graph}
        for name in nx.topological_sort(graph):
            family = [*graph.predecessors(name), name]
            counts = np.zeros(_within_limit([len(coded[member][1]) for member in family]))
            np.add.at(counts, tuple(coded[member][0] for member in family), 1 if weights is None else weights)
            counts += np.where(counts.any(axis=-1, keepdims=True), prior, 1) / counts.shape[-1]
            table = counts / counts.sum(axis=-1, keepdims=True)
            net.add(name, table, parents=family[:-1], values=coded[name][1].tolist())
        return net

    def values(self, name: str) -> tuple[Any, ...]:
        return tuple(self.graph.nodes[self._known([name])[0]]["values"])

    def query(self, variables: _Names, given: Mapping[str, Any] | None = None) -> pd.Series[float]:
        """The exact distribution of one variable or several, by variable elimination."""
        wanted = self._known(variables)
        if not wanted:
            raise InputError("the query is empty; name a variable")
        joint = _product(_eliminate(self._factors(wanted, _assignment(given)), wanted)[0], wanted)
        self._check_possible(joint, given)
        index = pd.MultiIndex.from_product([self.values(name) for name in wanted], names=wanted)
        chances = joint.ravel() / joint.sum()
        return pd.Series(chances, index if len(wanted) > 1 else index.get_level_values(0), name="chance")

    def probability(self, event: Mapping[str, Any], given: Mapping[str, Any] | None = None) -> float:
        """The exact chance that the variables of `event` all take those values."""
        event = _assignment(event)
        chances = self.query(list(event), given).to_numpy()
        place = [self._index(name, value) for name, value in event.items()]
        return float(chances.reshape([len(self.values(name)) for name in event])[tuple(place)])

    def sample(
        self, count: int, given: Mapping[str, Any] | None = None, *, seed: int | None = None
    ) -> pd.DataFrame:
        """Independent draws. With evidence they are still exact, and none is rejected."""
        count, generator = whole_number(count, "count"), np.random.default_rng(settle_seed(seed))
        given = _assignment(given)
        left, products = _eliminate(self._factors((), given), ())
        self._check_possible(_product(left, ()), given)
        # The evidence and its ancestors are drawn against the order of elimination; all else follows forwards.
        drawn: dict[str, Any] = {}
        for (*known, name), table in [*reversed(products), *self._factors(list(self.graph), {})]:
            if name in drawn:
                continue
            steps = table[tuple(drawn[other] for other in known)].cumsum(axis=-1)
            drawn[name] = (generator.random((count, 1)) * steps[..., -1:] >= steps).sum(axis=1)
        return pd.DataFrame({name: pd.Index(self.values(name)).take(drawn[name]) for name in self.graph})

    def independent(self, first: _Names, second: _Names, given: _Names = ()) -> bool:
        """Whether the graph makes them independent (d-separation), whatever the tables hold."""
        groups = [set(self._known(names)) for names in (first, second, given)]
        if sum(map(len, groups)) != len(set().union(*groups)):
            raise InputError("a variable is on two sides of the question; name each once")
        return bool(nx.is_d_separator(self.graph, *groups))

    def __repr__(self) -> str:
        parents = {name: ", ".join(map(str, own)) for name, own in self.graph.nodes(data="parents")}
        return f"<BayesNet {' '.join(f'P({name} | {own})' if own else f'P({name})' for name, own in parents.items())}>"

    def _known(self, names: _Names) -> tuple[str, ...]:
        listed = (names,) if isinstance(names, str) or not isinstance(names, Iterable) else tuple(names)
        if len(set(listed)) != len(listed):
            raise InputError(f"{list(listed)} repeats a variable; name each once")
        return tuple(one_of(name, "a variable", self.graph) for name in listed)

    def _index(self, name: str, value: Any) -> int:
        return self.values(name).index(one_of(value, name, self.values(name)))

    def _factors(self, wanted: Sequence[str], given: Mapping[str, Any]) -> list[_Factor]:
        """The evidence, and the tables that bear on it or on `wanted`."""
        factors: list[_Factor] = [
            ((name,), np.eye(len(self.values(name)))[self._index(name, value)])
            for name, value in given.items()
        ]
        relevant = {*wanted, *given}.union(*(nx.ancestors(self.graph, name) for name in (*wanted, *given)))
        nodes = self.graph.nodes(data=True)
        return factors + [
            ((*node["parents"], name), node["table"]) for name, node in nodes if name in relevant
        ]

    @staticmethod
    def _check_possible(joint: Floats, given: object) -> None:
        if not joint.any():
            raise InputError(f"the evidence {given} is impossible in this net")


def _assignment(values: object) -> dict[Any, Any]:
    if values is None:
        return {}
    if not isinstance(values, Mapping | pd.Series):
        raise InputError(
            f"{values!r:.60} gives no values; give each variable with one, as in {{'rain': True}}"
        )
    return dict(values.items())


def _eliminate(factors: list[_Factor], wanted: Sequence[str]) -> tuple[list[_Factor], list[_Factor]]:
    """Sum out all but `wanted`, cheapest first.

    Gives the factors left, and each step's product before the sum, with its variable on the last axis.
    """
    sizes = {name: size for names, table in factors for name, size in zip(names, table.shape, strict=True)}
    hidden, steps = [name for name in sizes if name not in wanted], []
    while hidden:
        near: dict[str, dict[str, int]] = {name: {} for name in sizes}
        for names, _ in factors:
            for name in names:
                near[name].update({other: sizes[other] for other in names if other != name})
        name = min(hidden, key=lambda name: math.prod(near[name].values()))
        hidden.remove(name)
        scope = (*near[name], name)
        steps.append((scope, _product([factor for factor in factors if name in factor[0]], scope)))
        factors = [factor for factor in factors if name not in factor[0]]
        factors.append((scope[:-1], steps[-1][1].sum(axis=-1)))
    return factors, steps


def _product(factors: list[_Factor], scope: tuple[str, ...]) -> Floats:
    """Up to a constant, which keeps much evidence from underflowing."""
    product = np.ones([1] * len(scope))
    for names, table in factors:
        axes = [scope.index(name) for name in names]
        aligned = np.expand_dims(
            table.transpose(np.argsort(axes)), tuple(i for i in range(len(scope)) if i not in axes)
        )
        _within_limit(np.broadcast_shapes(product.shape, aligned.shape))
        product = product * aligned
        product = product / (product.max() or 1)
    return product


def _within_limit(shape: Sequence[int]) -> Sequence[int]:
    if math.prod(shape) > MAX_CELLS:
        raise InputError(f"this needs a table of {math.prod(shape):,} cells; the limit is {MAX_CELLS:,}")
    return shape
