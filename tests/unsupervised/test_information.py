import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier

import arena
from arena import learners


def test_play_tennis():
    """Mitchell 1997, chapter 3."""
    play, outlook = "y" * 9 + "n" * 5, "ORROSRSOOSSRSR"
    assert learners.entropy(play) == pytest.approx(0.9403, abs=5e-5)
    assert learners.mutual_information(outlook, play) == pytest.approx(0.2467, abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=40))
def test_identities_and_other_libraries(pairs):
    x, y = np.array(pairs).T
    assert learners.entropy(x) == pytest.approx(stats.entropy(np.bincount(x), base=2), abs=1e-12)
    assert learners.mutual_information(x, y) == pytest.approx(mutual_info_score(x, y) / np.log(2), abs=1e-12)
    assert learners.entropy(pairs) == pytest.approx(learners.entropy(y) + learners.conditional_entropy(x, y))
    assert learners.entropy(x) - 1e-12 <= learners.code_length(x) < learners.entropy(x) + 1


def test_parity_informs_only_given_the_other_bit():
    assert learners.mutual_information("0011", "0110") == 0
    assert learners.mutual_information("0011", "0110", given="0101") == 1


def test_divergence_is_not_symmetric():
    assert learners.kl_divergence("CCCD", {"C": 1, "D": 1}) == pytest.approx(
        stats.entropy([3, 1], [1, 1], base=2)
    )
    assert (learners.kl_divergence("CC", "CD"), learners.kl_divergence("CD", "CC")) == (1, np.inf)


def test_huffman():
    chances = {"A": 0.5, "B": 0.125, "C": 0.125, "D": 0.25}
    code = learners.huffman_code(chances)
    assert [len(word) for word in code.values()] == [1, 3, 3, 2]
    assert not any(a != b and a.startswith(b) for a in code.values() for b in code.values())
    assert learners.code_length(chances) == learners.entropy(chances) == 1.75


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        ([[0.5, 0.5]], "as a dict"),
        ([[]], "empty"),
        ([["C", None]], "missing"),
        (["CD", "C"], "equal lengths"),
    ],
)
def test_bad_samples(samples, message):
    with pytest.raises(arena.ArenaError, match=message):
        learners.joint_entropy(*samples)


def four_bits(rows=800):
    """Every combination equally often, so that the columns are exactly independent."""
    return pd.DataFrame(np.arange(rows)[:, None] >> np.arange(4) & 1, columns=list("abcd"))


def test_a_copy_makes_a_feature_weak():
    table = four_bits().assign(c=lambda own: 1 - own.a)
    for significance in (0.001, None):
        exact = table if significance else table.drop_duplicates()
        found = learners.relevance(exact, exact.a & exact.b, significance=significance)
        assert found["relevance"].tolist() == ["weak", "strong", "weak", "irrelevant"]


@pytest.mark.parametrize("method", ["filter", "forward", "backward"])
def test_selection(method):
    table = four_bits()
    assert learners.select_features(table, table.a & table.c, method) == ["a", "c"]
    assert learners.select_features(table[["a", "c"]], table.a & table.c, method) == ["a", "c"]
    assert learners.select_features(table[["a", "c"]], table.d, method) == []
    parity = learners.select_features(table, table.a ^ table.b ^ table.d, method)
    assert parity == (["a", "b", "d"] if method == "backward" else [])


def test_a_wrapper_takes_any_classifier():
    table = four_bits(160).replace({0: "no", 1: "yes"})
    assert learners.select_features(table, table.c, "forward", estimator=LogisticRegression()) == ["c"]


@pytest.mark.parametrize(
    ("player", "strong"),
    [
        ("tft", {"other-1"}),
        ("pavlov", {"own-1", "other-1"}),
        ("tit-for-two-tats", {"other-1", "other-2"}),
        ("alternator", {"own-1"}),
        ("grim", {"own-1", "other-1", "own-2", "other-2"}),
        ("random", set()),
    ],
)
def test_what_the_classics_react_to(player, strong):
    found = learners.reacts_to(player)
    assert set(found.index[found["relevance"] == "strong"]) == strong


def test_a_tally_is_not_taken_for_a_sample():
    tally = pd.Series(list("CCCD")).value_counts()
    for call in (learners.entropy, learners.code_length, lambda each: learners.kl_divergence(each, "CD")):
        with pytest.raises(arena.ArenaError, match="to_dict"):
            call(tally)
    assert learners.entropy(tally.to_dict()) == pytest.approx(stats.entropy([3, 1], base=2))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("estimator", "message"), [(Ridge(), "classifier"), (KNeighborsClassifier(50), "failed on some folds")]
)
def test_a_wrapper_that_cannot_score_selects_nothing(estimator, message):
    points = np.random.default_rng(1).normal(size=(20, 3))
    with pytest.raises(arena.ArenaError, match=message):
        learners.select_features(points, points[:, 1] > 0, "forward", estimator=estimator)
