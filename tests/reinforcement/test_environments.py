import numpy as np
import pytest

import arena
from arena import learners, solvers

pytestmark = pytest.mark.peers


@pytest.mark.parametrize("game", ["prisoners-dilemma", "soccer", "hu-wellman-2"])
def test_pettingzoo_accepts_our_games(game):
    tests = pytest.importorskip("pettingzoo.test")
    tests.parallel_api_test(learners.to_pettingzoo(game), num_cycles=300)
    tests.parallel_seed_test(lambda: learners.to_pettingzoo(game))


@pytest.mark.parametrize(
    ("game", "opponent"),
    [("prisoners-dilemma", "gtft"), ("hu-wellman-2", "q-learning"), ("grid-world", None)],
)
def test_gymnasium_accepts_our_games(game, opponent):
    checker = pytest.importorskip("gymnasium.utils.env_checker")
    checker.check_env(learners.to_gymnasium(game, opponent), skip_render_check=True)


@pytest.mark.parametrize("opponent", ["tft", "two_strikes", "accountant"])
def test_an_opponent_plays_as_it_does_in_a_match(examples, opponent):
    pytest.importorskip("gymnasium")
    player = opponent if opponent == "tft" else f"{examples / 'strategies.py'}:{opponent}"
    match = arena.Match(player, "cycle(CCD)", turns=20).play()
    environment = learners.to_gymnasium("prisoners-dilemma", player, seat=1)
    for _ in range(2):
        environment.reset(seed=1)
        assert [environment.step(action)[1] for action in match.actions[:, 1]] == match.payoffs[:, 1].tolist()


def test_toy_text_problems_come_in():
    pytest.importorskip("gymnasium")
    # The shortest path along the cliff has 13 steps (Sutton and Barto, example 6.6).
    assert solvers.solve_mdp(learners.from_gymnasium("CliffWalking-v1"), 1).value == pytest.approx(-13)
    lake = learners.from_gymnasium("FrozenLake-v1")
    solved = solvers.solve_mdp(lake, 1)
    assert solved.value == pytest.approx(solvers.solve_finite_horizon(lake, 3000).value)
    assert np.allclose(solvers.evaluate_policies(lake, [solved.strategy], 1)[0], solved.values)
