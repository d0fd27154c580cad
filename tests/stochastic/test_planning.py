import itertools

import numpy as np
import pytest
from scipy import sparse

import arena
from arena import StochasticGame, games, solvers
from arena.solvers.stochastic.mdp import METHODS


def random_mdp(seed, states=5, actions=3):
    generator = np.random.default_rng(seed)
    chances = generator.random((states, actions, states)) * (
        generator.random((states, actions, states)) < 0.3
    )
    chances[
        np.arange(states)[:, None], np.arange(actions), generator.integers(states, size=(states, actions))
    ] += 0.3
    return chances / chances.sum(axis=2, keepdims=True), generator.normal(size=(states, actions))


def best_of_all_policies(chances, rewards, discount):
    states = np.arange(len(rewards))
    policies = itertools.product(range(rewards.shape[1]), repeat=len(states))
    return np.max(
        [
            np.linalg.solve(np.eye(len(states)) - discount * chances[states, p], rewards[states, p])
            for p in policies
        ],
        axis=0,
    )


@pytest.mark.parametrize("method", [None, *METHODS])
@pytest.mark.parametrize("discount", [0, 0.5, 0.99])
def test_every_method_finds_the_best_of_all_policies(method, discount):
    for seed in range(10):
        chances, rewards = random_mdp(seed)
        solved = solvers.solve_mdp(StochasticGame.from_mdp(chances, rewards), discount, method=method)
        assert solved.values == pytest.approx(best_of_all_policies(chances, rewards, discount), abs=2e-8)
        assert solved.q_values[np.arange(5), solved.policy] == pytest.approx(solved.values, abs=1e-8)
        assert solved.continuation_values + rewards == pytest.approx(solved.q_values)


@pytest.mark.parametrize("scale", [1e-12, 1e12])
@pytest.mark.parametrize("discount", [0.9, 0.999999])
def test_accuracy_survives_units_and_patience(scale, discount):
    for seed in range(5):
        chances, rewards = random_mdp(seed)
        solved = solvers.solve_mdp(StochasticGame.from_mdp(chances, rewards * scale), discount)
        assert solved.values / scale == pytest.approx(
            best_of_all_policies(chances, rewards, discount), rel=1e-7, abs=1e-7
        )


def test_sweeps_in_place_agree_with_policy_iteration_on_a_grid():
    grid = arena.get_game("slippery-grid(25)")
    game = StochasticGame.from_mdp(grid.transition_matrix, np.random.default_rng(0).random((626, 4)))
    fast, exact = (solvers.solve_mdp(game, 0.99, method=method) for method in (None, "policy-iteration"))
    assert fast.method == "modified-policy-iteration"
    assert np.abs(fast.values - exact.values).max() <= fast.error + 1e-11 < 2e-8


@pytest.mark.parametrize("method", [None, *METHODS])
def test_the_four_by_three_world_of_russell_and_norvig(method):
    table = solvers.solve_mdp("grid-world", 1, method=method).table.drop(["0,3", "1,3"])
    expected = [0.8116, 0.8678, 0.9178, 0.7616, 0.6603, 0.7053, 0.6553, 0.6114, 0.3879]
    assert table["value"].tolist() == pytest.approx(expected, abs=5e-5)
    assert "".join(action[0] for action in table["action"]) == "eeennnwww"


@pytest.mark.parametrize(("reward", "actions"), [(-2, ["east", "north"]), (-0.01, ["west", "south"])])
def test_the_step_reward_changes_the_policy(reward, actions):
    assert solvers.solve_mdp(f"grid-world({reward})", 1).table["action"][["1,2", "2,3"]].tolist() == actions


@pytest.mark.parametrize("method", METHODS)
def test_undiscounted_ties_still_reach_the_exit_and_idling_beats_a_bad_exit(method):
    corridor = games.from_map("S...G")
    solved = solvers.solve_mdp(corridor, 1, method=method)
    assert solved.value == pytest.approx(1)
    assert arena.Match(solved.strategy, game=corridor).play().payoffs.sum() == 1
    assert solvers.solve_mdp(games.from_map("S.H"), 1, method=method).value == 0


def test_what_has_no_answer_is_reported():
    with pytest.raises(arena.ArenaError, match="for ever"):
        solvers.solve_mdp("grid-world(0.1)", 1)
    with pytest.raises(arena.ArenaError, match="never ends"):
        solvers.solve_mdp(games.from_map("S#G", step_reward=-1), 1)
    with pytest.raises(arena.ArenaError, match="not converged"):
        solvers.solve_mdp("grid-world", 0.99, method="value-iteration", max_iterations=3)
    with pytest.raises(arena.ArenaError, match=r"discount is 1\.5"):
        solvers.solve_mdp("grid-world", 1.5)


def test_a_long_horizon_is_an_endless_one_and_a_short_one_is_not():
    assert solvers.solve_finite_horizon("grid-world", 300).value == pytest.approx(0.7053, abs=5e-5)
    assert solvers.solve_finite_horizon("grid-world", 3).value == pytest.approx(-0.12)


def test_shaping_lowers_values_by_the_potential():
    potential = np.append(np.random.default_rng(0).normal(size=11), 0)
    shaped = solvers.solve_mdp(solvers.shaped("grid-world", potential, 0.9), 0.9)
    assert shaped.q_values == pytest.approx(
        solvers.solve_mdp("grid-world", 0.9).q_values - potential[:, None], abs=1e-7
    )


def test_rewards_by_state_by_action_and_by_next_state():
    chances, _ = random_mdp(0)
    by_outcome = np.random.default_rng(1).normal(size=chances.shape)
    flat = sparse.csr_array(chances.reshape(15, 5))
    assert StochasticGame.from_mdp(flat, np.arange(5)).rewards[0].tolist() == [
        [state] * 3 for state in range(5)
    ]
    for given in (by_outcome, sparse.csr_array(by_outcome.reshape(15, 5))):
        game = StochasticGame.from_mdp(flat, given)
        assert game.rewards[0] == pytest.approx((chances * by_outcome).sum(axis=2))
    play = arena.Match("random", game=game, turns=50, seed=1).play()
    assert play.payoffs[:-1, 0] == pytest.approx(
        by_outcome[play.states[:-1], play.actions[:-1, 0], play.states[1:]]
    )
    with pytest.raises(arena.ArenaError, match="never be paid"):
        StochasticGame.from_mdp(flat, np.arange(5), terminal=[4])


def test_the_tiger_problem_of_kaelbling_littman_and_cassandra():
    solved, tiger = solvers.solve_pomdp("tiger", 0.95), arena.get_game("tiger")
    once = tiger.update(tiger.start, "listen", "growl left")
    twice = tiger.update(once, "listen", "growl left")
    assert solved.complete
    assert [solved.value, solved.value_at(once), solved.value_at(twice)] == pytest.approx(
        [19.3714, 21.4435, 25.0807], abs=1e-4
    )
    assert [solved.action_at(once), solved.action_at(twice)] == ["listen", "open right"]
    assert solvers.solve_pomdp("tiger", 0.75).value == pytest.approx(1.9334, abs=1e-4)
    assert not solvers.solve_pomdp("tiger(0.6)", 0.95, max_beliefs=2).complete


def test_an_unknown_opponent_is_found_out_by_one_move():
    # They differ on the first turn whatever is played, and defecting is best against both.
    reply = solvers.best_response_to_unknown("prisoners-dilemma", ["allc", "alld"], 0.9, prior=[0.25, 0.75])
    assert reply.value == pytest.approx(0.25 * 5 + 0.75 * 1)


def test_the_response_to_unknown_types_earns_what_it_claims():
    types = ["tft", "allc", "grim"]
    reply = solvers.best_response_to_unknown("commons", types, 0.9, seat=1)
    earned = [
        arena.Match(other, reply.strategy, game="commons", turns=400, discount=0.9).play().scores[1]
        for other in types
    ]
    assert reply.complete
    assert np.mean(earned) == pytest.approx(reply.value)


def test_planted_rewards_are_recovered_from_softly_optimal_play():
    chances, _ = random_mdp(2)
    generator, planted, values = np.random.default_rng(0), np.array([1.0, -0.5]), np.zeros(5)
    features = generator.normal(size=(5, 3, 2))
    for _ in range(300):
        q = features @ planted + 0.8 * chances @ values
        values = np.log(np.exp(q).sum(axis=1))
    states = generator.integers(5, size=20_000)
    actions = (q[states] + generator.gumbel(size=(len(states), 3))).argmax(axis=1)
    game = StochasticGame.from_mdp(chances, np.zeros((5, 3)))
    assert solvers.infer_rewards(game, states, actions, 0.8, features=features).weights == pytest.approx(
        planted, abs=0.06
    )


@pytest.mark.parametrize("method", [None, *METHODS])
def test_a_prohibitive_penalty_does_not_drown_tiny_rewards(method):
    chances, rewards = random_mdp(0)
    penalised = np.column_stack([rewards[:, :2] * 1e-12, np.full(5, -1e6)])
    solved = solvers.solve_mdp(StochasticGame.from_mdp(chances, penalised), 0.9, method=method)
    best = best_of_all_policies(chances[:, :2], rewards[:, :2], 0.9)
    assert solved.values * 1e12 == pytest.approx(best, abs=1e-7)


def scattered_chances(generator, states, actions, branches):
    """Rows are out of order, and may name a state twice."""
    rows = states * actions
    entries = (
        generator.dirichlet(np.ones(branches), rows).ravel(),
        generator.integers(states, size=rows * branches),
    )
    return sparse.csr_array((*entries, np.arange(rows + 1) * branches), shape=(rows, states))


@pytest.mark.parametrize("branches", [1, 2, 5])
@pytest.mark.parametrize(("states", "actions"), [(3, 2), (300, 4), (40, 30)])
def test_the_default_method_agrees_with_policy_iteration_on_sparse_mdps(states, actions, branches):
    generator = np.random.default_rng(branches)
    chances, noise = (
        scattered_chances(generator, states, actions, branches),
        generator.normal(size=(states, actions)),
    )
    for rewards, discount in itertools.product([noise, noise > 1, 0 * noise], [0.5, 0.99]):
        game = StochasticGame.from_mdp(chances, rewards)
        fast, exact = (solvers.solve_mdp(game, discount, method=each) for each in (None, "policy-iteration"))
        assert fast.method == "modified-policy-iteration"
        assert fast.values == pytest.approx(exact.values, abs=1e-8)
        assert np.abs(fast.q_values.max(axis=1) - fast.values).max() <= fast.residual + 1e-13
        assert fast.q_values[np.arange(states), fast.policy] == pytest.approx(fast.values, abs=1e-9)


def test_a_game_keeps_its_own_checked_copy_of_sparse_chances():
    chances = scattered_chances(np.random.default_rng(0), 6, 2, 3)
    game, dense = StochasticGame.from_mdp(chances, np.ones((6, 2))), chances.toarray()
    for spoiled in (-0.5, 2, np.nan, np.inf):
        chances.data[4] = spoiled
        with pytest.raises(arena.ArenaError, match=r"state 0 after actions \[1\]"):
            StochasticGame.from_mdp(chances, np.ones((6, 2)))
    for column in (-1, 6):
        chances.indices[0] = column
        with pytest.raises(arena.ArenaError, match="not a state"):
            StochasticGame.from_mdp(chances, np.ones((6, 2)))
    assert game.transition_matrix.toarray() == pytest.approx(dense)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_chances_in_single_precision_need_only_sum_to_one_as_well_as_they_can(form):
    chances, rewards = random_mdp(0)
    single = form(chances.reshape(15, 5).astype(np.float32))
    solved = solvers.solve_mdp(StochasticGame.from_mdp(single, rewards), 0.9)
    assert solved.values == pytest.approx(best_of_all_policies(chances, rewards, 0.9), abs=1e-5)
    with pytest.raises(arena.ArenaError, match="sum to"):
        StochasticGame.from_mdp(single * np.float32(0.9999), rewards)


def test_values_that_floats_cannot_hold_are_refused():
    with pytest.raises(arena.ArenaError, match="larger units"):
        solvers.solve_mdp(StochasticGame.from_mdp([[1]], [[1e306]]), 0.999)
    with pytest.raises(arena.ArenaError, match="larger units"):
        solvers.solve_zero_sum(arena.Game.zero_sum([[1e306]]), 0.999)
