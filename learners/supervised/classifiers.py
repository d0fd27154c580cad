"""What arena's scikit-learn classifiers have in common."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import InputError


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts the likeliest class of `predict_proba`."""

    def predict(self, X: Any) -> Any:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _weighted_labels(self, y: Array, sample_weight: Any) -> tuple[Ints, Floats]:
        """Sets `classes_`, and gives each example's index in it, and its weight."""
        check_classification_targets(y)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
        if weights.shape != y.shape or not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError(f"sample_weight must hold a number, 0 or more, for each of {len(y)} examples")
        if not weights.any():
            raise InputError("every sample weight is zero; give some example a positive weight")
        self.classes_, labels = np.unique(y, return_inverse=True)
        return labels, weights


class CategoryClassifier(Classifier):
    """A classifier whose columns may hold text."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    @property
    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)]))

    def _examples(self, X: Any, y: Any, sample_weight: Any) -> tuple[list[Array], Ints, Floats]:
        """The columns, labels and weights of the examples that have any weight."""
        X, y = validate_data(self, X, y, dtype=None)
        labels, weights = self._weighted_labels(y, sample_weight)
        columns = [_numbers_or_text(column) for column in X[weights > 0].T]
        self.is_text_ = [column.dtype.kind == "U" for column in columns]
        self.is_flag_ = [all(isinstance(cell, bool | np.bool_) for cell in column) for column in X.T]
        return columns, labels[weights > 0], weights[weights > 0]

    def _columns(self, X: Any) -> list[Array]:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=None, reset=False)
        # A column of booleans may come back as 0 and 1.
        columns = [
            column.astype(bool) if flag and np.isin(column, [0, 1]).all() else column
            for column, flag in zip(X.T, self.is_flag_, strict=True)
        ]
        return [
            column.astype(str if text else float) for column, text in zip(columns, self.is_text_, strict=True)
        ]


def tabulate(values: Array, labels: Ints, weights: Floats, class_count: int) -> tuple[Array, Floats]:
    """The distinct values in order, and the weight of each [value, class]."""
    distinct, codes = np.unique(values, return_inverse=True)
    counts = np.bincount(codes * class_count + labels, weights, len(distinct) * class_count)
    return distinct, counts.reshape(-1, class_count).astype(float)


def _numbers_or_text(column: Array) -> Array:
    if column.dtype.kind not in "iuf" and not all(
        isinstance(cell, Real) and not isinstance(cell, bool) for cell in column
    ):
        return column.astype(str)
    numbers = column.astype(float)
    assert_all_finite(numbers, input_name="X")
    return numbers
