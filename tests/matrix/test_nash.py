import itertools
import math
from fractions import Fraction as F

import flint
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.hard_games import KINDS, hard_game, known_bimatrix_cases

import arena
from arena import solvers
from arena.solvers.matrix import complementary, enumeration, polytope, screening, search, walk
from arena.solvers.matrix.clock import Clock
from arena.solvers.matrix.enumeration import extreme_equilibria
from arena.solvers.rational import whole_array

kinds, seeds = st.sampled_from(list(KINDS)), st.integers(0, 10**6)


def profiles(found):
    return {equilibrium.strategies for equilibrium in found}


def assert_equilibrium(game, found):
    x, y = map(np.array, found.strategies)
    first, second = game.exact
    assert x.sum() == y.sum() == 1 and min(*x, *y) >= 0
    assert all(type(number) is F for number in (*x, *y, *found.payoffs))
    assert found.payoffs == (x @ first @ y, x @ second @ y) == ((first @ y).max(), (x @ second).max())


def brute_force(game):
    """Try every set of tight inequalities on each side, then every pair of the vertices found."""

    def corners(opposing):
        size = opposing.shape[1]
        walls = [[*row, -1] for row in opposing] + [
            [*row, 0] for row in -np.eye(size, dtype=int).astype(object)
        ]
        for tight in itertools.combinations(walls, size):
            system = flint.fmpq_mat([[str(entry) for entry in row] for row in [*tight, [1] * size + [0]]])
            if system.det():
                point = np.array([F(str(entry)) for entry in system.inv().transpose().tolist()[-1]])
                if (np.array(walls) @ point).max() <= 0:
                    yield tuple(point[:-1]), tuple(opposing @ point[:-1] == point[-1])

    first, second = game.exact
    return {
        (x, y)
        for (x, best_columns), (y, best_rows) in itertools.product(
            set(corners(second.T)), set(corners(first))
        )
        if all(best or not chance for chance, best in zip(x + y, best_rows + best_columns, strict=True))
    }


@pytest.mark.parametrize("case", known_bimatrix_cases())
def test_known_equilibria(case):
    found = solvers.nash(arena.Game(case["A"], case["B"]))
    assert found.complete and len(found) == len(case["equilibria"])
    assert profiles(found) == {tuple(tuple(map(F, mix)) for mix in pair) for pair in case["equilibria"]}


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 5), (4, 1), (3, 3), (6, 2), pytest.param((5, 5), marks=pytest.mark.slow)], ids=str
)
@pytest.mark.parametrize("kind", KINDS)
def test_agrees_with_brute_force(kind, shape):
    game = hard_game(kind, shape, 1)
    found = solvers.nash(game)
    assert profiles(found) == brute_force(game) and len(found) == len(profiles(found))


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_compiled_walk_visits_the_vertices_of_the_exact_one(kind):
    opposing = polytope.positive(whole_array(hard_game(kind, (10, 9), 2).exact[0])[0].tolist())
    # An indifferent player leaves no vertex hopeless, so all are reported.
    found = set(walk.promising_vertices([[1] * 10] * 9, opposing, Clock()))
    expected = set(polytope.vertices(polytope.at_origin(opposing), Clock()))
    origin = polytope.mask_of(range(9, 19))
    assert found - {origin} == expected - {origin}


@pytest.mark.parametrize("kind", KINDS)
def test_screening_loses_no_equilibrium(kind, monkeypatch):
    game, answers = hard_game(kind, (8, 8), 3), []
    for threshold, listed_from in ((0, 0), (0, math.inf), (math.inf, 0)):
        monkeypatch.setattr(screening, "_LISTED_FROM", listed_from)
        monkeypatch.setattr(enumeration, "_WORTH_LOADING", threshold)
        monkeypatch.setattr(enumeration, "_WORTH_COMPILING", threshold)
        answers.append(solvers.nash(game).equilibria)
    assert answers[0] == answers[1] == answers[2]


@given(kinds, st.integers(1, 7), st.integers(1, 7), seeds)
def test_shifting_scaling_permuting_and_swapping_change_the_answer_accordingly(kind, rows, columns, seed):
    game, rng = hard_game(kind, (rows, columns), seed), np.random.default_rng(seed)
    found = solvers.nash(game)
    for equilibrium in found[:30]:
        assert_equilibrium(game, equilibrium)
    down, across = rng.permutation(rows), rng.permutation(columns)
    first, second = game.exact[:, down][:, :, across]
    changed = solvers.nash(arena.Game(second.T * F(3, 10**20) - 5, first.T * 10**19 + F(1, 7)))
    assert profiles(changed) == {
        (tuple(np.array(y)[across]), tuple(np.array(x)[down])) for x, y in profiles(found)
    }


def test_bach_or_stravinsky_as_in_the_lectures():
    mixed = solvers.nash("bach-or-stravinsky").equilibria[2]
    assert mixed.strategies == ((F(1, 3), F(2, 3)), (F(2, 3), F(1, 3))) and mixed.payoffs == (
        F(2, 3),
        F(2, 3),
    )


@pytest.mark.slow
def test_a_coordination_game_has_an_equilibrium_for_every_set_of_actions():
    assert len(solvers.nash(arena.Game.symmetric(np.eye(11, dtype=int)))) == 2**11 - 1


def test_a_long_thin_game():
    game = hard_game("percentages", (3, 90), 3)
    found, swapped = solvers.nash(game), solvers.nash(arena.Game(game.exact[1].T, game.exact[0].T))
    assert found.complete and profiles(found) == {pair[::-1] for pair in profiles(swapped)}
    assert all(solvers.lemke_howson(game, label=label) in found.equilibria for label in range(0, 93, 9))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["floats", "win or lose", "small integers", "all equal", "nearly tied"])
def test_the_short_cut_for_constant_sums_finds_the_same(kind):
    matrix = hard_game(kind, (10, 10), 4).exact[0]
    game = arena.Game(matrix, 3 - matrix)
    expected = extreme_equilibria(game.exact, [list(range(10))] * 2, Clock())
    assert set(solvers.nash(game)) == set(expected)


def test_components_and_their_convex_sets():
    # Both earn 1 unless both play the second action: two segments that meet at (first, first).
    found = solvers.nash(arena.Game.symmetric([[1, 1], [1, 0]]))
    assert [e.supports for e in found] == [((0,), (0,)), ((0,), (1,)), ((1,), (0,))]
    assert [(c.members, c.convex_sets) for c in found.components] == [((0, 1, 2), ((0, 1), (0, 2)))]
    assert "infinitely many" in str(found)
    assert len(solvers.nash("chicken").components) == 3


@given(seeds)
def test_the_middle_of_a_convex_set_is_an_equilibrium(seed):
    game = hard_game("win or lose", (4, 4), seed)
    found = solvers.nash(game)
    for members in (convex for component in found.components for convex in component.convex_sets):
        middle = np.sum([found[member].strategies for member in members], axis=0) / len(members)
        assert solvers.regret(game, middle).nash


@pytest.mark.parametrize("shape", [(1, 3), (5, 4), pytest.param((22, 24), marks=pytest.mark.slow)], ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_lemke_howson_ends_at_an_exact_equilibrium(kind, shape):
    game = hard_game(kind, shape, 5)
    for label in (None, 0, sum(shape) - 1):
        assert_equilibrium(game, solvers.lemke_howson(game, label=label))


@pytest.mark.parametrize("shape", [(9, 9), (3, 17), (12, 5)], ids=str)
@pytest.mark.parametrize("kind", ["floats", "small integers", "win or lose"])
def test_compiled_paths_end_where_exact_ones_do(kind, shape):
    game = hard_game(kind, shape, 5)
    compiled, exact = complementary._FloatPaths(game, Clock()), complementary._ExactPaths(game)
    for label in range(sum(shape)):
        assert compiled.follow(label, math.inf, Clock()) == exact.follow(label, math.inf, Clock())


def test_a_large_game_gets_one_equilibrium_by_default_and_more_with_time():
    game = hard_game("floats", (60, 60), 6)
    quick, longer = solvers.nash(game), solvers.nash(game, seconds=0.6)
    assert not quick.complete and not longer.complete and len(longer) >= len(quick) >= 1
    assert "too large" in str(quick) and "0.6 s" in str(longer)
    assert_equilibrium(game, longer[-1])


def test_no_budget_searches_a_game_however_large(monkeypatch):
    monkeypatch.setattr(search, "_HOPELESS", 1)
    assert not solvers.nash("chicken").complete
    assert len(solvers.nash("chicken", seconds=None)) == 3


def test_an_interrupted_search_returns_what_it_has():
    calls = itertools.count()

    def interrupt(share):
        if next(calls) == 8:
            raise KeyboardInterrupt

    game = hard_game("floats", (14, 14), 7)
    partial = solvers.nash(game, progress=interrupt)
    assert not partial.complete and "interrupted" in partial.reason
    assert set() < set(partial) < set(solvers.nash(game))


def test_a_short_budget_does_not_wait_for_the_compiler(monkeypatch):
    monkeypatch.setattr(enumeration, "_seconds_so_far", 0)
    monkeypatch.setattr(walk, "is_ready", lambda: False)
    monkeypatch.delattr(walk, "_explore")
    game = hard_game("floats", (18, 18), 7)
    found = solvers.nash(game, seconds=0.05)
    assert not found.complete
    assert_equilibrium(game, found[0])


def test_a_lone_search_of_a_middling_game_does_not_wait_for_the_compiler(monkeypatch):
    monkeypatch.setattr(enumeration, "_work_so_far", 0)
    monkeypatch.setattr(walk, "is_ready", lambda: False)
    monkeypatch.delattr(walk, "_explore")
    payoffs = np.arange(13)
    # No action is dominated, yet each polytope has few vertices.
    game = arena.Game.symmetric(-np.square(3 * payoffs[:, None] - 3 * payoffs - 1))
    assert search.find_equilibria(game, "auto", None, alone=True).complete


def test_the_walk_is_ready_once_it_has_run():
    list(walk.promising_vertices([[1, 2], [2, 1]], [[2, 1], [1, 2]], Clock()))
    assert walk.is_ready()


def test_a_constant_sum_game_keeps_its_solution_however_short_the_budget(monkeypatch):
    monkeypatch.delattr(search, "endpoints")
    game = arena.Game.zero_sum(hard_game("percentages", (12, 12), 1).exact[0])
    (found,) = solvers.nash(game, seconds=1e-9)
    assert_equilibrium(game, found)


def test_an_interrupted_search_for_many_players_does_not_start_again():
    def interrupt(share):
        raise KeyboardInterrupt

    found = solvers.nash(hard_game("one huge penalty", (3, 3, 2), 1), progress=interrupt)
    assert not found.complete and not found.equilibria and "interrupted" in str(found)


@pytest.mark.filterwarnings("error")
def test_payoffs_at_the_limit_of_floats():
    game = arena.Game.symmetric([[1.5e308, -1.5e308], [-1.5e308, 1.5e308]])
    assert game.constant_sum is None and profiles(solvers.nash(game)) == brute_force(game)


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "soon"])
def test_a_bad_budget_is_refused(seconds):
    with pytest.raises(arena.ArenaError, match="seconds"):
        solvers.nash("chicken", seconds=seconds)


def test_three_players_with_only_an_irrational_equilibrium():
    # Each of three volunteers pays 1 so that all get 2: each stays out with chance sqrt(1/2).
    stays = np.indices((2, 2, 2))
    game = arena.Game(*(2 * (stays.sum(axis=0) < 3) - (1 - own) for own in stays))
    found = solvers.nash(game)
    assert not found.complete and [e.pure for e in found] == [True, True, True, False]
    assert [mix[1] for mix in found[3].strategies] == pytest.approx([math.sqrt(0.5)] * 3, abs=1e-12)
    assert not found[3].exact and found[3].regret < 1e-12


@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 4, 3), (2, 2, 2, 2)], ids=str)
@pytest.mark.parametrize("kind", ["floats", "small integers", "all equal", "huge offset"])
def test_many_players_always_get_an_equilibrium(kind, shape):
    game = hard_game(kind, shape, 8)
    found = solvers.nash(game)
    assert len(found) and all(solvers.regret(game, e).largest <= (0 if e.exact else 1e-10) for e in found)


def test_dominance_can_make_a_list_for_many_players_complete():
    found = solvers.nash("public-goods(players=5)")
    assert found.complete and found[0].supports == ((1,),) * 5


def test_a_huge_penalty_does_not_hide_a_mixed_equilibrium():
    game = hard_game("one huge penalty", (3, 3, 2), 1)
    (found,) = solvers.nash(game)
    assert not found.pure and solvers.regret(game, found).largest < 1e-9


@pytest.mark.parametrize(
    ("kind", "seed"), [("nearly tied", 45), ("tied in floats", 45), ("mixed magnitudes", 49)]
)
@pytest.mark.slow
def test_payoffs_beyond_the_reach_of_floats_get_a_mixed_equilibrium_and_its_true_regret(kind, seed):
    game = hard_game(kind, (3, 3, 3), seed)
    (found,) = solvers.nash(game)
    assert found.regret == float(solvers.regret(game, found).largest) < 1e-14 * np.ptp(game.payoffs)


def test_one_player_may_mix_tied_actions():
    assert [part.convex_sets for part in solvers.nash(arena.Game([1, 3, 3])).components] == [((0, 1),)]
