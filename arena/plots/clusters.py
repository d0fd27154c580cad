"""Clusters on a map, or single linkage's tree."""

from matplotlib.axes import Axes
from scipy.cluster import hierarchy

from arena.core.arguments import one_of
from arena.core.errors import InputError
from arena.learners.unsupervised.grouping import Clusters
from arena.learners.unsupervised.mapping import project
from arena.plots import projection
from arena.plots.style import GREY, PALETTE

_MOST_LEAVES = 300


def size(result: Clusters, kind: str | None = None) -> tuple[float, float]:
    if _kind(result, kind) == "map":
        return projection.size(project(result))
    return 6.4, 1.4 + 0.18 * min(len(result.points), _MOST_LEAVES)


def draw(result: Clusters, ax: Axes, kind: str | None = None) -> None:
    """`kind` is "map", or "dendrogram", which is the default for single linkage."""
    if _kind(result, kind) == "map":
        projection.draw(project(result), ax)
        ax.set_title(f"{len(result.groups)} clusters by {result.method}; the map keeps {ax.get_title()}")
        return
    if result.merges is None:
        raise InputError(f'{result.method} has no dendrogram; cluster by "single-linkage"')
    # A merge has its cluster's colour if both sides lie in one cluster.
    owners = result.labels.tolist()
    for left, right in result.merges[:, :2].astype(int):
        owners.append(owners[left] if owners[left] == owners[right] else -1)
    hierarchy.dendrogram(
        result.merges,
        p=_MOST_LEAVES,
        truncate_mode="lastp",
        labels=list(map(str, result.points.index)),
        orientation="right",
        leaf_font_size=8,
        link_color_func=lambda node: GREY if owners[node] < 0 else PALETTE[owners[node] % len(PALETTE)],
        ax=ax,
    )
    ax.set_xlabel("Distance between the nearest members")
    ax.set_title(f"{len(result.groups)} clusters by single linkage")


def _kind(result: Clusters, kind: str | None) -> str:
    return one_of(kind or ("map" if result.merges is None else "dendrogram"), "kind", ["map", "dendrogram"])
