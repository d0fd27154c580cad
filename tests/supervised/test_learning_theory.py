import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import strategies
from arena.learners import VersionSpace, haussler_bound, reply_table, turns_to_know, vc_bound, vc_dimension


def test_textbook_sample_bounds():
    """Mitchell 1997, chapter 7."""
    assert haussler_bound(10, error=0.1, failure=0.2) == 40
    assert haussler_bound(3**10, error=0.1, failure=0.05) == 140
    assert vc_bound(3, error=0.1, failure=0.05) == 1899
    with pytest.raises(arena.ArenaError, match="above 0"):
        haussler_bound(10, error=0)


@pytest.mark.parametrize(
    ("table", "dimension"),
    [
        ([[0, 1, 0]], 0),
        ([[x >= low for x in range(9)] for low in range(10)], 1),
        ([[low <= x < high for x in range(9)] for low in range(10) for high in range(10)], 2),
        (list(itertools.product("CD", repeat=6)), 6),
    ],
    ids=["one", "thresholds", "intervals", "all"],
)
def test_known_vc_dimensions(table, dimension):
    assert vc_dimension(table) == dimension


@given(st.integers(0, 10**6), st.integers(1, 40))
def test_vc_dimension_equals_brute_force(seed, count):
    table = np.random.default_rng(seed).integers(2, size=(count, 6))
    subsets = [list(each) for size in range(7) for each in itertools.combinations(range(6), size)]
    assert vc_dimension(table) == max(
        len(s) for s in subsets if len(set(map(tuple, table[:, s]))) == 2 ** len(s)
    )


@given(st.integers(0, 10**6), st.integers(1, 70), st.integers(2, 4))
def test_halving_keeps_its_bound_when_contradicted_whenever_possible(seed, count, labels):
    table = np.random.default_rng(seed).integers(labels, size=(count, 30))
    space = VersionSpace(table)
    for instance in range(30):
        answers, times = np.unique(table[space.remaining, instance], return_counts=True)
        wrong = np.where(answers == space.predict(instance), 0, times)
        space.observe(instance, answers[wrong.argmax()])
    assert space.mistakes <= space.mistake_bound == int(np.log2(count))


def test_the_best_probes_are_a_binary_search():
    space, asked = VersionSpace([[x >= low for x in range(15)] for low in range(16)]), []
    while (probe := space.best_probe()) is not None:
        asked.append(probe)
        space.observe(probe, probe >= 5)
    assert (asked, space.remaining) == ([7, 3, 5, 4], [5])
    with pytest.raises(arena.ArenaError, match="not among them"):
        space.observe(0, True)
    assert space.remaining == [5]


def test_replies_and_plans_agree_with_the_engine():
    def replies(name, moves):
        actions = arena.Match(strategies.cycle(moves), name, turns=len(moves)).play().actions
        return "".join("CD"[move] for move in actions[:, 1])

    for name, row in turns_to_know().plan.iterrows():
        assert replies(name, row["probes"]) == row["replies"]
        assert row["alike"] == ""
    for (name, moves), reply in reply_table(turns=3).stack().items():
        assert replies(name, moves + "C")[-1] == reply


def test_candidates_that_no_play_separates():
    result = turns_to_know(["tft", strategies.memory_one(1, 0, 1, 0, name="copy"), "always-defect"])
    assert result.plan["alike"].tolist() == ["copy", "tft", ""]
    assert (result.turns, result.mistake_bound, result.vc_dimension) == (1, 1, 1)


def test_a_late_difference_is_found():
    assert turns_to_know(["always-cooperate", strategies.cycle("C" * 40 + "D")]).turns == 41


def test_a_random_candidate_is_refused():
    with pytest.raises(arena.ArenaError, match="plays at random"):
        turns_to_know(["tft", "gtft"])


def test_a_class_larger_than_any_float():
    """(1024 ln 2 + ln 20) / 0.1 = 7127.8."""
    assert haussler_bound(2**1024) == 7128
