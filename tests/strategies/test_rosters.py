import pytest

import arena
from arena.strategies import filtered, get, roster, roster_names


def names(players):
    return [player.name for player in players]


@pytest.mark.parametrize(
    ("name", "size"), [("classic", 10), ("Axelrod 1980", 15), ("stewart_plotkin", 19), ("hunter", 7)]
)
def test_sizes(name, size):
    assert len(roster(name)) == size


def test_every_name_that_needs_no_package_gives_players():
    needing = {"axelrod", "axelrod-all", "axelrod-python"}
    assert all(roster(name) for name in set(roster_names()) - needing)


def test_filters():
    players = ["tft", "gtft", "gradual", "cave", "tullock", "fictitious-play", "minimax"]
    assert names(filtered(players, machine=False)) == ["gradual", "cave", "fictitious-play"]
    assert names(filtered(players, deterministic=True)) == ["tft", "gradual", "minimax"]
    assert names(filtered(players, max_states=2, exclude=["Tit For Tat"])) == ["gtft", "minimax"]
    assert names(filtered(players, game="rock-paper-scissors")) == ["fictitious-play", "minimax"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: roster("hunters"), "try hunter"),
        (lambda: roster("classic", exclude=["tfft"]), "no strategy is called 'tfft'"),
        (lambda: roster("classic", max_states=0), "max_states is 0"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(arena.ArenaError, match=message):
        call()


def test_list_finds_aliases_and_rosters_and_keeps_borrowed_names_for_a_search(cli):
    assert [each["name"] for each in cli("list", "First by Joss", "--json").json["strategies"]] == ["joss"]
    assert "stewart-plotkin" in [each["name"] for each in cli("list", "rosters", "--json").json["rosters"]]
    assert "EvolvedFSM16" not in cli("list", "--json").out
    assert "EvolvedFSM16" in cli("list", "evolved", "--json").out
    assert cli("list", "no such thing").code == 2


def test_a_player_under_axelrods_printed_name_is_excluded_by_any_of_its_names():
    players = [
        get("tft").renamed("Tit For Tat"),
        get("gtft").renamed("GTFT: 0.33"),
        "grim",
    ]
    assert [player.name for player in filtered(players, exclude=["tft", "gtft"])] == ["grim"]
