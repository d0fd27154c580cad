import subprocess
import sys

import pytest


def test_tournament_json(cli, examples):
    words = ["tournament", "tft", f"{examples / 'strategies.py'}:two_strikes", "--game", examples / "pd.csv"]
    first, second = (cli(*words, "--noise", 0.05, "--seed", 1, "--json").json for _ in range(2))
    assert all(row["low"] < row["score"] < row["high"] for row in first["ranking"])
    assert list(first["payoff_matrix"]) == ["tft", "two_strikes"]
    assert first.pop("timing") != second.pop("timing")
    assert first == second


def test_the_default_tournament_reports_its_seed_and_saves_figures(cli, tmp_path):
    run = cli("tournament", "--plot", tmp_path / "ranking.svg", "--plot-matrix", tmp_path / "matrix.pdf")
    assert "seed" in run.out
    assert "tit-for-two-tats" in run.out
    assert {file.name for file in tmp_path.iterdir()} == {"ranking.svg", "matrix.pdf"}


def test_match_shows_the_moves(cli):
    assert "CCDCD" in cli("match", "tft", "alternator", "--turns", 5).out
    lecture = "-1,-1 -9,0; 0,-9 -6,-6"
    assert cli("match", "tft", "alld", "--game", lecture, "--turns", 2, "--json").json["payoffs"] == [
        [-9, 0],
        [-6, -6],
    ]


@pytest.mark.parametrize("written", ["1/20", "5%", ".05"])
def test_a_chance_can_be_written_in_any_usual_way(cli, written):
    words = ["match", "tft", "tft", "--seed", 1, "--json", "--noise"]
    assert cli(*words, written).json == cli(*words, 0.05).json != cli(*words, 0).json


@pytest.mark.parametrize("written", ["1500", "1,500", "1_500", "1.5e3"])
def test_a_count_can_be_written_in_any_usual_way(cli, written):
    assert "1,500 turns" in cli("tournament", "tft", "--turns", written).out


@pytest.mark.parametrize("written", ["1.000", "1,5", "1.25e1", "1e999999999", "many"])
def test_a_count_that_is_unclear_or_not_whole_is_refused(cli, written):
    run = cli("tournament", "tft", "--turns", written)
    assert run.code == 2
    assert "not a whole number" in run.err


def test_training_takes_the_roles_that_its_opponent_needs(cli):
    words = ["train", "--game", "rock-paper-scissors", "--against", "tft", "--generations", 1]
    assert "--cooperation" in cli(*words).err
    assert cli(*words, "--cooperation", "rock", "--punishment", "paper").code == 0


def test_files_are_saved_though_nobody_reads_the_output(tmp_path):
    words = [sys.executable, "-m", "arena", "solve", "chicken", "--plot", tmp_path / "chicken.svg"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as command:
        command.stdout.close()
    assert command.returncode == 0
    assert (tmp_path / "chicken.svg").exists()


def test_list(cli):
    found = cli("list", "--json").json
    assert "stag-hunt" in [game["name"] for game in found["games"]]
    assert "tft" in [strategy["name"] for strategy in found["strategies"]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tournament", "--noise", "5"], "noise is 5"),
        (["tournament", "--noise", "some"], "1/20 or 5%"),
        (["tournament", "--turns", "0"], "turns is 0"),
        (["tournament", "tft", "grm"], "did you mean grim"),
        (["tournament", "missing.py"], "missing.py"),
        (["tournament", "--game", "3,3 0,5; 5,0"], "ragged"),
        (["tournament", "--game", "3,3 0,nan; 5,0 1,1"], "nan"),
        (["tournament", "--plot", "figure.bmp"], ".png"),
        (["match", "tft"], "2 players"),
        (["train", "genetik"], "did you mean genetic"),
    ],
)
def test_bad_input_exits_with_2(cli, words, message):
    run = cli(*words)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_help_imports_no_heavy_library():
    log = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "arena", "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in log.stderr.splitlines()}
    assert "tournament" in log.stdout
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "numba", "scipy", "matplotlib"}


def test_help_gives_each_commands_whole_summary(cli):
    assert "and is it subgame perfect?" in " ".join(cli("--help").out.split())
