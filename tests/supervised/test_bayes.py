import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import strategies
from arena.learners import BayesNet, BayesNetClassifier, bayes_rule, infer_strategy


def sprinkler():
    net = BayesNet().add("cloudy", 0.5)
    net.add("sprinkler", [0.5, 0.1], parents="cloudy").add("rain", [0.2, 0.8], parents="cloudy")
    return net.add("wet", [[0, 0.9], [0.9, 0.99]], parents=["sprinkler", "rain"])


@pytest.mark.parametrize(
    ("event", "evidence", "chance"),
    [
        ("wet", [], 0.6471),
        ("sprinkler", ["wet"], 0.4298),
        ("rain", ["wet"], 0.7079),
        ("sprinkler", ["wet", "rain"], 0.1945),
    ],
)
def test_sprinkler(event, evidence, chance):
    """Russell and Norvig's net, exactly and by sampling."""
    evidence = dict.fromkeys(evidence, True)
    assert sprinkler().probability({event: True}, evidence) == pytest.approx(chance, abs=5e-5)
    draws = sprinkler().sample(40_000, evidence, seed=1)
    assert draws[event].mean() == pytest.approx(chance, abs=0.01)
    assert draws[list(evidence)].all(axis=None)


def test_alarm():
    net = BayesNet().add("burglary", 0.001).add("earthquake", 0.002)
    net.add("alarm", [[0.001, 0.29], [0.94, 0.95]], parents=["burglary", "earthquake"])
    net.add("john", [0.05, 0.9], parents="alarm").add("mary", [0.01, 0.7], parents="alarm")
    assert net.query("burglary", {"john": True, "mary": True})[True] == pytest.approx(0.28417, abs=5e-6)
    assert net.independent("burglary", "earthquake") and not net.independent("burglary", "earthquake", "john")
    assert net.independent("john", "mary", "alarm") and not net.independent("john", "mary")


@given(st.integers(0, 10**6))
def test_elimination_equals_the_full_joint_table(seed):
    generator, net, joint = np.random.default_rng(seed), BayesNet(), np.ones([3] * 5)
    for index, name in enumerate("abcde"):
        parents = [
            other
            for other in generator.permutation(list("abcde"[:index])).tolist()
            if generator.random() < 0.6
        ]
        table = generator.dirichlet([1] * 3, [3] * len(parents))
        net.add(name, table, parents=parents, values="xyz")
        joint = np.einsum(f"abcde,{''.join(parents)}{name}->abcde", joint, table)
    first, second, seen = generator.permutation(list("abcde"))[:3].tolist()
    expected = np.einsum(f"abcde->{first}{second}{seen}", joint)[..., 1].ravel()
    assert net.query([first, second], {seen: "y"}).to_numpy() == pytest.approx(expected / expected.sum())


def test_tables_are_learned_back_from_samples():
    learned = BayesNet.learn(sprinkler().sample(40_000, seed=2), sprinkler().graph)
    for name in learned.graph:
        assert learned.graph.nodes[name]["table"] == pytest.approx(
            sprinkler().graph.nodes[name]["table"], abs=0.02
        )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda net: net.query("snow"), "give one of cloudy"),
        (lambda net: net.query("cloudy", {"wet": True, "rain": False, "sprinkler": False}), "impossible"),
        (lambda net: net.sample(1, {"wet": True, "rain": False, "sprinkler": False}), "impossible"),
        (lambda net: net.add("mud", 0.5, parents="wet"), "shape"),
        (lambda net: net.add("mud", 1.5), "sum to 1"),
        (lambda net: BayesNet.learn(net.sample(5), [("wet", "rain"), ("rain", "wet")]), "cycle"),
        (lambda _: infer_strategy("CX", "CC"), "Cooperate, Defect"),
        (lambda _: infer_strategy("CC", "C"), "give as many"),
        (lambda _: infer_strategy("D", "C", ["tft"], error=0), "no hypothesis"),
        (lambda _: infer_strategy("D", "C", [lambda view: 0]), "not a machine"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(arena.ArenaError, match=message):
        call(sprinkler())


def test_the_three_rules_can_disagree():
    """Mitchell 1997, section 6.7: posteriors 0.4, 0.3 and 0.3."""
    belief = bayes_rule([[1, 0], [0, 1], [0, 1]], likelihoods=[0.2, 0.6, 0.3], prior=[4, 1, 2])
    assert belief.table["posterior"].tolist() == pytest.approx([0.4, 0.3, 0.3])
    assert (belief.map, belief.maximum_likelihood) == (0, 1)
    assert [belief.predict(rule)[0] for rule in ("bayes", "map", "ml")] == pytest.approx([0.4, 1, 0])


def test_a_posterior_by_hand():
    belief = infer_strategy("CDC", "DCC", ["tft", "grim", "always-defect"], error=0.1)
    likelihoods = np.array([0.9**3, 0.9**2 * 0.1, 0.1**2 * 0.9])
    assert belief.table["posterior"].to_numpy() == pytest.approx(likelihoods / likelihoods.sum())
    assert belief.predictions["Cooperate"].tolist() == pytest.approx([0.9, 0.1, 0.1])


@pytest.mark.parametrize("seat", [0, 1])
def test_candidates_are_followed_as_the_engine_plays_them(seat):
    tables = itertools.product([0, 1], repeat=4)
    candidates = [strategies.memory_one(*table) for table in tables]
    game = arena.Game([[3, 0], [5, 1]], [[2, 7], [0, 1]])
    for truth in candidates:
        players = [truth, "random"][:: 1 - 2 * seat]
        moves = arena.Match(*players, game=game, turns=300, noise=0.1, seed=3).play().actions.T
        assert (
            infer_strategy(moves[seat], moves[1 - seat], candidates, game=game, seat=seat).map == truth.name
        )


def test_a_net_from_an_array_with_a_row_as_evidence():
    net = BayesNet.learn(np.array([[0, 0], [0, 0], [0, 1], [1, 1]]), [(0, 1)], prior=0)
    assert net.query(1, pd.Series({0: 0})).tolist() == pytest.approx([2 / 3, 1 / 3])
    for call in (lambda: net.query(1, [0]), lambda: net.probability(1), lambda: net.sample(1, seed=-1)):
        with pytest.raises(arena.ArenaError):
            call()


def test_a_feature_is_not_overwritten_by_the_labels():
    with pytest.raises(arena.ArenaError, match="target="):
        BayesNetClassifier(edges=[]).fit(pd.DataFrame({"target": [0, 1]}), [1, 0])
