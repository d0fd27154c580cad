import pandas as pd
import pytest
from matplotlib import pyplot
from support.studies import assert_same, contents, counted, marks

import arena
from arena import Tournament
from arena.core.errors import InputError
from arena.core.folders import StudyError
from arena.tournaments import Sweep, read_spec

PAIR = ["tft", "always-defect"]
QUICK = {"seed": 1, "repetitions": 5, "turns": 10}


def test_each_point_is_the_tournament_that_it_names():
    result = Sweep(PAIR, "pd(4)", over={"noise": [0, "1/10"], "temptation": [5, 6.5]}, **QUICK).play()
    assert result.points[3] == {"noise": 0.1, "temptation": 6.5}
    assert_same(
        result.results[3], Tournament(PAIR, "pd(reward=4, temptation=6.5)", noise=0.1, **QUICK).play()
    )
    assert list(result.table)[:4] == ["noise", "temptation", "rank", "name"]
    defector = result.table.query("noise == 0 and name == 'always-defect'")
    assert defector.score.tolist() == pytest.approx([(1 + 1.4) / 2, (1 + 1.55) / 2])


def test_games_of_one_name_stay_apart(tmp_path):
    games = [arena.Game.symmetric([[3, 0], [temptation, 1]]) for temptation in (4, 5)]
    result = Sweep(PAIR, over={"game": games}, **QUICK, out=tmp_path).play()
    assert result.table.game.unique().tolist() == ["game", "game#2"]
    assert read_spec(tmp_path / "study.toml").play().table.equals(result.table)


def test_a_stored_sweep_extends_and_loads(tmp_path):
    study = {"players": [counted(tmp_path), "tft"], "self_play": False, "turns": 5, "out": tmp_path / "run"}
    Sweep(**study, over={"noise": [0.1]}, repetitions=3).play()
    result = Sweep(**study, over={"noise": [0, 0.1]}, repetitions=4).play()
    assert marks(tmp_path) == 2 * 4
    assert arena.load(tmp_path / "run").table.equals(result.table)
    assert pd.read_parquet(tmp_path / "run" / "sweep.parquet").equals(result.table)
    assert read_spec(tmp_path / "run" / "study.toml").play().table.equals(result.table)
    before = contents(tmp_path / "run")
    for other in (
        {"over": {"noise": [0.1]}},
        {"over": {"noise": [0.2, 0, 0.1]}, "turns": 6},
        {"over": {"discount": [1]}},
    ):
        with pytest.raises(StudyError, match="different study"):
            Sweep(**study | other, repetitions=4).play()
    assert contents(tmp_path / "run") == before


def test_the_command(cli, tmp_path):
    words = ["tournament", *PAIR, "--sweep", "game=pd(4, 0),chicken", "--sweep", "turns=1,2", "--exact"]
    printed = cli(*words, "--json", "--csv", tmp_path / "table.csv").json
    assert printed["axes"] == ["game", "turns"]
    assert printed["points"][0]["payoff_matrix"]["tft"] == {"tft": 4, "always-defect": 0}
    assert len(pd.read_csv(tmp_path / "table.csv")) == len(printed["table"]) == 8
    assert "several games" in cli(*words).out


def test_figures():
    players = ["always-defect", arena.strategies.get("tft").renamed("_$x")]
    result = Sweep(players, over={"turns": [1, 100], "noise": [0, 0.01]}, exact=True).play()
    lines = arena.plot(result, at={"noise": 0})
    assert [text.get_text() for text in lines.get_legend().get_texts()] == ["always-defect", "_$x"]
    assert lines.lines[0].get_ydata().tolist() == pytest.approx([3, 1.02])
    assert len(arena.plot(result).patches) == 4
    pyplot.close("all")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"over": {"noize": [0]}}, "did you mean noise"),
        ({"over": {"noise": [0, 5]}}, "noise is 5"),
        ({"over": {"noise": [0.5, "1/2"]}}, "only once"),
        ({"over": {"noise": 0.5}}, "list"),
        ({"over": {}}, "0 points"),
        ({"over": {"turns": range(1, 10**12)}}, "10,000"),
        ({"over": {"turns": [1]}, "turns": 2}, "both fixed and swept"),
        ({"over": {"reward": [1]}, "game": "3,3 0,5; 5,0 1,1"}, "named game"),
    ],
)
def test_bad_sweeps_are_refused_before_any_play(settings, message):
    with pytest.raises(InputError, match=message):
        Sweep(PAIR, **settings)


def test_a_file_is_loaded_once_for_all_points(tmp_path):
    (file := tmp_path / "fitted.py").write_text(
        "import random, arena\nfitted = arena.strategies.memory_one(*[random.random()] * 4, name='fitted')\n"
    )
    sweep = Sweep([file, "tft"], over={"turns": [2, 3, 4]}, exact=True)
    assert len({each.automaton("fitted").play.tobytes() for each in sweep.play().results}) == 1
    again = Tournament([file, "tft"], exact=True).play()
    assert (
        again.automaton("fitted").play.tobytes() != sweep.play().results[0].automaton("fitted").play.tobytes()
    )


def test_a_result_can_be_saved_afterwards(tmp_path):
    study = {"players": ["tft", "random"], "over": {"noise": [0, 0.1]}, **QUICK}
    result = Sweep(**study).play()
    result.save(tmp_path)
    for kept, played in zip(arena.load(tmp_path).results, result.results, strict=True):
        assert_same(kept, played)
    more = study | {"repetitions": 9}
    assert Sweep(**more, out=tmp_path).play().table.equals(Sweep(**more).play().table)
    with pytest.raises(StudyError, match="already has 9 repetitions"):
        result.save(tmp_path)
