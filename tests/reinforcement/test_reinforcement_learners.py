import numpy as np
import pytest

import arena
from arena import learners, solvers
from arena.learners import Learner
from arena.learners.reinforcement import training
from arena.plots.dispatch import save_plot

ALONE = ["q-learning", "sarsa", "td-lambda", "model-based", "policy-gradient", "wolf-phc"]
SOCCER = "greenwald-hall-soccer"


def test_q_learning_makes_the_textbook_update():
    learner = Learner(rate=0.3, exploration=0.5, initial=1, discount=0.9)
    play = arena.Match(learner, game="grid-world", turns=500, restart=True, seed=1).play()
    q, play_on = (
        np.ones((12, 4)),
        arena.Match(learner, game="grid-world", turns=501, restart=True, seed=1).play(),
    )
    for state, action, reward, arrival in zip(
        play.states, play.actions[:, 0], play.payoffs[:, 0], play_on.states[1:], strict=True
    ):
        q[state, action] += 0.3 * (
            reward + (0 if abs(reward) == 1 else 0.9 * q[arrival].max()) - q[state, action]
        )
    assert not play.interpreted
    assert learner.after(play).q_values() == pytest.approx(q)


def test_softmax_plays_in_proportion_to_exponentials():
    bandit = arena.StochasticGame.from_mdp([[1], [1]], [[0, 1]])
    play = arena.Match("q-learning(temperature=0.5, discount=0)", game=bandit, turns=20_000, seed=1).play()
    assert play.actions.mean() == pytest.approx(1 / (1 + np.exp(-2)), abs=0.01)


@pytest.mark.parametrize("method", ALONE)
def test_each_learns_a_nearly_optimal_policy_of_an_mdp(method):
    policy = learners.train(method, "grid-world", seed=1).frozen()
    assert (
        solvers.evaluate_policies("grid-world", [policy], 0.9)[0, 7]
        > solvers.solve_mdp("grid-world", 0.9).value - 0.03
    )


@pytest.mark.parametrize(
    ("method", "game", "within"),
    [
        ("minimax-q", SOCCER, 2),
        ("friend-q", SOCCER, 1),
        ("nash-q", "hu-wellman-1", 1),
        ("coco-q", "coco-prisoner", 1),
    ],
)
def test_learners_of_joint_actions_approach_their_exact_values(method, game, within):
    steps = 10**6
    result = learners.train(
        Learner(method, exploration=1), game, "random", seat=1, steps=steps, seed=1, measures=["distance"]
    )
    assert result.columns["distance"][-1] < within
    assert result.learner.experience(1) == steps


def test_ce_q_learns_what_minimax_q_does_in_a_zero_sum_game():
    foe, correlated = (
        learners.train(
            Learner(method, exploration=1).renamed("same"), SOCCER, "random", seat=1, steps=20_000, seed=1
        ).learner
        for method in ("minimax-q", "ce-q")
    )
    assert np.abs(foe.values()).max() > 10
    assert correlated.values() == pytest.approx(foe.values(), abs=1e-4)


@pytest.mark.slow
def test_minimax_q_becomes_safe_in_soccer_and_q_learning_does_not():
    gaps = {
        method: learners.train(
            method, "soccer", steps=3 * 10**6, turns=10**6, seed=1, measures=["exploitability"]
        ).columns["exploitability"][-1]
        for method in ("minimax-q", "q-learning")
    }
    assert gaps["minimax-q"] < 0.05 < 0.15 < gaps["q-learning"]


def test_two_ce_q_learners_follow_one_signal():
    chicken = arena.StochasticGame.repeated(arena.Game.symmetric([[6, 2], [7, 0]]))
    result = learners.train("ce-q(discount=0)", chicken, steps=50_000, seed=1)
    play = arena.Match(
        *[Learner("ce-q", discount=0, exploration=0).taught(chicken, result.learner.memories)] * 2,
        game=chicken,
        turns=20_000,
        seed=1,
    ).play()
    assert play.actions.sum(axis=1).max() == 1
    assert play.scores == pytest.approx([5.25, 5.25], abs=0.05)


def test_wolf_settles_on_the_mixed_equilibrium():
    result = learners.train("wolf-phc(depth=0, discount=0)", "matching-pennies", steps=300_000, seed=1)
    assert result.learner.policy()[0] == pytest.approx([0.5, 0.5], abs=0.05)


def test_learning_carries_over_only_when_asked():
    learner = Learner()
    first, again = (arena.Match(learner, "tft", turns=1000, seed=1).play() for _ in range(2))
    assert np.array_equal(first.actions, again.actions)
    assert (
        arena.Match(learner.after(first), "tft", turns=200, seed=1).play().scores[0]
        > first.payoffs[:200, 0].mean() + 0.2
    )


def test_a_frozen_learner_is_analysed_like_any_machine():
    frozen = learners.train("q-learning", opponent="always-cooperate", steps=5000, seed=1).frozen()
    assert not solvers.check("prisoners-dilemma", frozen, "always-cooperate", discount=0.9).nash
    assert solvers.best_response("prisoners-dilemma", frozen, discount=0.9).value >= 1


def test_planned_learned_and_scripted_players_share_a_round_robin():
    learned = learners.train("q-learning", "soccer", "random", steps=200_000, seed=1).frozen()
    table = arena.Tournament(
        ["minimax-planner", learned, "dribbler", "random"], "soccer", repetitions=20, seed=1
    ).play()
    assert table.ranked_names[-1] == "random"
    assert table.payoff_matrix.loc["minimax-planner"].min() > -0.02


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Learner(discount=1.1), "discount is 1.1"),
        (lambda: Learner("minimax-q", temperature=1), "a setting of minimax-q"),
        (lambda: learners.train("tft"), "not a reinforcement learner"),
        (lambda: learners.train("minimax-q", "grid-world"), "two players"),
        (lambda: learners.train("q-learning(discount=1)"), "never ends"),
        (lambda: learners.train("q-learning(depth=20)"), "lower its depth"),
        (lambda: Learner().frozen(), "learned nothing"),
        (
            lambda: arena.Match(
                "random", learners.train("sarsa", SOCCER, "random", seat=0, steps=9).learner, game=SOCCER
            ).play(),
            "not seat 1",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(arena.ArenaError, match=message):
        call()


def test_interrupted_training_resumes_with_the_same_result(tmp_path, monkeypatch):
    def interrupt(share):
        if share > 0.4:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "SECONDS_BETWEEN_SAVES", 0)
    job, shares = {"learner": "sarsa", "game": SOCCER, "opponent": "q-learning", "steps": 5000}, []
    with pytest.raises(KeyboardInterrupt):
        learners.train(**job, out=tmp_path, progress=interrupt)
    resumed = learners.train(**job, out=tmp_path, progress=shares.append)
    straight, loaded = learners.train(**job, seed=resumed.seed), arena.load(tmp_path)
    assert shares == [0.8, 1.0]
    for other in (resumed, loaded):
        assert other.curve.equals(straight.curve)
        assert np.array_equal(other.learner.q_values(1), straight.learner.q_values(1))
        assert np.array_equal(other.opponent.q_values(0), straight.opponent.q_values(0))
    with pytest.raises(arena.ArenaError, match="different study"):
        learners.train(**job, noise=0.1, out=tmp_path)


def test_train_command_keeps_a_player(cli, tmp_path):
    run = tmp_path / "run"
    assert (
        cli(
            "train", "q-learning", "--against", "tft", "--steps", 5000, "--seed", 1, "--out", run, "--json"
        ).json["steps"]
        == 5000
    )
    assert cli("match", f"trained({str(run)!r})", "tft", "--json").json["scores"] == [3, 3]
    assert "distance" in cli("train", "sarsa", "--game", "grid-world", "--measure", "distance").out
    arena.load(run).learner.save(tmp_path / "copy")
    assert np.array_equal(arena.load(tmp_path / "copy").q_values(), arena.load(run).learner.q_values())


def test_curves_do_not_depend_on_workers(tmp_path):
    one, two = (
        learners.learning_curves(ALONE[:2], "grid-world", steps=3000, repetitions=3, seed=1, workers=count)
        for count in (1, 2)
    )
    assert one.table.equals(two.table)
    assert one.table.groupby(["learner", "run"])["reward"].sum().nunique() > 2
    for result in (one, one.runs["sarsa"][0].learner):
        save_plot(result, tmp_path / "figure.svg")


def test_td_converges_to_monte_carlo_at_one_and_to_the_model_at_zero():
    # Sutton and Barto's example 6.4: A then B pays 0, and B alone pays 1 six times in seven.
    episodes = [([0, 1], [0, 0]), *[([1], [1])] * 6, ([1], [0])]
    assert learners.td_lambda(episodes, 2, 1, update="converge") == pytest.approx([0, 0.75])
    assert learners.td_lambda(episodes, 2, 0, update="converge") == pytest.approx([0.75, 0.75])
