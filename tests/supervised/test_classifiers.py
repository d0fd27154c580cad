import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from arena.learners import ID3, BayesNetClassifier, CalibratedAdaBoost, Cascade

YES = ["OHHW", "RMHW", "RCNW", "OCNS", "SCNW", "RMNW", "SMNS", "OMHS", "OHNW"]
NO = ["SHHW", "SHHS", "RCNS", "SMHW", "RMHS"]
DAYS = pd.DataFrame(map(list, YES + NO), columns=["outlook", "temperature", "humidity", "wind"])
PLAY = pd.Series(["yes"] * len(YES) + ["no"] * len(NO))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    [ID3(), Cascade(), pytest.param(BayesNetClassifier(max_parents=2), marks=pytest.mark.slow)],
    ids=repr,
)
def test_scikit_learns_estimator_checks(estimator):
    check_estimator(estimator)


def test_play_tennis_gains():
    """Mitchell 1997, chapter 3."""
    assert ID3().fit(DAYS, PLAY).gains_ == pytest.approx([0.2467, 0.0292, 0.1518, 0.0481], abs=1e-4)
    sunny = DAYS.outlook == "S"
    assert ID3().fit(DAYS[sunny], PLAY[sunny]).gains_ == pytest.approx([0, 0.5710, 0.9710, 0.0200], abs=1e-4)


def test_play_tennis_tree():
    assert str(ID3().fit(DAYS, PLAY)).splitlines() == [
        "outlook = O: yes (4 of 4)",
        "outlook = R",
        "|   wind = S: no (2 of 2)",
        "|   wind = W: yes (3 of 3)",
        "outlook = S",
        "|   humidity = H: no (3 of 3)",
        "|   humidity = N: yes (2 of 2)",
    ]


def test_an_unseen_value_stops_at_its_node():
    day = pd.DataFrame([["S", "H", "muggy", "W"]], columns=DAYS.columns)
    assert ID3().fit(DAYS, PLAY).predict_proba(day).tolist() == [[3 / 5, 2 / 5]]


def test_limits_and_smoothing():
    assert str(ID3(max_depth=0).fit(DAYS, PLAY)) == str(ID3(min_gain=0.3).fit(DAYS, PLAY)) == "yes (9 of 14)"
    overcast = ID3(smoothing=2).fit(DAYS, PLAY).predict_proba(DAYS[:1])
    assert overcast[0, 1] == pytest.approx((4 + 2 * 9 / 14) / 6)


def test_measurements_are_split_at_a_threshold():
    tree = ID3().fit([[0.5], [1.5], [2.5], [3.5]], list("aabb"))
    assert tree.predict([[1.9], [2.1]]).tolist() == ["a", "b"]


@pytest.mark.parametrize("classifier", [ID3(), BayesNetClassifier()], ids=repr)
def test_parity_is_learned_although_no_single_feature_helps(classifier):
    features = np.tile(np.indices((2, 2, 2)).reshape(3, -1).T, (10, 1))
    assert (
        classifier.fit(features, features[:, 0] ^ features[:, 2]).score(
            features, features[:, 0] ^ features[:, 2]
        )
        == 1
    )


def test_a_bayes_net_drops_a_parent_that_does_not_matter():
    features = np.random.default_rng(0).integers(2, size=(300, 4))
    net = BayesNetClassifier().fit(features, features[:, 1] & features[:, 3]).net_
    assert set(net.graph.edges) == {("x1", "target"), ("x3", "target")}


def test_a_naive_net_gives_mitchells_naive_bayes_answer():
    """Mitchell 1997, section 6.9.1: 0.795 against playing."""
    model = BayesNetClassifier([("target", name) for name in DAYS], prior=0).fit(DAYS, PLAY)
    assert model.predict_proba(pd.DataFrame([list("SCHS")], columns=DAYS.columns))[0, 0] == pytest.approx(
        0.795, abs=1e-3
    )


def test_a_cascade_concentrates_the_rare_class_and_stays_calibrated():
    generator = np.random.default_rng(0)
    features = generator.random((6000, 4))
    rare = (features[:, :3] > 0.7).all(axis=1)
    cascade = Cascade(random_state=0).fit(features[:3000], rare[:3000])
    assert cascade.rare_shares_[0] < 0.04 and cascade.rare_shares_[-1] > 0.8
    assert cascade.predict(features[3000:])[rare[3000:]].mean() > 0.85
    assert cascade.predict_proba(features[:3000])[:, 1].mean() == pytest.approx(rare[:3000].mean())


@pytest.mark.parametrize(
    "counts", [[[90, 10], [30, 70]], [[60, 30, 10], [10, 20, 70]], [[50, 50], [50, 50]]], ids=str
)
def test_boosted_chances_reach_the_frequencies(counts):
    counts = np.array(counts)
    rows, labels = np.nonzero(counts)
    model = CalibratedAdaBoost(DecisionTreeClassifier(), n_estimators=25)
    model.fit(rows[:, None], labels, counts.ravel())
    assert model.predict_proba([[0], [1]]) == pytest.approx(counts / 100, abs=0.01)


def test_a_tree_deeper_than_the_stack_prints_and_pickles():
    """Labels that alternate along a line are split off one at a time."""
    places = np.arange(1100)
    lines = str(pickle.loads(pickle.dumps(ID3().fit(places[:, None] + 0.5, places % 2)))).splitlines()
    assert sum("(1 of 1)" in line for line in lines) == 1100
    assert max(line.count("|") for line in lines) > 1000
