"""From counts of an opponent's moves to its chances in every situation, by a scikit-learn estimator."""

import contextlib
import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from sklearn import config_context
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import has_fit_parameter

from arena.core.arguments import one_of
from arena.core.arrays import Array, Floats
from arena.core.errors import InputError
from arena.learners.supervised.situations import ENCODINGS, Situations

_BARS = (np.arange(10) + 0.5) / 10
_BLUR = 0.5
_FINE_BARS = (np.arange(40) + 0.5) / 40


@runtime_checkable
class Model(Protocol):
    def chances(self, situations: Situations, counts: Floats, seed: int) -> Floats:
        """[situation, their action], from counts of that shape in which some move was seen."""


@dataclass(frozen=True)
class EstimatorModel:
    """Any scikit-learn classifier or regressor as a model of the opponent.

    Planning needs chances. A classifier gives its `predict_proba`. A regressor is fitted to the
    frequency of each move. A classifier without chances learns whether a move's frequency is above
    a bar, which is one more feature, and the chance is the share of bars that it says are cleared
    (after Langford and Zadrozny 2005).

    Attributes:
        encoding: see `Situations.features`. Under "nested" even a linear model can fit any opponent.
        weighted: fit `predict_proba` on distinct examples with their counts as weights. It is faster,
            but not the same for an estimator that resamples or counts its rows.
    """

    estimator: Any
    _: KW_ONLY
    encoding: str = "nested"
    weighted: bool = False

    def __post_init__(self) -> None:
        one_of(self.encoding, "encoding", ENCODINGS)
        estimator = self.estimator
        known = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
        if not known or not (is_classifier(estimator) or is_regressor(estimator)):
            raise InputError(
                f"{estimator!r:.80} is not a model; give a scikit-learn classifier or regressor, such as SVC()"
            )

    def chances(self, situations: Situations, counts: Floats, seed: int) -> Floats:
        seen = counts.sum(axis=1) > 0
        chances = np.tile(counts.sum(axis=0) / counts.sum(), (situations.count, 1))
        played = np.flatnonzero(counts.sum(axis=0) >= self._fewest_examples)
        seen &= counts[:, played].any(axis=1)
        if len(played) > 1 and seen.sum() > 1:
            features, rows = situations.features(self.encoding, seen)
            with _quietly():
                fitted = self._chances(features, rows[seen], counts[seen][:, played], seed)
            chances[:, played] = fitted[rows] * (1 - np.delete(chances[0], played).sum())
        return chances

    @property
    def _fewest_examples(self) -> int:
        """Of a move, for it to be fitted. An estimator that cross-validates needs one in each fold."""
        folds = [own for name, own in self.estimator.get_params().items() if name.split("__")[-1] == "cv"]
        return max((getattr(own, "n_splits", own if isinstance(own, int) else 5) for own in folds), default=1)

    def _chances(self, features: Floats, rows: Array, counts: Floats, seed: int) -> Any:
        if hasattr(self.estimator, "predict_proba"):
            places, labels = np.nonzero(counts)
            times = counts[places, labels]
            if self.weighted and has_fit_parameter(self.estimator, "sample_weight"):
                return self.fitted(features[rows[places]], labels, times, seed).predict_proba(features)
            examples = np.random.default_rng(seed).permutation(
                np.repeat(np.arange(len(times)), times.astype(int))
            )
            return self.fitted(features[rows[places[examples]]], labels[examples], None, seed).predict_proba(
                features
            )
        totals = counts.sum(axis=1)
        shares = (counts / totals[:, None]).T
        chance_of = self._by_regression if is_regressor(self.estimator) else self._by_bars
        if len(shares) == 2:
            first = chance_of(features, rows, shares[0], totals, seed)
            return np.stack([first, 1 - first], axis=1)
        return np.stack([chance_of(features, rows, share, totals, seed) for share in shares], axis=1)

    def _by_regression(self, features: Floats, rows: Array, shares: Floats, totals: Floats, seed: int) -> Any:
        predicted = self.fitted(features[rows], shares, totals, seed).predict(features).ravel()
        return np.nan_to_num(predicted, nan=np.average(shares, weights=totals)).clip(0, 1)

    def _by_bars(self, features: Floats, rows: Array, shares: Floats, totals: Floats, seed: int) -> Any:
        """Weighting by the distance from the bar is the cost-sensitive loss of the single turns."""
        gaps = (shares[:, None] - _BARS).ravel()
        cleared = gaps > 0
        if cleared.all() or not cleared.any():
            return np.full(len(features), np.average(shares, weights=totals))
        weights = np.abs(gaps) * np.repeat(totals, len(_BARS))
        model = self.fitted(_with_bars(features[rows], _BARS), cleared, weights, seed)
        return model.predict(_with_bars(features, _FINE_BARS)).reshape(len(features), -1).mean(axis=1)

    def fitted(self, features: Floats, targets: Array, weights: Floats | None, seed: int) -> Any:
        """A fitted copy. One that refuses examples so few and so alike is given many blurred copies of them."""
        if weights is not None and not has_fit_parameter(self.estimator, "sample_weight"):
            # A regressor's weights are counts. Without them its neighbours would all be other situations.
            times = weights.astype(int) if is_regressor(self.estimator) else 1
            features, targets, weights = features.repeat(times, axis=0), targets.repeat(times, axis=0), None
        try:
            return self._fit(features, targets, weights, seed)
        except ValueError, np.linalg.LinAlgError:
            copies = features.shape[1] + 2
            blur = np.random.default_rng(seed).uniform(0, _BLUR, (copies * len(features), features.shape[1]))
            weights = None if weights is None else weights.repeat(copies) / copies
            return self._fit(
                features.repeat(copies, axis=0) + blur, targets.repeat(copies, axis=0), weights, seed
            )

    def _fit(self, features: Floats, targets: Array, weights: Floats | None, seed: int) -> Any:
        """Seeded wherever it was not, and with the settings that these examples could not meet relaxed."""
        model, settings = clone(self.estimator), dict[str, Any]()
        for name, value in model.get_params().items():
            own = name.rpartition("__")[2]
            if own == "random_state" and value is None:
                settings[name] = seed
            elif own == "n_neighbors" and value is not None:
                settings[name] = min(value, len(features))
            elif own == "outlier_label" and value is None:
                settings[name] = "most_frequent"
            elif own == "nu" and is_classifier(model):
                classes = np.bincount(targets, weights)
                settings[name] = min(value, classes.min() / classes.sum())
        model.set_params(**settings)
        return model.fit(features, targets, **({} if weights is None else {"sample_weight": weights}))


class PayoffModel(EstimatorModel):
    """Regresses what each of my actions would have paid, to me and to them, on the situation.

    The opponent's chances are then the least change to its overall frequencies that explains the
    predicted payoffs. Moves that pay alike are not told apart.
    """

    def chances(self, situations: Situations, counts: Floats, seed: int) -> Floats:
        view, seen = situations.perspective, counts.sum(axis=1) > 0
        payoffs = np.concatenate([view.payoffs, view.their_payoffs], axis=1)
        # Centred over their moves, so that the change that is found sums to zero.
        payoffs = payoffs - payoffs.mean(axis=2, keepdims=True)
        usual, totals = counts.sum(axis=0) / counts.sum(), counts[seen].sum(axis=1)
        surprises = np.einsum(
            "nab,nb->na", payoffs[situations.states[seen]], counts[seen] / totals[:, None] - usual
        )
        features, rows = situations.features(self.encoding, seen)
        with _quietly():
            predicted = self.fitted(features[rows[seen]], surprises, totals, seed).predict(features)[rows]
        inverses = np.linalg.pinv(payoffs, rcond=1e-9)[situations.states]
        chances: Floats = usual + np.einsum("nba,na->nb", inverses, predicted)
        return chances


def _with_bars(features: Floats, bars: Floats) -> Floats:
    return np.column_stack([np.repeat(features, len(bars), axis=0), np.tile(4 * bars - 2, len(features))])


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """A fit that stops early is still a model, and cross-validation judges it."""
    with warnings.catch_warnings(), config_context(assume_finite=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings(
            "ignore", "The number of unique classes|One or more samples have no neighbors"
        )
        yield
