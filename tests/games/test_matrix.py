from fractions import Fraction

import numpy as np
import pytest

import arena
from arena import Game, get_game


@pytest.mark.parametrize("tenth", [0.1, "0.1", "1/10", Fraction(1, 10), np.float32(0.1), np.float64(0.1)])
def test_payoffs_are_kept_as_written(tenth):
    assert Game.zero_sum([[tenth, 2]]).exact[:, 0, 0].tolist() == [Fraction(1, 10), Fraction(-1, 10)]
    assert Game.zero_sum(np.array([[tenth]])).exact[0, 0, 0] == Fraction(1, 10)


def test_large_integers_keep_every_digit():
    game = Game([[10**30 + 1, 0.5]], np.array([[2**63 + 1, 1]], dtype=np.uint64))
    assert game.exact[:, 0, 0].tolist() == [10**30 + 1, 2**63 + 1]


def test_a_game_does_not_follow_changes_to_its_input():
    table = np.eye(2)
    game = Game.symmetric(table)
    table[0, 0] = 7
    assert game.exact[0, 0, 0] == game.payoffs[0, 0, 0] == 1


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (([[1, 2], [3]], [[1, 2], [3, 4]]), "row 2 has 1 entries"),
        (([[1, float("nan")]], [[1, 2]]), r"\[0, 1\] is 'nan'"),
        ((np.ones((1, 2)), np.array([[1, np.inf]])), "player 2's payoff at .* is inf"),
        (([[1, "x"]], [[1, 2]]), "'x'"),
        (([[1, "1/0"]], [[1, 2]]), "divides by zero"),
        (([[1, 2]], [[1], [2]]), "shapes"),
        (([[1, 2]],), "Game.symmetric"),
        (([[]], [[]]), "at least one action"),
    ],
)
def test_malformed_payoffs_are_named(tables, message):
    with pytest.raises(arena.ArenaError, match=message):
        Game(*tables)


@pytest.mark.parametrize(
    ("labels", "roles"),
    [
        (None, (0, 1)),
        (["Defect", "Cooperate"], (1, 0)),
        (["D", "C"], (1, 0)),
        (["H", "D"], (0, 1)),
        (["Confess", "Stay silent"], (1, 0)),
        (["Hawk", "Dove"], (1, 0)),
        (["Leave", "Defect", "Cooperate"], (2, 1)),
    ],
)
def test_labels_say_which_action_is_cooperation(labels, roles):
    game = Game.symmetric(np.eye(len(labels or "ab")), actions=labels)
    assert (game.cooperation[0], game.punishment[0]) == roles


def test_three_unlabelled_actions_have_roles_only_when_stated():
    game = get_game("rps")
    assert game.cooperation is None
    assert game.with_roles("paper", 2).cooperation == (1, 1)


@pytest.mark.parametrize(
    ("name", "symmetric", "total"),
    [
        ("pd", True, None),
        ("bos", False, None),
        ("rps", True, 0),
        ("matching pennies", False, 0),
        ("public-goods(4)", True, None),
    ],
)
def test_symmetry_and_constant_sum(name, symmetric, total):
    assert (get_game(name).is_symmetric, get_game(name).constant_sum) == (symmetric, total)


@pytest.mark.parametrize(
    ("name", "row_payoffs"),
    [
        ("Prisoner's Dilemma", [[3, 0], [5, 1]]),
        ("lecture-dilemma", [[-1, -9], [0, -6]]),
        ("donation(benefit=4, cost=1/2)", [[3.5, -0.5], [4, 0]]),
        ("stag-hunt", [[4, 0], [3, 3]]),
        ("chicken", [[6, 2], [7, 0]]),
        ("bach-or-stravinsky", [[1, 0], [0, 2]]),
        ("public-goods(2, multiplier=1.5)", [[0.5, -0.25], [0.75, 0]]),
        ("cournot(levels=3, cost=1)", [[0, 0, 0], [6, -3, -3], [-6, -6, -6]]),
    ],
)
def test_named_games(name, row_payoffs):
    assert get_game(name).payoffs[0].tolist() == row_payoffs


def test_cournot_roles_are_the_cartel_and_nash_quantities():
    # With price 12 - Q and no cost, each cartel member makes 12/4 and each competitor 12/3.
    game = get_game("cournot(levels=13, demand=12, cost=0)")
    assert (game.cooperation, game.punishment) == ((3, 3), (4, 4))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("chiken", "did you mean chicken"),
        ("donation(gain=2)", r"donation\(benefit=3, cost=1\)"),
        ("donation(__import__('os'))", "cannot read the parameters"),
        ("cournot(levels=100000)", "the limit"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(arena.ArenaError, match=message):
        get_game(name)
