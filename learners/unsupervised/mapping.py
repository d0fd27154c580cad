"""Maps of fingerprints, or of any points, in a few dimensions."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA, FastICA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.random_projection import GaussianRandomProjection

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Floats
from arena.core.errors import InputError, SolverError
from arena.learners.unsupervised.grouping import Clusters
from arena.learners.unsupervised.points import as_points

METHODS = ("pca", "ica", "random", "lda")


@dataclass(frozen=True, repr=False)
class Projection:
    """A linear map.

    Attributes:
        coordinates: [point, axis].
        explained: the share of the data's variance that the coordinates can reconstruct linearly.
        labels: each point's group, if any were given.
    """

    coordinates: pd.DataFrame
    method: str
    explained: float
    labels: pd.Series[Any] | None

    def __repr__(self) -> str:
        return f"{self.coordinates.round(3)}\n{self.method} keeps {self.explained:.0%} of the variance"


def project(
    data: Any, method: str = "pca", *, dimensions: int = 2, labels: Any = None, seed: int = 0
) -> Projection:
    """Map `Fingerprints`, `Clusters`, a DataFrame or an array.

    Args:
        method: "pca" keeps the most variance, "ica" finds independent axes, "random" keeps distances
            roughly, and "lda" separates the groups, on at most one axis fewer than there are groups.
        dimensions: the number of axes, or as many as the data have.
        labels: each point's group, in order or by name. `Clusters` bring their own.
    """
    one_of(method, "method", METHODS)
    if isinstance(data, Clusters):
        data, labels = data.points, data.labels if labels is None else labels
    points, seed = as_points(data), whole_number(seed, "seed", least=0, most=2**32 - 1)
    groups = None if labels is None else _groups(labels, points.index)
    centred = points.to_numpy() - points.to_numpy().mean(axis=0)
    if not np.ptp(centred, axis=0).any():
        raise InputError("all the points are the same, so there is nothing to map")
    axes = min(whole_number(dimensions, "dimensions"), int(np.linalg.matrix_rank(centred)))
    if method == "lda":
        coordinates = _discriminants(centred, groups, axes)
    elif method == "ica":
        coordinates = _independent_components(centred, axes, seed)
    else:
        coordinates = {"pca": PCA, "random": GaussianRandomProjection}[method](
            axes, random_state=seed
        ).fit_transform(centred)
    rebuilt = coordinates @ np.linalg.lstsq(coordinates, centred)[0]
    columns = [f"{method} {axis + 1}" for axis in range(coordinates.shape[1])]
    explained = float((rebuilt**2).sum() / (centred**2).sum())
    return Projection(pd.DataFrame(coordinates, points.index, columns), method, explained, groups)


def _groups(labels: Any, index: Any) -> pd.Series[Any]:
    if isinstance(labels, Clusters):
        labels = labels.labels
    if isinstance(labels, Mapping) or (isinstance(labels, pd.Series) and not labels.index.equals(index)):
        labels = [labels[name] for name in index if name in labels]
    if len(labels) != len(index):
        raise InputError(f"there are labels for {len(labels)} of the {len(index)} points; give one for each")
    return pd.Series(list(labels), index, name="group")


def _discriminants(centred: Floats, groups: pd.Series[Any] | None, axes: int) -> Any:
    if groups is None or not 1 < groups.nunique() < len(groups):
        raise InputError(
            "lda needs labels, or Clusters, with two groups or more and fewer groups than points"
        )
    # Fingerprints have more features than points, so the scatter within groups is singular unless padded.
    # Each feature is padded by its own spread, as discriminants do not depend on units.
    varying = centred[:, np.ptp(centred, axis=0) > 0]
    padding = 0.1 * np.eye(varying.shape[1])
    model = LinearDiscriminantAnalysis(
        solver="eigen",
        covariance_estimator=_PaddedCovariance(padding),
        n_components=min(axes, groups.nunique() - 1),
    )
    return model.fit_transform(varying / varying.std(axis=0), pd.factorize(groups)[0])


class _PaddedCovariance:
    def __init__(self, padding: Floats) -> None:
        self.padding = padding

    def fit(self, values: Floats) -> None:
        self.covariance_ = np.atleast_2d(np.cov(values, rowvar=False, bias=True)) + self.padding


def _independent_components(centred: Floats, axes: int, seed: int) -> Any:
    # Reduced first, as FastICA would divide by the zero variances of what is left out.
    reduced = PCA(axes, random_state=seed).fit_transform(centred)
    for contrast in ("logcosh", "cube", "exp"):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = FastICA(fun=contrast, max_iter=1000, random_state=seed).fit(reduced)
        if model.n_iter_ < model.max_iter:
            return model.transform(reduced)
    raise SolverError("ICA did not converge, as happens when the data are nearly Gaussian; use pca")
