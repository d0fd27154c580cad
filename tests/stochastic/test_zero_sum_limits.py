import numpy as np
import pytest

import arena
from arena import StochasticGame, solvers


def zero_sum(chances, rewards, **options):
    return StochasticGame(chances, np.stack([rewards, np.negative(rewards)]), **options)


def test_rewards_of_illegal_moves_do_not_set_the_accuracy():
    rewards = [[[3e-12, 0], [0, 1e-12], [-1e9, -1e9]]]
    game = zero_sum(np.ones((1, 3, 2, 1)), rewards, legal=[[[1, 1, 0]], [[1, 1]]])
    assert solvers.solve_zero_sum(game, 0.9).value * 1e12 == pytest.approx(7.5)


def test_rewards_of_illegal_moves_do_not_make_a_game_zero_sum():
    rewards = [[[[1, 0], [-1e15, -1e15]]], [[[1, 0], [0, 0]]]]
    game = StochasticGame(np.ones((1, 2, 2, 1)), rewards, legal=[[[1, 0]], [[1, 1]]])
    with pytest.raises(arena.ArenaError, match="not zero-sum"):
        solvers.solve_zero_sum(game, 0.9)


@pytest.mark.parametrize("seed", range(5))
def test_a_fair_game_with_huge_stakes_is_worth_nothing(seed):
    generator = np.random.default_rng(seed)
    stakes = generator.normal(size=(20, 5, 5)) * 1e12
    game = zero_sum(generator.dirichlet(np.ones(20), (20, 5, 5)), stakes - stakes.swapaxes(1, 2))
    assert np.abs(solvers.solve_zero_sum(game, 0.9, max_iterations=200).values).max() < 1


@pytest.mark.parametrize("discount", [0, 0.9, 0.9999, 0.999999])
def test_the_big_match_of_blackwell_and_ferguson_is_worth_a_half_a_turn(discount):
    arrivals = [[[0, 0], [1, 2]], np.full((2, 2), 1), np.full((2, 2), 2)]
    game = zero_sum(np.eye(3)[np.array(arrivals)], [np.eye(2), np.zeros((2, 2)), np.ones((2, 2))])
    solved = solvers.solve_zero_sum(game, discount)
    assert solved.values * (1 - discount) == pytest.approx([0.5, 0, 1], abs=1e-7)
    assert solved.policies[0][0, 1] == pytest.approx((1 - discount) / (2 - discount), rel=0.05)


@pytest.mark.parametrize("ending", [0.5, 1e-5])
@pytest.mark.parametrize("terminal", [[1], []])
def test_a_game_that_is_sure_to_end_needs_no_discount(ending, terminal):
    chances = [np.tile(row, (2, 2, 1)) for row in ([1 - ending, ending], [0, 1])]
    game = zero_sum(np.array(chances), [[[3, 0], [0, 1]], np.zeros((2, 2))], terminal=terminal)
    solved = solvers.solve_zero_sum(game, 1)
    assert solved.value == pytest.approx(0.75 / ending, abs=1e-8, rel=1e-10)


def test_a_game_that_can_be_dragged_out_needs_one():
    with pytest.raises(arena.ArenaError, match="for ever; give a discount below 1"):
        solvers.solve_zero_sum("greenwald-hall-soccer", 1)


def test_stand_offs_in_patient_soccer_do_not_stall_the_sweeps():
    solved = solvers.solve_zero_sum("soccer", 0.999, max_iterations=1500)
    for seat, sign in [(0, 1), (1, -1)]:
        facing = solvers.induced_mdp("soccer", solved.policies[1 - seat], seat=seat)
        assert solvers.solve_mdp(facing, 0.999).values == pytest.approx(sign * solved.values, abs=1e-6)
