from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from arena.solvers.polygon import area, at_least, clip, contains, convex_hull, trace

points = st.tuples(st.integers(-4, 4), st.integers(-4, 4))
clouds = st.lists(points, min_size=1, max_size=8)


def test_enforceable_payoffs_of_the_prisoners_dilemma():
    hull = convex_hull([(3, 3), (0, 5), (5, 0), (1, 1)])
    assert hull == ((0, 5), (1, 1), (5, 0), (3, 3))
    assert at_least(hull, (1, 1)) == ((1, 1), (F(13, 3), 1), (3, 3), (1, F(13, 3)))
    assert at_least(hull, (4, 4)) == clip((), (1.0, 0), 0) == ()


def test_agrees_with_qhull():
    cloud = np.random.default_rng(0).normal(size=(200, 2))
    hull, expected = convex_hull(cloud), ConvexHull(cloud)
    assert set(hull) == set(map(tuple, cloud[expected.vertices]))
    assert area(hull) == pytest.approx(expected.volume)


@given(clouds, points)
def test_a_point_is_inside_exactly_if_it_adds_nothing(cloud, point):
    hull = convex_hull(cloud)
    assert contains(hull, point) == (convex_hull([*cloud, point]) == hull)


@given(clouds, points, st.integers(-4, 4), points)
def test_clipping_keeps_what_is_in_both(cloud, normal, level, point):
    hull = convex_hull(cloud)
    in_both = contains(hull, point) and np.dot(normal, point) >= level
    assert contains(clip(hull, normal, level), point) == in_both


@given(clouds)
def test_rounding_adds_no_vertex_at_any_scale(cloud):
    rounded = [((0.1 * x + 0.3 * y) * 1e12, (0.7 * y + 0.1) * 1e-9) for x, y in cloud]
    hull = convex_hull(rounded)
    assert len(hull) == len(convex_hull(cloud)) and all(contains(hull, point) for point in rounded)


@given(clouds)
def test_tracing_recovers_a_polygon(cloud):
    assert trace(lambda way: max(cloud, key=lambda point: np.dot(way, point))) == convex_hull(cloud)
