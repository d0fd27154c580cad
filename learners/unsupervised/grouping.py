"""Clusters of fingerprints, or of any points."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from arena.core.arguments import float_array, one_of, probability, whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError, SolverError
from arena.learners.unsupervised.points import as_points

METHODS = ("k-means", "single-linkage", "em")
MAX_LINKED_POINTS = 10_000
_MOST_TRIED = 10
_SILHOUETTE_SAMPLE = 2000


@dataclass(frozen=True, repr=False)
class Clusters:
    """Clusters are numbered in the order of their first points.

    Attributes:
        labels: each point's cluster.
        memberships: [point, cluster]; chances for "em", and otherwise 0 or 1.
        merges: for "single-linkage", the whole tree as scipy's linkage matrix.
    """

    points: pd.DataFrame
    labels: pd.Series[int]
    memberships: pd.DataFrame
    method: str
    merges: Floats | None = None

    @property
    def groups(self) -> list[list[Any]]:
        return [self.labels.index[self.labels == number].tolist() for number in self.labels.unique()]

    @property
    def centres(self) -> pd.DataFrame:
        """[cluster, feature]: the means, weighted by membership."""
        weights = self.memberships.to_numpy()
        return pd.DataFrame(
            (weights / weights.sum(axis=0)).T @ self.points.to_numpy(), columns=self.points.columns
        )

    def __repr__(self) -> str:
        lines = [
            f"{number}: {', '.join(map(str, group[:12]))}"
            + f" and {len(group) - 12} more" * (len(group) > 12)
            for number, group in enumerate(self.groups)
        ]
        return "\n".join([f"{len(lines)} clusters by {self.method}", *lines])


def cluster(
    data: Any,
    method: str = "k-means",
    *,
    clusters: int | None = None,
    distance: float | None = None,
    share: float | None = None,
    seed: int = 0,
) -> Clusters:
    """Cluster `Fingerprints`, a DataFrame or an array, by Euclidean distance.

    Args:
        method: "k-means", "single-linkage", or "em" for a mixture of spherical Gaussians.
        clusters: how many. By default, the number from 2 to 10 with the best silhouette.
        distance: instead, single linkage joins points that are at most this far apart.
        share: or at most this share of the greatest distance between two points.

    >>> cluster([0, 1, 10, 11, 12], "single-linkage").groups
    [[0, 1], [2, 3, 4]]
    """
    one_of(method, "method", METHODS)
    points, seed = as_points(data), whole_number(seed, "seed", least=0, most=2**32 - 1)
    values, linked = points.to_numpy(), method == "single-linkage"
    by_height = distance is not None or share is not None
    if sum(rule is not None for rule in (clusters, distance, share)) > 1 or (by_height and not linked):
        raise InputError("give only one of clusters, distance and share; the last two are for single-linkage")
    if linked and len(values) > MAX_LINKED_POINTS:
        raise InputError(
            f"there are {len(values):,} points; the limit of single linkage is {MAX_LINKED_POINTS:,}"
        )
    merges = None
    if linked:
        gaps = pdist(values)
        merges = hierarchy.linkage(gaps, "single")
    if merges is not None and by_height:
        height = (
            float_array(distance, "distance") if share is None else probability(share, "share") * gaps.max()
        )
        if np.ndim(height) or height < 0:
            raise InputError(f"distance is {distance}; give a number, 0 or more")
        labels, chances = _cut(merges, int((merges[:, 2] <= height).sum())), None
    else:
        options = [_partition(values, method, count, merges, seed) for count in _counts(values, clusters)]
        labels, chances = max(
            options, key=lambda option: _silhouette(values, option[0], seed) if clusters is None else 0
        )
    numbers, order = pd.factorize(labels)
    if chances is None:
        memberships = numbers[:, None] == np.arange(len(order))
    else:
        memberships = chances[:, [*order, *np.setdiff1d(np.arange(chances.shape[1]), order)]]
    named = pd.Series(numbers, points.index, name="cluster")
    return Clusters(points, named, pd.DataFrame(memberships, points.index, dtype=float), method, merges)


def _counts(values: Floats, clusters: int | None) -> range:
    distinct = len(np.unique(values, axis=0))
    if clusters is None:
        most = min(_MOST_TRIED, distinct, max(2, len(values) - 1))
        return range(min(2, most), most + 1)
    if (count := whole_number(clusters, "clusters")) > distinct:
        raise InputError(f"clusters is {count}, and only {distinct} points differ; give at most that many")
    return range(count, count + 1)


def _partition(
    values: Floats, method: str, count: int, merges: Floats | None, seed: int
) -> tuple[Ints, Floats | None]:
    if merges is not None:
        return _cut(merges, len(values) - count), None
    from sklearn.cluster import KMeans
    from sklearn.mixture import GaussianMixture

    if method == "k-means":
        return KMeans(count, n_init=10, random_state=seed).fit_predict(values), None
    # The floor on variances follows the data's units, and stops a cluster from collapsing on one point.
    floor = 1e-3 * (values.var(axis=0).mean() or 1)
    mixture = GaussianMixture(
        count, covariance_type="spherical", reg_covar=floor, n_init=5, max_iter=1000, random_state=seed
    ).fit(values)
    if not mixture.converged_:
        raise SolverError(f"EM did not settle on {count} clusters in 1000 steps; try fewer, or k-means")
    return mixture.predict(values), mixture.predict_proba(values)


def _cut(merges: Floats, steps: int) -> Ints:
    """The clusters after the first `steps` merges, even where heights tie."""
    count = len(merges) + 1
    roots = np.arange(count + steps)
    for step in reversed(range(steps)):
        roots[merges[step, :2].astype(int)] = roots[count + step]
    return roots[:count]


def _silhouette(values: Floats, labels: Ints, seed: int) -> float:
    from sklearn.metrics import silhouette_score

    rows = np.random.default_rng(seed).permutation(len(values))[:_SILHOUETTE_SAMPLE]
    return (
        float(silhouette_score(values[rows], labels[rows])) if 1 < len(set(labels[rows])) < len(rows) else -1
    )
