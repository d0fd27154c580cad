import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

import arena
from arena import solvers


def test_json_has_exact_numbers(cli):
    found = cli("solve", "-5,5 5,-5; 10,-10 -5,5", "--json").json
    assert found["value"] == "1" and found["complete"]
    assert [(e["strategies"], e["payoffs"]) for e in found["equilibria"]] == [
        ([["3/5", "2/5"], ["2/5", "3/5"]], ["1", "-1"])
    ]
    assert "value" not in cli("solve", "chicken", "--json").json


def test_plain_words(cli, examples):
    words = cli("solve", examples / "pd.csv").out
    assert "exactly 1 Nash equilibrium" in words and "Cooperate is beaten by Defect" in words


def test_a_tree_is_solved_as_a_tree_and_as_a_matrix(cli, examples):
    found = cli("solve", examples / "entry.efg", "--json").json
    assert found["tree_solution"]["payoffs"] == ["1", "1"] and len(found["equilibria"]) == 3
    assert cli("solve", "kuhn-poker", "--json").json["value"] == "-1/18"


def test_a_large_game_gets_one_answer_and_advice(cli, tmp_path):
    arena.write_game(
        arena.Game(*np.random.default_rng(1).integers(0, 1000, (2, 100, 100))), tmp_path / "big.nfg"
    )
    words = cli("solve", tmp_path / "big.nfg").out
    assert "not a complete list" in words and "--seconds" in words and "1. Row plays" in words


def test_long_lists_are_cut_unless_asked_for(cli):
    game = "; ".join(" ".join("1,1" if row == column else "0,0" for column in range(5)) for row in range(5))
    assert "11 more. Add --all" in cli("solve", game).out and "  31. " in cli("solve", game, "--all").out


@pytest.mark.parametrize("command", ["solve", "hull"])
def test_a_file_for_each_player(cli, tmp_path, command):
    row, column = tmp_path / "row, first.csv", tmp_path / "column.txt"
    row.write_text("3,0\n5,1\n")
    column.write_text("2,7\n0,1\n")
    found, inline = (cli(command, *game, "--json").json for game in ([row, column], ["3,2 0,7; 5,0 1,1"]))
    assert found | {"game": ""} == inline | {"game": ""}
    assert "needs no kind" in cli(command, row, column, "--kind", "zero-sum").err
    assert "in quotes" in cli(command, "1,2", "3,4").err
    assert "missing.csv" in cli(command, row, tmp_path / "missing.csv").err


def test_an_interrupt_after_the_search_keeps_the_equilibria(cli, monkeypatch):
    def interrupt(*game, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(solvers, "minimax", interrupt)
    assert len(cli("solve", "chicken", "--json").json["equilibria"]) == 3


def test_saving_never_overwrites(cli, tmp_path):
    file = tmp_path / "poker.nfg"
    assert cli("solve", "mini-poker", "--save", file).code == 0
    assert cli("solve", "chicken", "--save", file).code == 2
    assert arena.read_game(file) == solvers.strategic_form("mini-poker")


@pytest.mark.parametrize(
    "words", [["1,2 3; 4,5"], ["chiken"], ["chicken", "--seconds", "0"], ["missing.efg"]]
)
def test_bad_input_exits_with_a_message(cli, words):
    run = cli("solve", *words)
    assert (run.code, run.out) == (2, "") and run.err.startswith("Error: ")


def test_a_small_game_loads_nothing_heavy(examples):
    command = [sys.executable, "-X", "importtime", "-m", "arena", "solve", examples / "pd.csv"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imports and not any(
        name in imports for name in ("numba", "scipy", "pandas", "matplotlib")
    )


def test_the_best_response_curves_cross_at_the_equilibria():
    ax = arena.plot(solvers.nash("bos"), Figure().add_subplot())
    row, column = (line.get_xydata() for line in ax.lines)
    assert np.allclose(row, [[0, 0], [0, 2 / 3], [1, 2 / 3], [1, 1]])
    assert np.allclose(column, [[0, 0], [1 / 3, 0], [1 / 3, 1], [1, 1]])
    assert np.allclose(ax.collections[0].get_offsets(), [[1, 1], [0, 0], [1 / 3, 2 / 3]])


@pytest.mark.parametrize(
    ("solver", "game"),
    [
        *(("nash", game) for game in ("0,0 0,0; 0,0 0,0", "rps", "public-goods")),
        *((name, "chicken") for name in ("minimax", "correlated", "correlated_polygon", "quantal_response")),
        *((name, "chicken") for name in ("level_k", "fictitious_play")),
        ("sequence_form", "mini-poker"),
    ],
)
def test_results_print_and_have_figures(solver, game):
    result = getattr(solvers, solver)(game)
    assert "object at" not in str(result) and arena.plot(result, Figure().add_subplot()).get_title()


def test_numbered_actions_do_not_pass_for_payoffs(cli):
    words = cli("solve", "3,3 0,5; 5,0 1,1").out
    assert "for Row, action 0 is beaten by action 1" in words
    assert "Row plays action 1; Column plays action 1. Payoffs 1, 1." in words
    assert "plays the actions (1, 1)" in words and "outcomes: actions (0, 0)" in words
