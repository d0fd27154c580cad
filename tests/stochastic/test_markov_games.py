import numpy as np
import pytest
from scipy.optimize import linprog

import arena
from arena import StochasticGame, games, solvers
from arena.plots.dispatch import save_plot


def random_game(seed, zero_sum=False):
    generator = np.random.default_rng(seed)
    rewards = generator.normal(size=(2, 4, 3, 2))
    legal = [np.array([[1, 1, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]), np.ones((4, 2))]
    chances = generator.dirichlet(np.ones(4), (4, 3, 2))
    return StochasticGame(chances, np.stack([rewards[0], -rewards[0]]) if zero_sum else rewards, legal=legal)


@pytest.mark.parametrize("seed", range(4))
def test_zero_sum_values_are_a_fixed_point_by_scipy(seed):
    game = random_game(seed, zero_sum=True)
    solved = solvers.solve_zero_sum(game, 0.9)
    for q, legal, value in zip(solved.q_values, game.legal[0], solved.values, strict=True):
        table = q[legal] + 100
        assert 1 / linprog(np.ones(len(table)), -table.T, -np.ones(2)).fun - 100 == pytest.approx(
            value, abs=1e-6
        )
    for seat in (0, 1):
        assert solvers.policy_exploitability(game, solved.strategy, 0.9, seat=seat).gap < 1e-6


@pytest.mark.parametrize("selection", ["best-pure", "lemke-howson"])
def test_nobody_gains_by_leaving_nash_values(selection):
    checked = 0
    for game in map(random_game, range(12)):
        try:
            solved = solvers.nash_values(game, 0.7, selection=selection)
        except solvers.CycleError:
            continue
        checked += 1
        assert solvers.evaluate_policies(game, solved.policies, 0.7) == pytest.approx(solved.values, abs=1e-6)
        for seat in (0, 1):
            best = solvers.solve_mdp(solvers.induced_mdp(game, solved.policies[1 - seat], seat=seat), 0.7)
            assert best.values == pytest.approx(solved.values[seat], abs=1e-6)
    assert checked >= 6


def test_the_game_of_zinkevich_greenwald_and_littman_has_a_cycle():
    def step(state, *actions):
        keeps = actions[state] == "keep"
        return [(1, state if keeps else 1 - state, [[(0, 3), (1, 0)], [(0, 0), (3, 1)]][state][keeps])]

    game = games.from_step(step, 0, [["keep", "send"]] * 2)
    with pytest.raises(solvers.CycleError) as cycle:
        solvers.nash_values(game, 0.75)
    assert cycle.value.values.shape == (cycle.value.period, 2, 2)
    assert np.ptp(cycle.value.values, axis=0).max() > 0.1


def test_greenwald_and_halls_soccer():
    solved = solvers.solve_zero_sum("greenwald-hall-soccer", 0.9)
    expected = [
        [-24.2193, -29.6013, 24.2193, 100],
        [-29.6013, -24.2193, -30.1993, 100],
        [-26.6075, -73.6364, -90.9091, 100],
        [-24.2193, -55.3007, 0, 100],
    ]
    assert (~solved.game.terminal).sum() == 56
    assert solved.q_values[0, :4, :4] == pytest.approx(np.array(expected), abs=1e-4)
    assert solvers.friend_values(solved.game, 0.9).payoffs == pytest.approx([100, 95])
    assert solvers.correlated_values(solved.game, 0.9).values[0] == pytest.approx(solved.values, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("prisoner", [88.3725] * 2),
        ("coordination", [82.0276] * 2),
        ("turkey", [83.55] * 2),
        ("friend-or-foe", [137.3975, 38.3975]),
        ("incredible", [102.6188, 83.4812]),
    ],
)
def test_coco_values_of_the_grid_games(name, values):
    assert solvers.coco_values(f"coco-{name}", 0.95).payoffs == pytest.approx(values, abs=1e-4)


def test_a_machine_with_memory_meets_a_challenger_that_holds_it_to_its_worst_case():
    found = solvers.policy_exploitability("commons", "pavlov", 0.9, seat=1)
    play = arena.Match(found.challenger, "pavlov", game="commons", turns=400, discount=0.9).play()
    assert found.gap > 1
    assert play.scores[1] * 10 == pytest.approx(found.worst_case)


def test_the_region_of_a_game_with_one_state_is_the_folk_region():
    region, exact = solvers.stochastic_region("chicken", 0.9), solvers.folk_region("chicken")
    for part in ("feasible", "enforceable", "minmax"):
        assert np.array(getattr(region, part)) == pytest.approx(np.array(getattr(exact, part), dtype=float))


def test_a_general_sum_game_is_not_solved_as_zero_sum():
    with pytest.raises(arena.ArenaError, match="not zero-sum"):
        solvers.solve_zero_sum("commons", 0.9)


def test_a_spec_file_lists_moves_or_draws_a_map(examples, tmp_path):
    fishery = arena.read_game(examples / "fishery.toml")
    assert fishery.is_symmetric
    assert fishery.rewards[0].tolist() == [[[3, 1], [5, 2]], [[0, 0.5], [0.5, 0.5]]]
    file = tmp_path / "world.toml"
    file.write_text(
        'map = """\n...G\n.#.H\nS...\n"""\n[rules]\nslip = 0.2\nstep_reward = -0.04', encoding="utf-8-sig"
    )
    assert solvers.solve_mdp(file, 1).value == pytest.approx(0.7053, abs=5e-5)


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ('"1/3"', '"1/4"', "sum to 0.916"),
        ('next = "empty"', 'nxt = "empty"', "move 4 nxt"),
        ('next = "empty"', 'next = "emty"', "no move covers"),
        ('["spare", "trawl"]\nrewards', '["spare", "trowl"]\nrewards', "move 2 has actions"),
        ("[2, 2]", "[2]", "one for each of 2"),
        ("version = 1", "version = 2", "version"),
    ],
)
def test_slips_in_a_spec_file_are_named(examples, tmp_path, before, after, message):
    (tmp_path / "game.toml").write_text((examples / "fishery.toml").read_text().replace(before, after))
    with pytest.raises(arena.ArenaError, match=message):
        arena.read_game(tmp_path / "game.toml")


@pytest.mark.parametrize(
    ("text", "message"), [("S.\n.", "row 2"), ("S?G", "column 2"), ("..G", "no start"), ("A.a", "one B")]
)
def test_slips_in_a_map_are_named(text, message):
    with pytest.raises(arena.ArenaError, match=message):
        games.from_map(text)


def test_endless_states_are_refused():
    with pytest.raises(arena.ArenaError, match="more than 100 states"):
        games.from_step(lambda count, _: [(1, count + 1, 0)], 0, [["up"]], max_states=100)


@pytest.mark.parametrize(
    "make",
    [
        lambda: solvers.solve_mdp("grid-world", 1),
        lambda: solvers.solve_zero_sum("greenwald-hall-soccer", 0.9),
        lambda: solvers.nash_values("commons", 0.9),
        lambda: solvers.solve_pomdp("tiger", 0.9),
        lambda: solvers.stochastic_region("commons", 0.9),
        lambda: arena.Match("dribbler", "random", game="soccer", turns=3, seed=1).play(),
    ],
    ids=["mdp", "zero-sum", "general-sum", "pomdp", "region", "replay"],
)
def test_results_have_figures(make, tmp_path):
    save_plot(make(), tmp_path / "figure.svg")
    assert (tmp_path / "figure.svg").stat().st_size > 5000


def test_solve_command(cli):
    assert cli("solve", "grid-world", "--discount", 1, "--json").json["value"] == pytest.approx(
        0.7053, abs=5e-5
    )
    assert cli("solve", "greenwald-hall-soccer", "--json").json["value"] == pytest.approx(-26.9103, abs=1e-4)
    assert "19.3714" in cli("solve", "tiger", "--discount", 0.95).out
    assert "97.0299" in cli("solve", "hu-wellman-1", "--discount", 0.99).out
    assert cli("solve", "soccer", "--discount", 1).code == 2
