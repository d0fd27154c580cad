from fractions import Fraction as F

import numpy as np
import pytest
from support.random_machines import random_game

import arena
from arena import Game, solvers


def test_the_lecture_needs_one_round_of_punishment():
    found = solvers.littman_stone("lecture-dilemma")
    assert (found.payoffs, found.cycle, found.discount) == ((-1, -1), ((0, 0),), F(1, 5))
    assert found.threat.endswith("Row for 1 turn, Column for 1 turn")
    assert found.subgame_perfect


def test_bach_and_stravinsky_alternate():
    found = solvers.littman_stone("bach-or-stravinsky")
    assert (found.payoffs, sorted(found.cycle)) == ((F(3, 2), F(3, 2)), [(0, 0), (1, 1)])
    assert (found.average.subgame_perfect, found.discounted.subgame_perfect) == (True, False)


@pytest.mark.parametrize(
    ("game", "payoffs"),
    [
        ("rock-paper-scissors", (0, 0)),
        (Game.zero_sum([[-5, 5], [10, -5]]), (1, -1)),
        (Game([[1, 1], [3, 0]], [[2, 2], [2, 2]]), (3, 2)),
        (Game([[4]], [[5]]), (4, 5)),
    ],
)
def test_without_mutual_gain_a_stage_equilibrium_is_repeated(game, payoffs):
    found = solvers.littman_stone(game)
    assert (found.payoffs, found.machines[0].state_count, found.subgame_perfect) == (payoffs, 1, True)


@pytest.mark.parametrize("seed", range(12))
def test_every_game_gets_an_equilibrium(seed):
    game = random_game(np.random.default_rng(seed), high=[1, 7, 7, 30][seed % 4])
    found = solvers.littman_stone(game)
    assert solvers.exact_payoffs(game, *found.machines).payoffs == pytest.approx(found.payoffs)
    for discount in (found.discount, (1 + found.discount) / 2, 1):
        assert solvers.check(game, *found.machines, discount=discount).nash


@pytest.mark.parametrize("seed", range(12))
def test_any_strictly_enforceable_target_is_reached(seed):
    rng, corners = np.random.default_rng(seed), ()
    while len(corners) < 3:
        corners = solvers.folk_region(game := random_game(rng)).enforceable
    target = rng.dirichlet(np.ones(len(corners))) @ np.array(corners, dtype=float)
    found = solvers.folk_machines(game, target, tolerance=0.1)
    for discount in (found.discount, 1):
        assert solvers.exact_payoffs(game, *found.machines, discount=discount).payoffs == pytest.approx(
            target, abs=0.1
        )
        assert solvers.check(game, *found.machines, discount=discount).nash
    if (target > solvers.minimax(game).pure_minmax).all():
        assert found.subgame_perfect


@pytest.mark.parametrize(
    ("target", "message"), [((4, 4), "not feasible"), ((1, 2), "minmax"), ((2,), "each player")]
)
def test_other_targets_are_refused(target, message):
    with pytest.raises(arena.ArenaError, match=message):
        solvers.folk_machines("pd", target)


@pytest.mark.parametrize("size", [10**6, 10**9, 10**15, 10**17])
def test_awkward_mixes_still_give_an_equilibrium(size):
    lopsided = solvers.littman_stone(Game.zero_sum([[size, 0], [0, 1]]))
    assert lopsided.payoffs[0] == F(size, size + 1)
    pennies = Game([[size, -size], [-size, size]], [[-size, size], [size, 1 - size]])
    found = solvers.littman_stone(pennies)
    assert found.nash
    assert found.target == solvers.folk_region(pennies).bargaining
