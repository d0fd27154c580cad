"""The models of the named agents. Where an agent has several, cross-validation picks one."""

from typing import Any

from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression, Perceptron, Ridge
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from arena.learners.supervised.bayes_net_classifier import BayesNetClassifier
from arena.learners.supervised.boosting import CalibratedAdaBoost
from arena.learners.supervised.cascade import Cascade
from arena.learners.supervised.id3 import ID3
from arena.learners.supervised.models import EstimatorModel, Model, PayoffModel


def _closeness(distances: Any) -> Any:
    """An example that differs in one move counts a fiftieth as much as one in the same situation."""
    return 1 / (1 + 25 * distances**2)


def _on_counts(estimator: Any, encoding: str) -> EstimatorModel:
    return EstimatorModel(estimator, encoding=encoding, weighted=True)


_TREE = _on_counts(ID3(smoothing=2), "categories")
_NAIVE_BAYES = [_on_counts(MultinomialNB(alpha=0.5), encoding) for encoding in ("turns", "joined")]
_NEIGHBOURS = KNeighborsClassifier(200, weights=_closeness, algorithm="ball_tree")
_NET = MLPClassifier((16,), activation="tanh", solver="lbfgs", alpha=0.1, max_iter=40)
_BOOSTED = CalibratedAdaBoost(DecisionTreeClassifier(max_depth=4), n_estimators=8)

MODELS: dict[str, list[Model]] = {
    "decision-tree": [_TREE],
    "knn": [EstimatorModel(_NEIGHBOURS, encoding="moves")],
    "perceptron": [EstimatorModel(Perceptron(max_iter=100, tol=None))],
    "neural-net": [_on_counts(_NET, "moves")],
    "svm": [EstimatorModel(LinearSVC(C=3, dual=False))],
    "bagging": [EstimatorModel(BaggingClassifier(n_estimators=6), encoding="moves")],
    "adaboost": [_on_counts(_BOOSTED, "moves")],
    "naive-bayes": [*_NAIVE_BAYES],
    "bayes-net": [_on_counts(BayesNetClassifier(), "categories")],
    "cascade": [_on_counts(Cascade(), "moves")],
    "payoff-regression": [PayoffModel(Ridge())],
    "cross-validated": [_TREE, _NAIVE_BAYES[0], _on_counts(LogisticRegression(), "nested")],
}
