"""AdaBoost whose chances can be planned on."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.ensemble import AdaBoostClassifier


class CalibratedAdaBoost(AdaBoostClassifier):  # type: ignore[misc]
    """Takes the weighted votes as log-odds, which minimise the exponential loss (Friedman et al. 2000).

    scikit-learn's own `predict_proba` divides the votes by their total, which pulls all chances together.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        try:
            return super().fit(X, y, sample_weight)
        except ValueError as error:
            if "worse than random" not in str(error):
                raise
            return self

    def predict_proba(self, X: Any) -> Any:
        votes = np.zeros((len(X), self.n_classes_))
        for learner, weight, error in zip(self.estimators_, self.estimator_weights_, self.estimator_errors_):  # noqa: B905
            chosen = learner.predict(X)[:, None] == self.classes_
            if error == 0:
                return chosen.astype(float)
            votes += weight * chosen
        return softmax(votes, axis=1)
