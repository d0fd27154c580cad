import json
from fractions import Fraction as F

import pytest
from support.hard_games import CASES, hard_game

import arena
from arena import solvers

EXPECTED = CASES / "gambit" / "expected.json"
KNOWN = json.loads(EXPECTED.read_text()) if EXPECTED.exists() else {}
NFG, EFG = 'NFG 1 R "" { "A" "B" } ', 'EFG 2 R "" { "A" "B" } '


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        file = tmp_path / f"game.{'efg' if text.startswith('EFG') else 'nfg'}"
        file.write_text(text)
        return arena.read_game(file)

    return read_text


@pytest.mark.parametrize("name", KNOWN)
def test_gambits_own_files(name, cli, tmp_path):
    expected, file = KNOWN[name], CASES / "gambit" / name
    game, solved = arena.read_game(file), cli("solve", file, "--json").json
    assert game.player_count == expected["players"] and solved.get("value") == expected["value"]
    if expected["strategies"]:
        assert list(game.shape) == expected["strategies"]
        assert sum(found.pure for found in solvers.nash(game)) == expected["pure_equilibria"]
    assert expected["extreme_equilibria"] in (None, len(solved["equilibria"])) and solved["equilibria"]
    arena.write_game(game, tmp_path / name)
    assert arena.read_game(tmp_path / name) == game


def test_the_first_player_runs_fastest_in_both_forms(read):
    listed = read(NFG + "{ 2 3 } 1 2 3 4 0 0 7 8 1/3 -.5 1 2")
    assert listed.exact.tolist() == [[[1, 0, F(1, 3)], [3, 7, 1]], [[2, 0, F(-1, 2)], [4, 8, 2]]]
    assert listed == read(NFG + '{ 2 3 } "" { {"" 1, 2} {"" 3 4} {"" 7,8} {"x" 1/3 -5e-1} } 1 2 0 3 4 1')


@pytest.mark.parametrize("outcomes", [False, True])
@pytest.mark.parametrize("kind", ["floats", "win or lose", "mixed magnitudes", "huge offset"])
def test_matrices_survive_a_round_trip(kind, outcomes, tmp_path):
    labels = [['say "no"', "ends in \\"], ["{ é }", "a\\b", 'c\\"'], ["only"]]
    game = arena.Game(*hard_game(kind, (2, 3, 1), 1).exact, actions=labels, name="A\nB")
    arena.write_game(game, tmp_path / "game.nfg", outcomes=outcomes)
    again = arena.read_game(tmp_path / "game.nfg")
    assert again == game and (again.name, again.players) == (game.name, game.players)


def test_integers_near_64_bits_keep_every_digit(read):
    assert read(NFG + f"{{ 1 1 }} {2**63 + 1} -1").exact.ravel().tolist() == [2**63 + 1, -1]


def test_trees_survive_a_round_trip(tmp_path):
    arena.write_game("kuhn-poker", tmp_path / "kuhn.efg")
    again, tree = arena.read_game(tmp_path / "kuhn.efg"), arena.get_game("kuhn-poker")
    assert again == tree and again.information_sets == tree.information_sets


def test_outcomes_add_up_and_descriptions_may_be_left_out(read):
    tree = read(
        EFG + 'c "" 1 "" { "x" 0.333333 "x" 0.333333 "" 0.333333 } 1 "fee" { -1 1 } '
        'p "" 1 7 "" { "l" "r" } 0  t "" 1  t "" 0  p "" 1 7 2 "" { 5 0 }  t "" 1 "fee"  t "" 2  t "" 0'
    )
    assert tree.nodes[0].chances == (F(1, 3),) * 3 and tree.nodes[0].moves == ("x", "x#2", "3")
    assert [node.payoffs for node in tree.nodes if not node.moves] == [
        (-2, 2),
        (-1, 1),
        (3, 2),
        (9, 1),
        (-1, 1),
    ]
    assert [place.nodes for place in tree.information_sets] == [(1, 4)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "expected NFG"),
        ('NFG 1 R "open', "never closed"),
        (NFG + "{ 2 2 }\n1 2 3", "line 2: expected one of the 8 payoffs but found the end"),
        (NFG + "{ 1 1 } 1,5 2,5", "expected the end of the file"),
        (NFG + "{ 1 1 } 1 nan", "finite number"),
        (NFG + "{ 1 1 1 } 1 1", "strategies of 2 players"),
        (NFG + "{ 0 1 }", "whole number from 1"),
        (NFG + "{ 99999999 99999999 }", "the limit is 5,000,000"),
        (NFG + '{ 1 1 } { { "" 1 2 } } 2', "from 0 to 1"),
        (NFG + '{ 1 1 } { { "" 1 2 3 } } 1', "after 2 payoffs"),
        ('NFG 1 R "" {' + ' "p"' * 31 + "}", "the limit is 30"),
        (EFG + 'p "" 1 1 "" { "a" "b" } 0 t "" 0', "ends before"),
        (EFG + 't "" 0 t "" 0', "after the last node"),
        (EFG + 'p "" 3 1 "" { "a" } 0 t "" 0', "from 1 to 2"),
        (EFG + 'p "" 1 1 0 t "" 0', "has not been described"),
        (EFG + 'p "" 1 1 "" { "a" } 1 "" { 1 1 } t "" 1 "" { 2 2 }', "outcome 1 differs"),
        (EFG + 'c "" 1 "" { "a" 0.5 "b" 0.6 } 0 t "" 0 t "" 0', "sum to 1"),
        (EFG + 'p "" 1 1 "" { "a" } 0 ' * 1002, "1,000 moves deep"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_files_are_refused_by_cause(read, text, words):
    with pytest.raises(arena.ArenaError, match=words):
        read(text)


def test_a_game_goes_only_in_its_own_format(tmp_path):
    with pytest.raises(arena.ArenaError, match="a tree in a .efg"):
        arena.write_game("kuhn-poker", tmp_path / "kuhn.nfg")
