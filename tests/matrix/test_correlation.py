import itertools
from fractions import Fraction as F

import numpy as np
import pytest
from support.hard_games import KINDS, hard_game, known_bimatrix_cases

import arena
from arena import solvers
from arena.solvers.polygon import contains


def test_chicken_as_in_the_lectures():
    best, worst = solvers.correlated("chicken"), solvers.correlated("chicken", objective="worst")
    assert best.distribution.ravel().tolist() == [F(1, 2), F(1, 4), F(1, 4), 0]
    assert worst.distribution.ravel().tolist() == [0, F(2, 5), F(2, 5), F(1, 5)]
    assert (best.payoffs, worst.payoffs) == ((F(21, 4),) * 2, (F(18, 5),) * 2)
    assert solvers.correlated("chicken", objective="best", seat="Column").payoffs == (2, 7)
    assert solvers.correlated("chicken", objective="worst", seat=0).payoffs == (2, 7)
    assert contains(solvers.correlated_polygon("chicken").vertices, (5, 5))


@pytest.mark.parametrize("exact", [True, False])
def test_the_egalitarian_takes_turns(exact):
    assert solvers.correlated("bos", objective="egalitarian", exact=exact).payoffs == pytest.approx(
        (1.5, 1.5)
    )


def test_coarse_equilibria_can_pay_more():
    # Equal chances on the outcomes without a tie: advice would be worth exploiting, but not opting out.
    game = "rock-paper-scissors(win=3, lose=0, tie=2)"
    assert solvers.correlated(game, coarse=True).total == 4 > solvers.correlated(game).total


@pytest.mark.parametrize("case", known_bimatrix_cases())
def test_known_best_totals(case):
    assert solvers.correlated(arena.Game(case["A"], case["B"])).total == F(case["best_correlated_welfare"])


@pytest.mark.parametrize("shape", [(1, 3), (4, 5), (2, 3, 2)], ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_nobody_gains_by_disobeying(kind, shape):
    game = hard_game(kind, shape, 1)
    for objective in ("utilitarian", "egalitarian", "worst"):
        found = solvers.correlated(game, objective=objective)
        assert found.distribution.sum() == 1 and found.distribution.min() >= 0
        for player, table in enumerate(game.exact):
            chances, own = np.moveaxis(found.distribution, player, 0), np.moveaxis(table, player, 0)
            assert (chances * own).sum() == found.payoffs[player]
            for told, instead in itertools.permutations(range(shape[player]), 2):
                assert (chances[told] * (own[instead] - own[told])).sum() <= 0


@pytest.mark.parametrize("kind", KINDS)
def test_nash_lies_inside_correlated_and_that_inside_coarse(kind):
    game = hard_game(kind, (3, 3), 2)
    inner, outer = (solvers.correlated_polygon(game, coarse=coarse).vertices for coarse in (False, True))
    assert all(contains(inner, found.payoffs) for found in solvers.nash(game))
    assert all(contains(outer, vertex) for vertex in inner)
    assert max(map(sum, inner)) == solvers.correlated(game).total


@pytest.mark.parametrize("kind", ["floats", "win or lose", "all equal"])
def test_floats_agree_with_fractions(kind):
    game = hard_game(kind, (6, 6), 3)
    rounded = solvers.correlated(game, exact=False)
    assert rounded.total == pytest.approx(float(solvers.correlated(game).total)) and rounded.violation < 1e-9


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"objective": "fair"}, "egalitarian"),
        ({"seat": 0}, "best or worst"),
        ({"objective": "best", "seat": 2}, "Row"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(arena.ArenaError, match=words):
        solvers.correlated("chicken", **options)
