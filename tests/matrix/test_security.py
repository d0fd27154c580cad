from fractions import Fraction as F

import numpy as np
import pytest
from support.hard_games import KINDS, hard_game, known_bimatrix_cases

import arena
from arena import solvers


def test_bach_or_stravinsky_as_in_the_lectures():
    found = solvers.minimax("bach-or-stravinsky")
    assert found.values == found.minmax == (F(2, 3), F(2, 3))
    assert found.strategies[0] == (F(2, 3), F(1, 3))
    assert (found.pure_values, found.pure_minmax, found.value) == ((0, 0), (1, 1), None)
    assert found.pure_punishments == ((0, 0), (1, 1))


def test_mini_poker_matrix():
    found = solvers.minimax(arena.Game.zero_sum([[-5, 5], [10, -5]]))
    assert (found.value, found.pure_values[0], found.pure_minmax[0]) == (1, -5, 5)
    assert found.strategies == ((F(3, 5), F(2, 5)), (F(2, 5), F(3, 5)))


def test_correlated_punishers_hold_a_player_lower_than_independent_ones_could():
    # The third player loses 1 if the others both pick the action that they did not.
    loss = np.zeros((2, 2, 2), int)
    loss[0, 0, 1] = loss[1, 1, 0] = -1
    found = solvers.minimax(arena.Game(0 * loss, 0 * loss, loss))
    assert found.minmax[2] == F(-1, 2) and found.correlated_punishment and "correlated" in str(found)
    assert found.punishments[2].tolist() == [[F(1, 2), 0], [0, F(1, 2)]]


@pytest.mark.parametrize("case", known_bimatrix_cases())
def test_known_security_levels(case):
    assert solvers.minimax(arena.Game(case["A"], case["B"])).values == tuple(map(F, case["maximin"]))


@pytest.mark.parametrize("shape", [(1,), (3,), (1, 4), (4, 3), (18, 20), (2, 3, 2)], ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_strategy_and_punishment_prove_the_level(kind, shape):
    game = hard_game(kind, shape, 1)
    found = solvers.minimax(game)
    for player, value in enumerate(found.values):
        view = np.moveaxis(game.exact[player], player, 0).reshape(shape[player], -1)
        mix, punishment = np.array(found.strategies[player]), found.punishments[player].ravel()
        assert mix.sum() == punishment.sum() == 1 and min(mix.min(), punishment.min()) >= 0
        assert (mix @ view).min() == value == (view @ punishment).max()
        assert found.pure_values[player] <= value <= found.pure_minmax[player]
        assert game.exact[player][found.pure_punishments[player]] == found.pure_minmax[player]


@pytest.mark.parametrize("kind", KINDS)
def test_floats_agree_with_fractions(kind):
    game = hard_game(kind, (14, 15), 2)
    exact, rounded = solvers.minimax(game), solvers.minimax(game, exact=False)
    assert rounded.values == pytest.approx([float(value) for value in exact.values], rel=1e-8)


def test_large_games_are_exact_only_on_request():
    game = arena.Game.zero_sum(np.random.default_rng(1).integers(-99, 100, (60, 60)))
    rounded, exact = solvers.minimax(game), solvers.minimax(game, exact=True)
    assert not rounded.exact and isinstance(exact.value, F)
    assert abs(rounded.value - exact.value) <= rounded.gap + 1e-12 < 1e-9


@pytest.mark.parametrize("kind", KINDS)
def test_batch_agrees_with_fractions(kind):
    matrices = np.array([hard_game(kind, (4, 5), seed).payoffs[0] for seed in range(20)])
    expected = [float(solvers.minimax(arena.Game.zero_sum(matrix)).value) for matrix in matrices]
    assert solvers.minimax_batch(matrices).values == pytest.approx(expected, rel=1e-8, abs=1e-11)


@pytest.mark.parametrize("matrices", [[[1, 2], [3, 4]], [[[1, float("nan")]]]])
def test_batch_refuses_bad_input(matrices):
    with pytest.raises(arena.ArenaError, match="matrices"):
        solvers.minimax_batch(matrices)


def test_one_huge_penalty_does_not_force_integer_pivots(monkeypatch):
    game = hard_game("one huge penalty", (40, 40), 1)
    monkeypatch.setattr("arena.solvers.tableau.Tableau.pivot", None)
    levels = solvers.minimax(game)
    floor, ceiling = np.array(levels.strategies[0]) @ game.exact[0], game.exact[0] @ levels.punishments[0]
    assert floor.min() == levels.values[0] == ceiling.max()
