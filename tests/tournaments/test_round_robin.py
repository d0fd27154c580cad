import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import Match, Tournament, strategies
from arena.strategies.rosters import CLASSIC

NOISY = {"noise": 0.1, "turns": 30, "seed": 5}


def test_a_small_round_robin_by_hand():
    result = Tournament(["tft", "always-defect", "always-cooperate"], turns=10).play()
    assert result.payoff_matrix.to_numpy().tolist() == [[3, 0.9, 3], [1.4, 1, 5], [3, 0, 3]]
    assert result.ranked_names == ["always-defect", "tft", "always-cooperate"]
    assert result.ranking.score.tolist() == pytest.approx([7.4 / 3, 6.9 / 3, 2])
    assert result.ranking.low.equals(result.ranking.high)
    assert result.ranking.wins.tolist() == [2, 0, 0]
    assert result.cooperation.loc["tft"].tolist() == [1, 0.1, 1]
    assert result.outcomes.loc["tft", "always-defect"].tolist() == [0, 0.1, 0, 0.9]


def test_without_self_play():
    result = Tournament(["tft", "always-defect"], turns=10, self_play=False).play()
    assert not result.self_play
    assert result.ranking.score.tolist() == [1.4, 0.9]
    assert np.isnan(result.payoff_matrix.loc["tft", "tft"])


def test_equal_scores_share_a_rank_and_duplicates_get_labels():
    ranking = Tournament(["tft", "tft", "grim"]).play().ranking
    assert ranking.name.tolist() == ["grim", "tft", "tft#2"]
    assert ranking["rank"].tolist() == ranking.best_rank.tolist() == [1, 1, 1]


def test_one_repetition_of_a_random_match_has_no_interval():
    assert Tournament(["tft", "random"], repetitions=1).play().ranking.low.isna().all()


def test_equal_totals_in_another_order_are_a_draw():
    game = arena.Game.symmetric([[0.3, 0.1], [0.7, 0.2]])
    players = [strategies.cycle("C" * 50 + "D" * 50), strategies.cycle("D" * 50 + "C" * 50)]
    for extra in ([], [lambda view: 0]):  # a function brings the general loop into play
        wins = Tournament(players + extra, game=game, turns=100, repetitions=2).play().wins
        assert wins.iloc[0, 1] == wins.iloc[1, 0] == 0


def test_in_an_asymmetric_game_everyone_takes_both_seats():
    game = arena.Game([[1, 2], [3, 4]], [[10, 20], [30, 40]])
    result = Tournament(["always-cooperate", "always-defect"], game=game).play()
    assert result.payoff_matrix.to_numpy().tolist() == [[5.5, 16], [11.5, 22]]
    assert result.payoffs_of(1).to_numpy().tolist() == [[10, 30], [20, 40]]
    assert result.ranking.score.tolist() == [16.75, 10.75]


def test_each_seat_with_its_own_roster():
    game = arena.Game([[1, 2], [3, 4]], [[10, 20], [30, 40]])
    result = Tournament(game=game, seats=[["always-defect", "always-cooperate"], ["always-defect"]]).play()
    assert result.payoff_matrix.to_numpy().tolist() == [[4], [2]]
    assert result.ranking[["seat", "score"]].to_numpy().tolist() == [["Row", 4], ["Row", 2], ["Column", 30]]


@pytest.mark.parametrize("game", ["pd", "bos"])
def test_order_workers_and_other_entrants_change_no_bit(game):
    names = [name for name in CLASSIC if name != "gtft"]
    first = Tournament(names, game=game, repetitions=2100, workers=1, **NOISY).play()
    second = Tournament(names[::-1], game=game, repetitions=2100, workers=3, **NOISY).play()
    assert first.ranking.equals(second.ranking)
    few = Tournament(names[1:4], game=game, repetitions=2100, **NOISY).play()
    assert few.payoff_matrix.equals(first.payoff_matrix.iloc[1:4, 1:4])


def test_an_unseeded_run_can_be_repeated():
    first = Tournament(noise=0.1, repetitions=3).play()
    assert first.ranking.equals(Tournament(noise=0.1, repetitions=3, seed=first.seed).play().ranking)
    assert not first.ranking.equals(Tournament(noise=0.1, repetitions=3).play().ranking)


@pytest.mark.parametrize("game", ["pd", "bos", "commons", "cournot(levels=5)"])
def test_matches_replay_a_tournament(game):
    result = Tournament(["tft", "pavlov"], game=game, repetitions=40, **NOISY).play()
    replays = [
        Match("tft", "pavlov", game=game, repetition=index, **NOISY).play().scores for index in range(40)
    ]
    assert result.pairings.loc["tft", "pavlov"].to_numpy() == pytest.approx(
        np.mean(replays, axis=0), rel=1e-12
    )


def test_intervals_match_those_of_the_replayed_matches_across_blocks():
    from scipy import stats

    game = arena.Game.symmetric(np.array([[3, 0], [5, 1]]) + 1e9)
    settings = {"game": game, "turns": 5, "seed": 2}
    result = Tournament(["random", "tft"], repetitions=1030, self_play=False, **settings).play()
    scores = [
        Match("random", "tft", repetition=index, **settings).play().scores[0] - 1e9 for index in range(1030)
    ]
    low, high = stats.ttest_1samp(scores, 0).confidence_interval()
    assert result.ranking.loc[0, ["low", "high"]].to_numpy() - 1e9 == pytest.approx([low, high], abs=1e-6)


@given(st.integers(0, 2**32), st.integers(1, 400))
def test_the_cycle_shortcut_changes_nothing(seed, turns):
    generator = np.random.default_rng(seed)
    players = [
        strategies.Machine(
            np.eye(3)[generator.integers(3, size=size)], generator.integers(size, size=(size, 3, 3))
        )
        for size in (1, 4, 23)
    ]
    fast, slow = (
        Tournament(players, "rps", turns=turns, repetitions=3, shortcuts=on).play() for on in (True, False)
    )
    assert np.array_equal(fast.tallies.rows, slow.tallies.rows)


def test_a_function_that_draws_is_never_taken_for_deterministic():
    @arena.strategy
    def late_coin(view):
        return view.random() < 0.5 if view.turn == 9 else 0

    result = Tournament([late_coin, "always-cooperate"], turns=10, repetitions=2000, seed=1).play()
    assert result.cooperation.iloc[0, 1] == pytest.approx(0.95, abs=0.005)


def test_objects_are_built_fresh_for_every_match():
    class Tiring:
        played = 0

        def act(self, view):
            self.played += 1
            return int(self.played > 5)

    assert Tournament([Tiring(), "tft"], turns=10, repetitions=3).play().cooperation.loc[
        "Tiring"
    ].tolist() == [0.5, 0.5]


@pytest.mark.parametrize("kind", ["ranking", "matrix", "cooperation", "wins"])
def test_figures_name_every_player(kind):
    result = Tournament(repetitions=5, **NOISY).play()
    assert [
        label.get_text() for label in arena.plot(result, kind=kind).get_yticklabels()
    ] == result.ranked_names
