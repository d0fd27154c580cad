"""A Bayes net as a scikit-learn classifier, and so as a model of an opponent."""

from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax

from arena.core.arguments import whole_number
from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import InputError
from arena.learners.supervised.bayes_net import BayesNet
from arena.learners.supervised.classifiers import CategoryClassifier, tabulate
from arena.learners.supervised.evidence import log_evidence


class BayesNetClassifier(CategoryClassifier):
    """Predicts the variable `target` of a net over categorical features.

    Args:
        edges: (parent, child) pairs among the features (x0, x1, ... for an array) and `target`.
            By default the target's parents are learned: sets of one or two are added, and single
            ones dropped, while the marginal likelihood rises.
        max_parents: the most parents to learn.
        prior: the examples with which each row of a table starts.

    Attributes:
        net_: the fitted `BayesNet`.
    """

    def __init__(
        self, edges: Any = None, *, target: str = "target", max_parents: int = 6, prior: float = 1.0
    ) -> None:
        self.edges = edges
        self.target = target
        self.max_parents = max_parents
        self.prior = prior

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        columns, labels, weights = self._examples(X, y, sample_weight)
        if self.target in self._names:
            raise InputError(
                f"a feature is called {self.target!r}; give the labels another name with target="
            )
        edges = self.edges
        if edges is None:
            edges = [(self._names[index], self.target) for index in self._parents(columns, labels, weights)]
        data = pd.DataFrame(
            {**dict(zip(self._names, columns, strict=True)), self.target: self.classes_[labels]}
        )
        self.net_ = BayesNet.learn(data, edges, prior=self.prior, weights=weights)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """By the tables that mention the target. One that meets a value that it never saw is left out."""
        given = self._columns(X)
        net, rows, columns = self.net_, len(given[0]), dict(zip(self._names, given, strict=True))
        classes = np.searchsorted(self.classes_, net.values(self.target))
        logs = np.full((rows, len(self.classes_)), -np.inf)
        logs[:, classes] = 0
        for name in (self.target, *net.graph.successors(self.target)):
            node, seen, place = net.graph.nodes[name], np.ones((rows, 1), dtype=bool), []
            for member in (*node["parents"], name):
                if member == self.target:
                    place.append(np.arange(len(classes))[None])
                else:
                    place.append(pd.Index(net.values(member)).get_indexer(pd.Index(columns[member]))[:, None])
                    seen &= place[-1] >= 0
            logs[:, classes] += np.where(seen, np.log(np.maximum(node["table"][tuple(place)], 1e-300)), 0)
        return softmax(logs, axis=1)

    def _parents(self, columns: list[Array], labels: Ints, weights: Floats) -> list[int]:
        most = whole_number(self.max_parents, "max_parents", least=0)
        codes = [np.unique(column, return_inverse=True)[1] for column in columns]

        def score(parents: frozenset[int]) -> float:
            key = np.zeros(len(labels), dtype=np.int64)
            for index in parents:
                key = np.unique(key * len(labels) + codes[index], return_inverse=True)[1]
            counts = tabulate(key, labels, weights, int(labels.max()) + 1)[1]
            return round(log_evidence(counts, max(self.prior, 1e-9) / counts.shape[1]), 9)

        chosen: frozenset[int] = frozenset()
        while True:
            others = [index for index in range(len(columns)) if index not in chosen]
            # Pairs find parents that matter only together, as both last moves do to Pavlov.
            added = [chosen.union(extra) for size in (1, 2) for extra in combinations(others, size)]
            options = [chosen, *(chosen - {index} for index in chosen), *(s for s in added if len(s) <= most)]
            if (best := max(options, key=score)) == chosen:
                return sorted(chosen)
            chosen = best
