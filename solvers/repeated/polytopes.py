"""Convex sets of payoffs for any number of players, as their vertices.

In the plane they are the polygons of `solvers.polygon`. Beyond it they are exact and sorted, and come
from the double description method (Motzkin and others 1953), in integers.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.solvers import polygon
from arena.solvers.rational import fractions, whole

Point = tuple[Any, ...]
Vertices = tuple[Point, ...]

_CLEARLY_INSIDE = 1e-9


def hull_and_part_above(points: Iterable[Point], corner: Point) -> tuple[Vertices, Vertices]:
    """The hull of `points`, and the part of it that gives each player at least their coordinate of `corner`."""
    if len(corner) == 2:
        flat = polygon.convex_hull(points)
        return flat, polygon.at_least(flat, corner)
    hull = part = _Cone.spanned_by(_whole_rows([(1, *point) for point in sorted(set(points))]))
    for floor in _whole_rows(np.c_[[-level for level in corner], np.eye(len(corner), dtype=object)]):
        part = part.cut(floor)
    return hull.vertices, part.vertices


@dataclass(frozen=True)
class _Cone:
    """Extreme `rays`, as rows of integers. `tight` is sparse, [ray, constraint]: 1 where the ray lies on it."""

    rays: Array
    tight: Any
    dimension: int

    @classmethod
    def spanned_by(cls, rows: Array) -> _Cone:
        """Its facets are the rays of the cone that has `rows` as constraints, within the space that they span."""
        import flint
        from scipy import sparse

        inside = rows[:, _independent_columns(rows)]
        first, dimension = _independent_columns(inside.T), inside.shape[1]
        inverse = flint.fmpq_mat(inside[first].tolist()).inv().numer_denom()[0]
        normals = np.array([[int(entry) for entry in row] for row in inverse.tolist()], dtype=object).T
        dual = cls(normals, sparse.csr_array(1 - np.eye(dimension, dtype=np.int32)), dimension)
        # In sorted order, each point would be outside the hull of those before it.
        order = [*first, *np.random.default_rng(0).permutation(np.setdiff1d(range(len(rows)), first))]
        for row in order[dimension:]:
            dual = dual.cut(inside[row])
        tight = dual.tight.T.tocsr()
        extreme = (_holders(tight, tight) == 1) | (len(rows) == 1)
        return cls(rows[order][extreme], tight[extreme], dimension)

    @property
    def vertices(self) -> Vertices:
        return tuple(sorted(fractions(point, scale) for scale, *point in self.rays))

    def cut(self, normal: Array) -> _Cone:
        """The part where `normal . ray >= 0`. It gains a ray on each edge that crosses."""
        from scipy import sparse

        heights = self.rays @ normal
        kept, above, below = (np.flatnonzero(side) for side in (heights >= 0, heights > 0, heights < 0))
        counts = (self.tight[above] @ self.tight[below].T).toarray()
        high, low = np.nonzero(counts >= self.dimension - 2)
        high, low = above[high], below[low]
        shared = self.tight[high] * self.tight[low]
        # Two rays make an edge if no third lies on all the constraints that they share.
        edge = (_holders(shared, self.tight) == 2) | (self.dimension == 2)
        high, low = high[edge], low[edge]
        new = heights[high, None] * self.rays[low] - heights[low, None] * self.rays[high]
        on_it = np.r_[heights[kept] == 0, np.ones(len(new), np.int32)][:, None]
        return _Cone(
            np.vstack([self.rays[kept], new // np.gcd.reduce(new, axis=1, keepdims=True)]),
            sparse.hstack([sparse.vstack([self.tight[kept], shared[edge]]), sparse.csr_array(on_it)], "csr"),
            self.dimension,
        )


def _holders(sets: Any, others: Any) -> Ints:
    """For each row of `sets` that is not empty, how many rows of `others` hold all its ones."""
    common = (sets @ others.T).tocoo()
    return np.bincount(common.row[common.data == sets.sum(axis=1)[common.row]], minlength=sets.shape[0])


def _whole_rows(rows: Iterable[Sequence[Any]]) -> Array:
    return np.array([whole(row)[0] for row in rows], dtype=object)


def _independent_columns(rows: Array) -> list[int]:
    import flint

    reduced, _, rank = flint.fmpz_mat(rows.tolist()).rref()
    return [next(column for column in range(rows.shape[1]) if reduced[row, column]) for row in range(rank)]


def near_the_boundary(points: Floats) -> Ints:
    """The rows that may be vertices: all but those that are inside by far more than rounding."""
    from scipy.spatial import ConvexHull, QhullError

    everything, spread = np.arange(len(points)), np.ptp(points, axis=0)
    if (spread <= 1e-4 * np.abs(points).max(axis=0)).any():
        return everything
    scaled = (points - points.min(axis=0)) / spread
    try:
        facets = ConvexHull(scaled).equations
    except QhullError:
        return everything
    height = np.full(len(points), -np.inf)
    for facet in facets:
        np.maximum(height, scaled @ facet[:-1] + facet[-1], out=height)
    return everything[height > -_CLEARLY_INSIDE]
