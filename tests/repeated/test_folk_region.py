import itertools
from fractions import Fraction as F

import numpy as np
import pytest
from matplotlib import pyplot
from scipy.spatial import ConvexHull, HalfspaceIntersection
from support.random_machines import random_game

import arena
from arena import Game, solvers
from arena.solvers import polygon

PAPER = Game([[16, 3, 0], [21, 10, -1], [9, 5, -5]], [[9, 13, 3], [1, 4, 0], [0, -4, -15]])
LECTURE_SET = [(-6, -6), (-0.375, -6), (-1, -1), (-6, -0.375)]


def mirrored(points):
    return polygon.convex_hull([*points, *(point[::-1] for point in points)])


def test_mixed_and_pure_punishment_differ():
    mixed, pure = (solvers.folk_region("bach-or-stravinsky", pure=pure) for pure in (False, True))
    assert mixed.minmax == (F(2, 3), F(2, 3))
    assert set(mixed.enforceable) == {mixed.minmax, (F(4, 3), F(2, 3)), (2, 1), (1, 2), (F(2, 3), F(4, 3))}
    assert set(pure.enforceable) == {(1, 1), (2, 1), (1, 2)}
    assert mixed.bargaining == mixed.egalitarian == (F(3, 2), F(3, 2))


def test_flat_and_empty_regions():
    pennies = solvers.folk_region("matching-pennies")
    assert (pennies.feasible, pennies.enforceable) == (((-1, 1), (1, -1)), ((0, 0),))
    assert solvers.folk_region("matching-pennies", pure=True).enforceable == ()
    assert solvers.folk_region(Game([[2, 2]], [[1, 1]])).bargaining == (2, 1)


@pytest.mark.parametrize("seed", range(12))
def test_fair_points_beat_a_sample_of_the_region(seed):
    rng = np.random.default_rng(seed)
    region = solvers.folk_region(random_game(rng, (2, 3, 2) if seed % 2 else (3, 3), high=20))
    threat = np.array(region.minmax, dtype=float)
    corners = np.array(region.enforceable, dtype=float) - threat
    sample = rng.dirichlet(np.full(len(corners), 0.1), 5000) @ corners
    assert np.prod(np.array(region.bargaining, float) - threat) >= sample.prod(axis=1).max() * (1 - 1e-8)
    assert np.min(np.array(region.egalitarian, float) - threat) >= sample.min(axis=1).max() - 1e-9


@pytest.mark.parametrize(("seed", "shape"), list(enumerate([(2, 3, 2)] * 4 + [(2,) * 4, (2,) * 5])))
def test_more_players_agree_with_qhull(seed, shape):
    game = random_game(np.random.default_rng(seed), shape, high=50)
    region, cells = solvers.folk_region(game), game.payoffs.reshape(len(shape), -1).T
    hull = ConvexHull(cells)
    assert region.punishment == "correlated"
    assert set(region.feasible) == set(map(tuple, cells[hull.vertices]))
    found = np.array(region.enforceable, dtype=float)
    floors = np.column_stack([-np.eye(len(shape)), np.array(region.minmax, dtype=float)])
    expected = HalfspaceIntersection(np.vstack([hull.equations, floors]), found.mean(axis=0)).intersections
    distances = np.abs(found[:, None] - expected).max(axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-8


def test_three_players_in_a_plane():
    first, second = np.random.default_rng(0).integers(9, size=(2, 2, 2, 2))
    region = solvers.folk_region(Game(first, second, -first - second))
    assert {v[:2] for v in region.feasible} == set(
        polygon.convex_hull(zip(first.flat, second.flat, strict=True))
    )


@pytest.mark.parametrize(
    ("game", "discount", "expected"),
    [
        (PAPER, 0.4, [(0.4317, 2.4), (6.1727, 0), (10.15, 0), (20.125, 2.4), (16, 9), (6.1727, 12.0238)]),
        (
            PAPER,
            0.3,
            [(1.1257, 2.8), (7.3377, 0), (7.8631, 0), (19.7918, 2.8), (15.5631, 9.1), (7.3377, 10.9826)],
        ),
        (
            "cournot",
            0.8,
            mirrored(
                [(0, 0), (4.9391, 0), (6.5334, 0.1176), (6.8974, 0.191), (6.9665, 0.2865), (6.8767, 0.3967)]
            ),
        ),
        (
            "cournot",
            0.9,
            mirrored([(0, 0), (6.0893, 0), (6.9929, 0.0955), (7.1098, 0.1433), (7.0751, 0.1984)]),
        ),
        ("pd(9, 1, 10, 3)", 0.5, [(3, 3), (9.75, 3), (9, 9), (3, 9.75)]),
        ("lecture-dilemma", 0.5, LECTURE_SET),
        ("lecture-dilemma", 0.9, LECTURE_SET),
        ("lecture-dilemma", 1 / 6 - 1e-9, [(-6, -6)]),
        ("lecture-dilemma", 1 / 6, [(-6, -6), (-1, -1)]),
        ("lecture-dilemma", 1 / 3, [(-6, -6), (-1, -1)]),
        ("pd", 0.5, [(1, 1), (13 / 3, 1), (3, 3), (1, 13 / 3)]),
        ("pd", 0.9999, [(1, 1), (13 / 3, 1), (3, 3), (1, 13 / 3)]),
        ("pd", 0.3, [(1, 1), (4, 1), (1, 4)]),
        ("pd", 0.25, [(1, 1), (4, 1), (1, 4)]),
        ("pd", 0.2, [(1, 1)]),
        ("pd", 0, [(1, 1)]),
        ("pd(3, -1e12, 5, 1)", 0.5, [(1, 1), (3, 3)]),
        ("matching-pennies", 0.9, []),
    ],
)
def test_known_equilibrium_sets(game, discount, expected):
    found = solvers.equilibrium_payoffs(game, discount=discount).vertices
    assert np.array(found) == pytest.approx(np.array(expected), abs=6e-5)


def is_inside(inner, outer, rounding=1e-8):
    outer = tuple((float(x) + 10, float(y) + 10) for x, y in outer)
    return all(outer and polygon.contains(outer, (x + 10, y + 10), rounding=rounding) for x, y in inner)


def by_self_generation(game, discount):
    """The operator of Abreu, Pearce and Stacchetti (1990), applied to the feasible set until it settles."""
    cells = game.payoffs.reshape(2, -1).T + 10
    gains = np.stack(
        [(table.max(axis=p, keepdims=True) - table).ravel() for p, table in enumerate(game.payoffs)], 1
    )
    region = polygon.convex_hull(cells)
    for _ in range(int(np.log(1e-8) / np.log(discount))):
        needs = np.min(region or [(0, 0)], axis=0) + gains * (1 - discount) / discount
        points = [
            (1 - discount) * cell + discount * np.array(later)
            for cell, need in zip(cells, needs.tolist(), strict=True)
            for later in polygon.at_least(region, need)
        ]
        region = polygon.convex_hull(points)
    return [(x - 10, y - 10) for x, y in region]


@pytest.mark.parametrize("seed", range(25))
def test_sets_grow_inside_the_enforceable_region_and_match_self_generation(seed):
    game = random_game(np.random.default_rng(seed))
    sets = [
        solvers.equilibrium_payoffs(game, discount).vertices for discount in (0, 0.2, 1 / 3, 0.5, 0.8, 0.99)
    ]
    for inner, outer in itertools.pairwise([*sets, solvers.folk_region(game, pure=True).enforceable]):
        assert is_inside(inner, outer)
    slow = by_self_generation(game, 0.5)
    assert is_inside(sets[3], slow, 1e-5)
    assert is_inside(slow, sets[3], 1e-5)


def test_a_known_last_round():
    assert solvers.equilibrium_payoffs("pd", turns=50).vertices == ((1, 1),)
    # Two stage equilibria, paying 1 and 3, let the first of two rounds pay 4.
    game = Game.symmetric([[4, 0, 0], [5, 1, 0], [0, 0, 3]])
    assert max(solvers.equilibrium_payoffs(game, turns=1).vertices) == (3, 3)
    assert (3.5, 3.5) in solvers.equilibrium_payoffs(game, turns=2)
    assert (3.1, 3.1) not in solvers.equilibrium_payoffs(game, discount=0.4, turns=2)


def test_the_hull_command(cli, tmp_path):
    figure = tmp_path / "hull.png"
    found = cli(
        "hull", "pd", "--discount", "0.3", "--pair", "tft v alld", "--stage", "--plot", figure, "--json"
    ).json
    assert found["enforceable"][1] == ["13/3", "1"]
    assert found["equilibrium_payoffs"][0]["vertices"] == [[1, 1], [4, 1], [1, 4]]
    assert found["long_run_payoffs"] == {"tft v always-defect": [1, 1]}
    assert figure.stat().st_size > 1000
    assert "only (0, 0)" in cli("hull", "matching-pennies").out
    assert cli("hull", "pd", "--discount", "1").code == 2
    assert "over 20 turns, in pure actions: only (1, 1)" in cli("hull", "pd", "--turns", 20).out
    assert cli("hull", "pd", "--noise", 0.1).code == 2


@pytest.mark.parametrize("game", ["pd", "matching-pennies", Game([[1]], [[1]]), "public-goods"])
def test_labels_do_not_overlap(game):
    matches = (
        arena.Tournament(["tft", "always-defect"], turns=5, repetitions=1).play() if game == "pd" else None
    )
    ax = arena.plot(solvers.folk_region(game), tournament=matches)
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    pyplot.close(ax.figure)
    assert boxes
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
