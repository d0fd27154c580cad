"""Quinlan's (1986) decision tree: one branch for each value, chosen by information gain."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from arena.core.arguments import whole_number
from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import InputError
from arena.learners.supervised.classifiers import CategoryClassifier, tabulate
from arena.learners.unsupervised.information import bits

_GAIN_DIGITS = 12


@dataclass
class Node:
    """With a `threshold`, the branches are False (up to it) and True (above).

    `children` are places in the tree's list of nodes: nested ones could be too deep to print or pickle.
    """

    counts: Array
    chances: Floats
    feature: int = -1
    gain: float = 0.0
    threshold: float | None = None
    children: dict[Any, int] = field(default_factory=dict)

    def branches(self, values: Array) -> Array:
        return values if self.threshold is None else values > self.threshold

    def test(self, branch: Any) -> str:
        if self.threshold is None:
            return f"= {int(branch) if isinstance(branch, float) else branch}"
        return f"{'>' if branch else '<='} {self.threshold:g}"


class ID3(CategoryClassifier):
    """A scikit-learn classifier. Printing a fitted one shows its rules.

    Text and whole numbers are categories, and a value that a node never saw stops there. A column
    with fractions is split in two at the best threshold, as in C4.5.

    Args:
        max_depth: the most questions on a path.
        min_gain: the least gain, in bits, that is worth a split.
        smoothing: how many examples' worth of its parent's chances a node adds to its own counts.

    Attributes:
        nodes_: the root first.
        gains_: the information gain of each feature at the root.

    >>> print(ID3().fit([["C"], ["D"], ["D"]], ["C", "D", "D"]))
    x0 = C: C (1 of 1)
    x0 = D: D (2 of 2)
    """

    def __init__(
        self, *, max_depth: int | None = None, min_gain: float = 0.0, smoothing: float = 0.0
    ) -> None:
        self.max_depth = max_depth
        self.min_gain = min_gain
        self.smoothing = smoothing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        deepest = np.inf if self.max_depth is None else whole_number(self.max_depth, "max_depth", least=0)
        if self.smoothing < 0:
            raise InputError(f"smoothing is {self.smoothing}; give 0 or more")
        columns, labels, weights = self._examples(X, y, sample_weight)
        measured = [column.dtype.kind == "f" and bool((column % 1).any()) for column in columns]
        counts = np.bincount(labels, weights, len(self.classes_))
        self.nodes_ = [Node(counts, counts / counts.sum())]
        self.gains_ = np.zeros(len(columns))
        growing = [(self.nodes_[0], np.arange(len(labels)), 0)]
        while growing:
            node, rows, depth = growing.pop()
            if depth >= deepest or np.count_nonzero(node.counts) < 2:
                continue
            tables = [tabulate(column[rows], labels[rows], weights[rows], len(counts)) for column in columns]
            splits = [_best_split(*table, real) for table, real in zip(tables, measured, strict=True)]
            gains = np.array([gain for gain, _ in splits])
            if depth == 0:
                self.gains_ = np.maximum(gains, 0)
            if gains.max() < max(self.min_gain, 0):
                continue
            node.feature = int(gains.argmax())
            node.gain, node.threshold = splits[node.feature]
            for value, part in _parts(node.branches(columns[node.feature][rows]), rows):
                own = np.bincount(labels[part], weights[part], len(counts))
                child = Node(own, (own + self.smoothing * node.chances) / (own.sum() + self.smoothing))
                node.children[value] = len(self.nodes_)
                self.nodes_.append(child)
                growing.append((child, part, depth + 1))
        return self

    def predict_proba(self, X: Any) -> Floats:
        columns = self._columns(X)
        chances = np.empty((len(columns[0]), len(self.classes_)))
        waiting = [(self.nodes_[0], np.arange(len(chances)))]
        while waiting:
            node, rows = waiting.pop()
            chances[rows] = node.chances
            if node.children:
                parts = _parts(node.branches(columns[node.feature][rows]), rows)
                waiting += [
                    (self.nodes_[node.children[value]], part)
                    for value, part in parts
                    if value in node.children
                ]
        return chances

    def rules(self) -> str:
        """The tree as indented text."""
        check_is_fitted(self)
        return "\n".join(self._lines()) or self._verdict(self.nodes_[0])

    def __str__(self) -> str:
        return self.rules() if hasattr(self, "nodes_") else repr(self)

    def _lines(self) -> Iterator[str]:
        names, waiting = self._names, [(self.nodes_[0], "", 0)]
        while waiting:
            node, question, depth = waiting.pop()
            if question:
                yield question if node.children else f"{question}: {self._verdict(node)}"
            waiting += [
                (self.nodes_[child], f"{'|   ' * depth}{names[node.feature]} {node.test(value)}", depth + 1)
                for value, child in reversed(node.children.items())
            ]

    def _verdict(self, node: Node) -> str:
        best = node.chances.argmax()
        return f"{self.classes_[best]} ({node.counts[best]:g} of {node.counts.sum():g})"


def _best_split(values: Array, counts: Floats, measured: bool) -> tuple[float, float | None]:
    """The gain and threshold for `counts[value, class]`. The gain is -1 if there is nothing to split."""
    if len(values) < 2:
        return -1.0, None
    total = counts.sum(axis=0)
    below = counts.cumsum(axis=0)[:-1]
    options = np.stack([below, np.maximum(total - below, 0)], axis=1) if measured else counts[None]
    gains = bits(total) - (options.sum(axis=2) * bits(options)).sum(axis=1) / total.sum()
    # Rounded, so that equal gains go to the first candidate however the sums were ordered.
    best = int(gains.round(_GAIN_DIGITS).argmax())
    gain = max(0.0, round(float(gains[best]), _GAIN_DIGITS))
    if not measured:
        return gain, None
    middle = values[best : best + 2].mean()
    return gain, float(middle if middle < values[best + 1] else values[best])


def _parts(branches: Array, rows: Ints) -> Iterator[tuple[Any, Ints]]:
    order = np.argsort(branches, kind="stable")
    values, starts = np.unique(branches[order], return_index=True)
    return zip(values.tolist(), np.split(rows[order], starts[1:]), strict=True)
