"""An opponent as the centre of the cluster that it falls in."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, frozen
from arena.learners.supervised.situations import Situations

MAX_CLUSTERS = 256
_FREE_CHANCES = 4
_POPULATION = 4000
_PRIOR_COUNT = 0.5
_PARTS_AT_ONCE = 64


@dataclass(frozen=True)
class ClusterModel:
    """Places an opponent among the k-means clusters of a reference population's fingerprints.

    A fingerprint is the chance of each reply in each situation. The population falls into `clusters`
    clusters, and its members' offsets from their centres into as many again, which divide every
    cluster into sub-clusters. The model is made of their centres alone: the opponent's own
    frequencies only choose the likeliest.

    A memory-one player in a two-action game has four free chances, and falls in one sub-cluster. No
    such number of centres could cover the 16 dimensions of memory two, so a longer fingerprint is cut
    into parts of about four, each placed by itself (product quantisation, Jégou et al. 2011).
    """

    clusters: int = 128

    def __post_init__(self) -> None:
        vars(self)["clusters"] = whole_number(self.clusters, "clusters", most=MAX_CLUSTERS)

    def chances(self, situations: Situations, counts: Floats, seed: int) -> Floats:
        actions = counts.shape[1]
        if actions == 1:
            return np.ones_like(counts)
        length = min(situations.count, max(1, _FREE_CHANCES // (actions - 1)))
        logs = _log_centres(length, actions, self.clusters)
        padded = np.pad(counts, ((0, -len(counts) % length), (0, 0))) + _PRIOR_COUNT
        parts, places = np.unique(padded.reshape(-1, length * actions), axis=0, return_inverse=True)
        blocks = np.split(parts, range(_PARTS_AT_ONCE, len(parts), _PARTS_AT_ONCE))
        likeliest = np.concatenate([(block @ logs.T).argmax(axis=1) for block in blocks])
        chances: Floats = np.exp(logs[likeliest[places]]).reshape(-1, actions)[: len(counts)]
        return chances


@functools.cache
def _log_centres(length: int, actions: int, clusters: int) -> Floats:
    """[sub-cluster, situation and action], of a fixed population: half uniform, half with nearly pure replies."""
    generator, size = np.random.default_rng(0), (_POPULATION // 2, length)
    population = np.concatenate([generator.dirichlet([spread] * actions, size) for spread in (1, 0.2)])
    members = population.reshape(_POPULATION, -1)
    coarse = _k_means(members, clusters)
    fine = _k_means(members - coarse.cluster_centers_[coarse.labels_], clusters)
    centres = (
        (coarse.cluster_centers_[:, None] + fine.cluster_centers_).reshape(-1, length, actions).clip(1e-3)
    )
    logs: Floats = np.log(centres / centres.sum(axis=2, keepdims=True)).reshape(len(centres), -1)
    return frozen(logs)


def _k_means(points: Floats, clusters: int) -> Any:
    # On one thread, so that the sums come in one order whatever the machine.
    with threadpool_limits(1):
        return KMeans(clusters, n_init=1, random_state=0).fit(points)
