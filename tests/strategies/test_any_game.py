import numpy as np
import pytest

import arena
from arena import strategies
from arena.games.reading import as_stochastic_game

# Zero-sum, with the unique equilibrium (2/5, 3/5) for both and the value 1/5.
SKEWED = arena.Game.zero_sum([[2, -1], [-1, 1]])
LEARNERS = ["fictitious-play", "regret-matching", "multiplicative-weights(0.02)"]


def play(*players, game, turns=5):
    return arena.Match(*players, game=game, turns=turns, seed=1).play()


def always(action, count=3):
    return strategies.Machine([np.eye(count)[action]], [[[0]]])


@pytest.mark.parametrize("name", LEARNERS)
def test_frequencies_in_self_play_approach_the_equilibrium_of_a_zero_sum_game(name):
    result = play(name, name, game=SKEWED, turns=50_000)
    assert result.actions.mean(axis=0) == pytest.approx([0.6, 0.6], abs=0.03)
    assert not result.interpreted


@pytest.mark.parametrize("name", LEARNERS)
def test_they_learn_the_best_legal_reply_in_each_state(name):
    rewards = np.zeros((2, 2, 3, 2))
    rewards[0, 0], rewards[0, 1] = np.c_[[0, 1, 9], [0, 1, 9]], np.c_[[1, 0, 2], [1, 0, 2]]
    legal = [[[True, True, False], [True, True, True]], np.ones((2, 2), dtype=bool)]
    game = arena.StochasticGame(np.full((2, 3, 2, 2), 0.5), rewards, legal=legal)
    result = play(name, "random", game=game, turns=4000)
    assert (result.actions[-200:, 0] == 1 + result.states[-200:]).all()


def test_minimax_and_the_stage_equilibrium_play_their_mixes():
    def mix(name, game, seat):
        return strategies.get(name).fitted(arena.StochasticGame.repeated(game), seat).play[0]

    battle, chicken = arena.Game([[2, 0], [0, 1]], [[1, 0], [0, 2]]), arena.Game.symmetric([[6, 2], [7, 0]])
    assert mix("minimax", SKEWED, 1) == pytest.approx([0.4, 0.6])
    assert mix("minimax", battle, 0) == pytest.approx([1 / 3, 2 / 3])
    assert mix("stage-nash(2)", battle, 0) == pytest.approx([2 / 3, 1 / 3])
    assert mix("stage-nash", battle, 0).tolist() == mix("stage-nash", battle, 1).tolist()
    assert mix("stage-nash", chicken, 1) == pytest.approx([2 / 3, 1 / 3])


def test_the_bully_gets_its_way_with_a_follower():
    assert play("stackelberg-bully", "best-reply", game="chicken").payoffs[-1].tolist() == [7, 2]
    assert play("fictitious-play", "stackelberg-bully", game="chicken").payoffs[-1].tolist() == [2, 7]


def test_a_trigger_holds_a_deviator_to_the_minmax_in_either_seat():
    # Action 2 holds the other to 1, below the equilibrium's 2.
    game = arena.Game.symmetric([[4, 0, 1], [6, 2, 0], [0, 0, 0]])
    assert play("trigger", "trigger", game=game).actions.tolist() == [[0, 0]] * 5
    punishment = np.array(arena.solvers.minimax(game).punishments[0], dtype=float)
    for seat in 0, 1:
        players = ["trigger", always(1)][:: 1 - 2 * seat]
        moves = play(*players, game=game, turns=4000).actions[:, seat]
        assert moves[0] == 0
        assert np.bincount(moves[1:], minlength=3) / 3999 == pytest.approx(punishment, abs=0.04)


def test_a_trigger_with_a_target_and_a_term():
    moves = play(
        "trigger([Cooperate, Defect], turns=2)", strategies.cycle("DCDDDD"), game="prisoners-dilemma", turns=6
    )
    assert moves.actions[:, 0].tolist() == [0, 0, 1, 1, 0, 0]


def test_a_trigger_among_more_players():
    count = as_stochastic_game("public-goods").player_count
    actions = play(*["trigger"] * (count - 1), strategies.cycle("CDCC"), game="public-goods", turns=4).actions
    assert actions[:, 0].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("stage-nash(5)", "index is 5"),
        ("trigger([0, 1, 0])", "one for each of 2"),
        ("trigger(Swerve)", "Swerve"),
    ],
)
def test_bad_parameters_are_explained(name, message):
    with pytest.raises(arena.ArenaError, match=message):
        play(name, "tft", game="prisoners-dilemma")
