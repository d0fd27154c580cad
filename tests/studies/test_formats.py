import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.studies import assert_same

import arena
from arena import Tournament
from arena.core.errors import InputError
from arena.strategies.rosters import CLASSIC
from arena.tournaments import estimates

NOISY = {"noise": 0.1, "turns": 10, "seed": 2, "repetitions": 20}
FOUR = ["tft", "always-defect", "pavlov", "random"]


def scores(result):
    return result.ranking.set_index("name").score.to_dict()


@pytest.mark.parametrize("game", ["pd", "bos"])
def test_one_against_a_field_is_its_row_of_the_round_robin(game):
    result = Tournament(["grim"], game, against=FOUR, **NOISY).play()
    row = Tournament(["grim", *FOUR], game, **NOISY).play().payoff_matrix.loc[["grim"], FOUR]
    assert result.payoff_matrix.equals(row)
    assert result.ranking.seat.tolist() == ["entrant"] + ["field"] * 4
    assert result.ranking.score[0] == pytest.approx(row.mean(axis=None))


def test_a_path_by_hand():
    result = Tournament(["tft", "always-defect", "always-cooperate"], graph="path", turns=10).play()
    assert scores(result) == pytest.approx(
        {"tft": 0.9, "always-defect": (1.4 + 5) / 2, "always-cooperate": 0}
    )
    assert np.isnan(result.payoff_matrix.loc["tft", "always-cooperate"])
    assert result.ranking.node.tolist() == ["1", "0", "2"]


@pytest.mark.parametrize("game", ["pd", "bos"])
@pytest.mark.parametrize("loops", [False, True])
def test_a_complete_graph_is_the_round_robin(game, loops):
    graph = nx.Graph(itertools.combinations_with_replacement(range(4), 2) if loops else nx.complete_graph(4))
    on_graph = Tournament(FOUR, game, graph=graph, **NOISY).play()
    assert on_graph.ranking.drop(columns="node").equals(
        Tournament(FOUR, game, self_play=loops, **NOISY).play().ranking
    )


def test_every_way_to_seat_a_graph_agrees():
    placed = nx.path_graph("wxyz")
    nx.set_node_attributes(placed, dict(zip("wxyz", FOUR, strict=True)), "strategy")
    ways = [
        (FOUR, nx.Graph([(2, 3), (1, 0), (1, 2)])),
        (FOUR, [(0, 1), ("pavlov", "always-defect"), (2, 3), (3, 2)]),
        (FOUR[::-1], nx.path_graph(FOUR)),
        (None, nx.path_graph(FOUR)),
        (None, placed),
        (dict(zip("wxyz", FOUR, strict=True)), nx.path_graph("zyxw")),
    ]
    expected = scores(Tournament(FOUR, graph="path", **NOISY).play())
    assert [scores(Tournament(players, graph=graph, **NOISY).play()) for players, graph in ways] == [
        expected
    ] * 6


def test_a_directed_edge_seats_its_source_first():
    game = arena.Game([[1, 2], [3, 4]], [[10, 20], [30, 40]])
    result = Tournament(["always-cooperate", "always-defect"], game, graph=nx.DiGraph([(1, 0)])).play()
    assert scores(result) == {"always-defect": 3, "always-cooperate": 30}


def test_a_large_ring_needs_no_matrix():
    result = Tournament(["tft", "always-defect"] * 300, graph="cycle", turns=10, repetitions=1).play()
    assert result.ranking.score.round(9).value_counts().to_dict() == {1.4: 300, 0.9: 300}
    assert result.ranking.worst_rank.tolist() == [300] * 300 + [600] * 300


def test_ties_do_not_depend_on_how_many_rows_are_compared_at_once(monkeypatch):
    whole = Tournament(**NOISY).play()
    assert not whole.ties.all(axis=None) and whole.ties.sum().sum() > 10 and len(whole.ranking)
    monkeypatch.setattr(estimates, "_CELLS_AT_ONCE", 30)
    assert_same(whole, Tournament(**NOISY).play())


def test_groups_by_hand():
    game = arena.get_game("public-goods")
    seats = game.player_count
    players = ["always-defect"] + ["always-cooperate"] * seats
    result = Tournament(players, game, groups=[list(range(seats)), list(range(1, seats + 1))], turns=1).play()
    one_defects, none_does = game.payoffs[(slice(None), 1, *[0] * (seats - 1))], game.payoffs.flat[0]
    assert scores(result)["always-defect"] == pytest.approx(one_defects[0])
    assert scores(result)["always-cooperate"] == pytest.approx((one_defects[1] + none_does) / 2)


@given(st.integers(0, 99), st.integers(4, 9), st.integers(1, 3))
def test_a_deal_seats_everyone_whatever_the_order_of_the_list(seed, count, rounds):
    players = list(CLASSIC[:count])
    first, second = (
        Tournament(each, "public-goods", groups=rounds, seed=seed).schedule
        for each in (players, players[::-1])
    )
    assert np.array_equal(first.pairings, second.pairings)
    assert set(first.pairings.ravel()) == set(range(count))
    assert (np.diff(first.pairings) > 0).all()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"turns": 10, "exact": True}, [0.9, 1.4]),
        ({"continuation": 0.75, "exact": True}, [0.75, 2]),
        ({"turns": 2, "discount": 0.5, "exact": True}, [1 / 3, 11 / 3]),
        ({"long_run": True, "discount": 0.75}, [0.75, 2]),
        ({"long_run": True}, [1, 1]),
    ],
)
def test_exact_scores_of_tft_and_a_defector(settings, expected):
    result = Tournament(["tft", "always-defect"], **settings).play()
    assert result.pairings.loc["tft", "always-defect"].tolist() == pytest.approx(expected)
    assert result.ranking.low.equals(result.ranking.high)
    assert "exact" in result.summary


def test_in_the_long_run_noise_makes_tft_play_at_random(cli):
    printed = cli("tournament", "tft", "--noise", 0.01, "--long-run", "--json").json
    assert printed["ranking"][0]["score"] == pytest.approx((3 + 0 + 5 + 1) / 4)
    assert (printed["turns"], printed["seed"], printed["method"]) == (None, None, "exact")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"graph": [(0, 1), (1, 2)]}, "random meets nobody"),
        ({"graph": []}, "meets nobody"),
        ({"graph": [(0, 9)]}, "9 is not one of the players"),
        ({"graph": [(0, 1, 2)]}, "pairs"),
        ({"graph": nx.path_graph(3)}, "3 nodes and there are 4 players"),
        ({"graph": nx.Graph([(0, 1, {"weight": 2}), (2, 3)])}, "weights"),
        ({"graph": nx.path_graph(4), "players": None}, "node 0 has no player"),
        ({"graph": "grid(3)"}, "divides the 4"),
        ({"graph": "ring"}, "cycle"),
        ({"graph": "cycle", "game": "public-goods"}, "use groups"),
        ({"graph": "cycle", "against": FOUR}, "only one"),
        ({"groups": [[0]]}, "list of 2 players"),
        ({"groups": 10**12}, "limit"),
        ({"against": []}, "field of 0"),
        ({"long_run": True, "turns": 5}, "never ends"),
        ({"timeout": -1}, "timeout"),
    ],
)
def test_bad_formats_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Tournament(**{"players": FOUR} | settings)


def entered(*players, **settings):
    return sorted(Tournament(players, **settings).schedule.names)


def test_rosters_and_filters_enter_by_name():
    assert len(entered("Axelrod_1980")) == 15
    assert entered("classic(deterministic=false)", "grim") == ["grim", "gtft", "random"]
    assert entered("classic(max_states=1, exclude=[random])") == ["always-cooperate", "always-defect"]
    assert "random" in entered("all", game="rps")
    assert "tft" not in entered("all", game="rps")


@pytest.mark.parametrize(
    ("name", "message"),
    [("clasic", "the roster classic"), ("all(states=2)", "max_states"), ("roster(x)", "no roster")],
)
def test_a_bad_roster_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        Tournament([name])
