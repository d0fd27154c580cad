"""A cascade for rare classes, after Viola and Jones (2001)."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_is_fitted, validate_data

from arena.core.arguments import probability, whole_number
from arena.core.arrays import Array, Floats
from arena.learners.supervised.classifiers import Classifier


class Cascade(Classifier):
    """Cheap screens set aside what is plainly the commonest class, and `estimator` judges the rest.

    Screen k is a tree of depth k, trained on what the screens before it passed, with the rare classes
    weighted up to half. The last estimator so sees far less lopsided data. What a screen sets aside
    gets the class shares of the training examples that it set aside, so the chances stay calibrated.

    Args:
        estimator: a classifier with `predict_proba` and sample weights; by default a decision tree.
        stages: the number of screens.
        recall: the share of the rare examples that each screen must pass.

    Attributes:
        rare_shares_: the share of rare examples at the start, and after each screen.
    """

    def __init__(
        self, estimator: Any = None, *, stages: int = 3, recall: float = 0.99, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.stages = stages
        self.recall = recall
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        stages, recall = whole_number(self.stages, "stages", least=0), probability(self.recall, "recall")
        X, y = validate_data(self, X, y)
        labels, weights = self._weighted_labels(y, sample_weight)
        rare = labels != np.bincount(labels, weights).argmax()
        left = weights > 0
        self.screens_: list[tuple[Any, float, Floats]] = []
        self.rare_shares_ = [float(np.average(rare, weights=weights))]
        for depth in range(1, stages + 1):
            share = self.rare_shares_[-1]
            if not 0 < share < 1:
                break
            screen = DecisionTreeClassifier(max_depth=depth, random_state=self.random_state)
            screen.fit(X[left], rare[left], (weights / np.where(rare, share, 1 - share))[left])
            scores = _rarity(screen, X)
            kept = left & rare
            bar = float(np.quantile(scores[kept], 1 - recall, weights=weights[kept], method="inverted_cdf"))
            aside = left & (scores < bar)
            if aside.any():
                counts = np.bincount(labels[aside], weights[aside], len(self.classes_))
                self.screens_.append((screen, bar, counts / counts.sum()))
                left &= ~aside
            self.rare_shares_.append(float(np.average(rare[left], weights=weights[left])))
        last = (
            DecisionTreeClassifier(random_state=self.random_state)
            if self.estimator is None
            else self.estimator
        )
        self.estimator_ = clone(last).fit(X[left], labels[left], sample_weight=weights[left])
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        chances, rows = np.zeros((len(X), len(self.classes_))), np.arange(len(X))
        for screen, bar, shares in self.screens_:
            aside = _rarity(screen, X[rows]) < bar
            chances[rows[aside]] = shares
            if not len(rows := rows[~aside]):
                return chances
        chances[np.ix_(rows, self.estimator_.classes_)] = self.estimator_.predict_proba(X[rows])
        return chances


def _rarity(screen: Any, X: Array) -> Any:
    """Rounded, so that leaves with equal shares fall on the same side of a bar."""
    return screen.predict_proba(X)[:, 1].round(12)
