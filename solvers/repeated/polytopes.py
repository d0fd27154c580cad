"""Convex sets of payoffs for any number of players, as their vertices.

In the plane they are the polygons of `solvers.polygon`. Beyond it they are exact, and sorted.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.solvers import polygon
from arena.solvers.lp import maximise
from arena.solvers.rational import whole

Point = tuple[Any, ...]
Vertices = tuple[Point, ...]

_CLEARLY_INSIDE = 1e-9


def extreme_points(points: Iterable[Point]) -> Vertices:
    """The vertices of the hull of `points`, whatever its dimension."""
    distinct = sorted(set(points))
    if not distinct or len(distinct[0]) == 2:
        return polygon.convex_hull(distinct)
    axes = _spanning_axes(distinct)
    flat = {tuple(point[axis] for axis in axes) + (0,) * (2 - len(axes)): point for point in distinct}
    if len(axes) <= 2:
        return tuple(sorted(flat[vertex] for vertex in polygon.convex_hull(flat)))
    listed = list(flat)
    kept = [listed[index] for index in near_the_boundary(np.array(listed, dtype=np.float64))]
    for point in list(kept):
        if _is_mix(point, [other for other in kept if other != point]):
            kept.remove(point)
    return tuple(sorted(flat[vertex] for vertex in kept))


def at_least(vertices: Vertices, corner: Sequence[Any]) -> Vertices:
    """The part that gives each player at least their coordinate of `corner`."""
    if len(corner) == 2:
        return polygon.at_least(vertices, corner)
    for axis, level in enumerate(corner):
        above = [vertex for vertex in vertices if vertex[axis] > level]
        cut = [vertex for vertex in vertices if vertex[axis] == level]
        for low in (vertex for vertex in vertices if vertex[axis] < level):
            for high in above:
                share = (level - low[axis]) / (high[axis] - low[axis])
                cut.append(tuple(a + share * (b - a) for a, b in zip(low, high, strict=True)))
        vertices = tuple(sorted([*above, *extreme_points(cut)]))
    return vertices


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


def _spanning_axes(points: Sequence[Point]) -> list[int]:
    """The fewest coordinates that tell apart the points of the flat through `points`."""
    import flint

    rows = [whole([a - b for a, b in zip(point, points[0], strict=True)])[0] for point in points]
    reduced, _, rank = flint.fmpz_mat(rows).rref()
    return [next(axis for axis in range(len(points[0])) if reduced[row, axis]) for row in range(rank)]


def _is_mix(point: Point, others: Sequence[Point]) -> bool:
    offsets = [[other[axis] - value for other in others] for axis, value in enumerate(point)]
    rows = [*offsets, *([-entry for entry in row] for row in offsets), [1] * len(others)]
    return bool(maximise([1] * len(others), rows, [0] * (len(rows) - 1) + [1]).value == Fraction(1))
