"""Convex polygons in the plane of two players' payoffs.

A polygon is a tuple of its vertices, anticlockwise from the lowest of the leftmost. It may be empty,
one point or a segment. With ints and Fractions every answer is exact. With floats, points that
differ by no more than rounding, relative to the coordinates on each axis, count as the same.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

Point = tuple[Any, Any]
Polygon = tuple[Point, ...]

ROUNDING = 1e-12


def convex_hull(points: Iterable[Sequence[Any]], *, rounding: float = ROUNDING) -> Polygon:
    """The extreme points among `points`, by Andrew's monotone chain.

    >>> convex_hull([(0, 0), (2, 2), (1, 1), (0, 0)])
    ((0, 0), (2, 2))
    """
    ordered = sorted({(_plain(x), _plain(y)) for x, y in points})
    hull = _chain(ordered)[:-1] + _chain(ordered[::-1])[:-1] if len(ordered) > 1 else ordered
    if _has_floats(hull):
        hull = _without_slivers(hull, rounding)
    return tuple(hull)


def clip(polygon: Polygon, normal: Sequence[Any], level: Any, *, rounding: float = ROUNDING) -> Polygon:
    """The part of `polygon` where `normal . point >= level`.

    >>> clip(((0, 0), (4, 0), (0, 4)), (1, 0), 4)
    ((4, 0),)
    """
    heights = [normal[0] * x + normal[1] * y - level for x, y in polygon]
    if _has_floats([heights]):
        width, height = _reach(polygon)
        noise = rounding * (abs(normal[0]) * width + abs(normal[1]) * height)
        heights = [0.0 if abs(value) <= noise else value for value in heights]
    kept = [point for point, value in zip(polygon, heights, strict=True) if value >= 0]
    for index, (end, after) in enumerate(zip(polygon, heights, strict=True)):
        start, before = polygon[index - 1], heights[index - 1]
        if min(before, after) < 0 < max(before, after):
            share = Fraction(1) * before / (before - after)
            kept.append((start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])))
    return convex_hull(kept, rounding=rounding)


def at_least(polygon: Polygon, corner: Sequence[Any]) -> Polygon:
    """The part of `polygon` that gives each player at least their coordinate of `corner`."""
    return clip(clip(polygon, (1, 0), corner[0]), (0, 1), corner[1])


def contains(polygon: Polygon, point: Sequence[Any], *, rounding: float = ROUNDING) -> bool:
    """Whether `point` is inside `polygon` or on its boundary."""
    spot = (_plain(point[0]), _plain(point[1]))
    sides = edges(polygon)
    if len(polygon) > 2 and all(_turn(start, end, spot) >= 0 for start, end in sides):
        return True
    if _has_floats([spot, *polygon]):
        reach = _reach([spot, *polygon])
        return any(_distance(spot, start, end, reach) <= rounding for start, end in sides)
    return any(_turn(*side, spot) == 0 and min(side) <= spot <= max(side) for side in sides)


def edges(polygon: Polygon) -> list[tuple[Point, Point]]:
    """Each vertex with the next. A segment has two edges, and a point has one of no length."""
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))


def area(polygon: Polygon) -> Any:
    return sum((_turn(polygon[0], start, end) for start, end in edges(polygon)), Fraction(0)) / 2


def trace(furthest: Callable[[Point], Sequence[Any]], *, rounding: float = ROUNDING) -> Polygon:
    """The polygon that is known only through `furthest(direction)`, a point of it that is furthest that way."""
    found = [furthest(direction) for direction in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    settled: set[tuple[Point, Point]] = set()
    while True:
        hull = convex_hull(found, rounding=rounding)
        unsettled = [edge for edge in edges(hull) if edge not in settled and edge[0] != edge[1]]
        if not unsettled:
            return hull
        for start, end in unsettled:
            point = furthest((end[1] - start[1], start[0] - end[0]))
            settled.add((start, end))
            if not contains(hull, point, rounding=rounding):
                found.append(point)


def _plain(number: Any) -> Any:
    """A Python number in place of numpy's, whose integers overflow."""
    return number.item() if hasattr(number, "item") else number


def _has_floats(points: Iterable[Sequence[Any]]) -> bool:
    return any(isinstance(number, float) for point in points for number in point)


def _turn(first: Point, second: Point, third: Point) -> Any:
    """Twice the signed area of a triangle: positive if it is anticlockwise."""
    return (second[0] - first[0]) * (third[1] - first[1]) - (second[1] - first[1]) * (third[0] - first[0])


def _chain(ordered: Sequence[Point]) -> list[Point]:
    chain: list[Point] = []
    for point in ordered:
        while len(chain) > 1 and _turn(chain[-2], chain[-1], point) <= 0:
            chain.pop()
        chain.append(point)
    return chain


def _reach(points: Sequence[Point]) -> Point:
    return max(abs(x) for x, _ in points) or 1, max(abs(y) for _, y in points) or 1


def _distance(point: Point, start: Point, end: Point, reach: Point) -> float:
    """From a point to a segment, with each axis measured in units of its reach."""
    x, y = ((point[axis] - start[axis]) / reach[axis] for axis in (0, 1))
    dx, dy = ((end[axis] - start[axis]) / reach[axis] for axis in (0, 1))
    share = min(max((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0), 1)
    return math.hypot(x - share * dx, y - share * dy)


def _without_slivers(hull: list[Point], rounding: float) -> list[Point]:
    reach, kept = _reach(hull), list(hull)
    for index in reversed(range(len(hull))):
        neighbours = kept[index - 1], kept[(index + 1) % len(kept)]
        if len(kept) > 1 and _distance(kept[index], *neighbours, reach) <= rounding:
            del kept[index]
    first = kept.index(min(kept))
    return kept[first:] + kept[:first]
