import subprocess
import sys

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsRegressor, RadiusNeighborsClassifier, RadiusNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, NuSVC
from support.opponents import AGENTS, draw_opponents, late_payoff, shares_closed

import arena
from arena import strategies
from arena.learners import ID3, EstimatorModel, bayesian_agent, opponent_modeller

pytestmark = pytest.mark.filterwarnings("error")


def ending(agent, opponent, turns=300, **options):
    """The agent's mean payoff over the last fifth of a match."""
    match = arena.Match(agent, opponent, turns=turns, seed=1, **options).play()
    return match.payoffs[-turns // 5 :, 0].mean()


@pytest.mark.parametrize("agent", AGENTS)
def test_it_cooperates_with_tft_and_exploits_a_cooperator(agent):
    assert ending(agent, "tft") > 2.9
    assert ending(agent, "always-cooperate") > 4.9


@pytest.mark.parametrize("agent", AGENTS)
def test_three_actions(agent):
    """The opponent plays what would have beaten the agent's last move, so every turn can be won."""
    chaser = strategies.Machine(np.eye(3), np.tile([[[1], [2], [0]]], (3, 1, 1)))
    assert ending(agent, chaser, game="rock-paper-scissors") > 0.85


@pytest.mark.parametrize("agent", AGENTS)
def test_a_stochastic_game(agent):
    """Defecting pays 5 once and then 1 in the spoiled commons, so even a cooperator is best not exploited."""
    assert ending(agent, "always-cooperate", game="commons(spoiled=0.2, recovery=0.8)") > 2.9


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "count", "bar"), [*((agent, 10, 0.85) for agent in AGENTS), ("q-learning", 100, 0.7)]
)
def test_the_gap_to_the_best_reply_is_closed(agent, count, bar):
    assert shares_closed(agent, draw_opponents(count, seed=11), seed=1).played >= bar


@pytest.mark.parametrize("agent", ["decision-tree", "svm", "bayesian", "clustering"])
def test_unseen_opponents(agent):
    assert shares_closed(agent, draw_opponents(4, seed=12), seed=1).expected >= 0.85


@pytest.mark.parametrize("agent", [opponent_modeller(DummyClassifier()), "clustering(clusters=1)"], ids=str)
def test_a_model_that_learns_nothing_fails(agent):
    assert shares_closed(agent, draw_opponents(4, seed=12), seed=1).expected < 0.5


@pytest.mark.parametrize(
    "estimator",
    [
        SVC(),
        SVR(),
        RidgeClassifier(),
        make_pipeline(StandardScaler(), LogisticRegression()),
        RandomForestClassifier(3),
        NuSVC(),
        QuadraticDiscriminantAnalysis(),
        RadiusNeighborsClassifier(),
        RadiusNeighborsRegressor(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_any_estimator_plays(estimator):
    assert ending(opponent_modeller(estimator), "pavlov", turns=200, game="3,3 0,4; 4,0 1,1") > 2.9


def test_cross_validation_picks_the_model_and_the_depth():
    """Against tit for two tats, defecting every other turn pays 4. Seeing that takes two turns of memory."""
    assert ending(opponent_modeller(DummyClassifier(), ID3(), DummyClassifier()), "tit-for-two-tats") > 3.9
    assert ending(opponent_modeller(ID3(), depth=0), "tit-for-two-tats") < 1.5


def test_refits_thin_out():
    class Counting:
        fits = 0

        def chances(self, situations, counts, seed):
            Counting.fits += 1
            return counts + 1

    late_payoff(opponent_modeller(Counting(), depth=0), "tft", seed=1)
    assert 10 < Counting.fits < 25


@pytest.mark.parametrize("agent", ["neural-net", "bagging", "perceptron", "clustering"])
def test_the_seed_decides_the_match(agent):
    first, again, other = (
        arena.Match(agent, "gtft", turns=60, seed=seed).play().actions for seed in (1, 1, 2)
    )
    assert (first == again).all() and (first != other).any()


@pytest.mark.parametrize("rule", ["bayes", "map", "ml"])
def test_a_candidate_is_known_beyond_any_window(rule):
    """No two turns of history show where a cycle of six stands; matching it wins every round."""
    cycle = strategies.cycle("CCCDDD")
    assert ending(bayesian_agent([cycle, "tft"], rule=rule), cycle, game="matching-pennies") > 0.95


@pytest.mark.parametrize("agent", ["decision-tree", "bayesian", "clustering", "payoff-regression"])
def test_the_second_seat_many_players_and_barred_moves(agent):
    lopsided = arena.Game([[0, 0, 0], [0, 0, 0]], [[1, 0, 2], [0, 3, 1]])
    seesaw = strategies.Machine(np.eye(2), [[[1]], [[0]]])
    assert arena.Match(seesaw, agent, game=lopsided, seed=1).play().payoffs[-40:, 1].mean() > 2.4
    assert (
        arena.Match("allc", agent, "allc", game="public-goods", seed=1).play().actions[-40:, 1].mean() > 0.9
    )
    rewards = np.zeros((2, 3, 2, 2))
    rewards[0, 0, 0], rewards[0, 1, 1], rewards[0, 1, 0] = 1, 5, 100
    transitions = np.zeros((3, 2, 2, 3))
    transitions[0, 0, :, 2] = transitions[0, 1, :, 1] = transitions[1, :, :, 2] = 1
    legal = [[[1, 1], [0, 1], [1, 1]], [[1, 1], [1, 0], [1, 1]]]
    patience = arena.StochasticGame(transitions, rewards, terminal=[2], legal=legal)
    assert ending(agent, "random", game=patience, restart=True) > 2.3


@pytest.mark.parametrize("turns", [1, 2, 5, 20])
def test_short_matches(turns):
    for agent in ("knn", "bayesian", "naive-bayes(exploration=0)"):
        assert len(arena.Match(agent, "random", turns=turns, seed=1).play().actions) == turns


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: opponent_modeller(), "no model"),
        (lambda: opponent_modeller(KMeans()), "not a model"),
        (lambda: opponent_modeller(SVC), "not a model"),
        (lambda: EstimatorModel(SVC(), encoding="bits"), "give one of"),
        (lambda: strategies.get("svm(growth=0.5)"), "1 or more"),
        (lambda: strategies.get("bayesian(rule=best)"), "bayes, map, ml"),
        (lambda: arena.Match("knn(depth=8)", "tft").play(), "the limit is 20,000"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(arena.ArenaError, match=message):
        call()


def test_listing_the_agents_does_not_import_scikit_learn():
    modules = "arena.learners.catalogue.supervised, arena.learners.catalogue.unsupervised"
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'sklearn' not in sys.modules"], check=True
    )


def test_a_regressor_without_weights_sees_every_turn():
    assert ending(opponent_modeller(KNeighborsRegressor()), "tft", turns=200) > 2.9


def test_an_estimator_that_cross_validates_waits_for_enough_of_each_move():
    agent = opponent_modeller(CalibratedClassifierCV(RidgeClassifier()), depth=1)
    assert ending(agent, "tft", turns=200) > 2.9
    assert ending(agent, "always-cooperate", turns=100, noise=0.03) > 4
