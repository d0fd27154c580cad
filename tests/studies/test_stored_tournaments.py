import errno
import os
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.studies import assert_same, contents, counted, marks

import arena
from arena import Tournament, strategies
from arena.core.folders import StudyError
from arena.engine.lineup import Lineup
from arena.engine.tally import Tallies
from arena.tournaments import read_spec

NOISY = {"noise": 0.1, "turns": 7, "seed": 3, "workers": 1}
THREE = ["tft", "random", "pavlov"]
THIRDS = arena.Game([["1/3", 0], [5, 0.1]], [[3, 5], [0, 1]], actions=["Été", "=B1"], name="a: b")


@pytest.fixture
def played(monkeypatch):
    """The number of matches asked of the engine in this process."""
    counts, play = [], Lineup.play

    def counting(self, pairings, repetitions, *rest):
        counts.append(len(pairings) * len(repetitions))
        return play(self, pairings, repetitions, *rest)

    monkeypatch.setattr(Lineup, "play", counting)
    return counts


@pytest.mark.parametrize(
    "study",
    [
        {"players": THREE},
        {"players": THREE, "game": THIRDS, "self_play": False},
        {"players": THREE, "game": "commons"},
        {"players": THREE, "game": "public-goods", "groups": 2},
        {"players": THREE, "game": "bos", "graph": "path"},
        {"players": ["tft"], "against": THREE},
        {"seats": [THREE, ["tft"]], "game": "bos"},
        {"players": THREE, "exact": True},
        {"players": ["random"], "game": "cournot(levels=50)"},
    ],
    ids=lambda study: "-".join(study),
)
def test_a_loaded_result_and_its_spec_give_the_same_tables(tmp_path, study):
    fresh = Tournament(**study, **NOISY).play()
    assert_same(fresh, Tournament(**study, **NOISY, out=tmp_path).play())
    loaded = arena.load(tmp_path)
    assert_same(fresh, loaded)
    assert loaded.matrix_game == fresh.matrix_game
    assert np.array_equal(loaded.game.transition_rewards, fresh.game.transition_rewards)
    assert np.array_equal(read_spec(tmp_path / "study.toml").play().tallies.rows, fresh.tallies.rows, True)
    for table in ("ranking", "payoff_matrix", "pairings"):
        assert pd.read_parquet(tmp_path / f"{table}.parquet").equals(getattr(fresh, table))


def test_a_loaded_result_describes_its_entrants_without_their_code(tmp_path):
    impostor = strategies.cycle("CD").renamed("grim")
    Tournament(
        [counted(tmp_path), strategies.get("tft"), impostor], THIRDS, **NOISY, out=tmp_path / "run"
    ).play()
    (tmp_path / "counted.py").write_text("raise SystemExit")
    loaded = arena.load(tmp_path / "run")
    assert loaded.entrants.rule.tolist() == [
        "Copies the opponent, and counts its matches.",
        "Cooperates, then copies the opponent's last move.",
        "",
    ]
    assert loaded.spec["players"] == [str(tmp_path / "counted.py"), "tft", "<grim>"]
    assert loaded.automaton("Counted") is None
    assert loaded.automaton("tft").targets[:, :, 0, 0].tolist() == [[0, 1, 0, 1]] * 2
    assert loaded.matrix_game.exact[0, 0, 0] == Fraction(1, 3)


@settings(max_examples=6)
@given(
    st.lists(st.sampled_from([1, 5, 16, 1023, 1024, 1025, 2048, 3100]), min_size=2, max_size=3, unique=True)
)
def test_raising_the_repetitions_gives_the_bits_of_a_fresh_run(tmp_path_factory, counts):
    out, study = tmp_path_factory.mktemp("run"), {"players": THREE, "game": THIRDS, "discount": 0.9, **NOISY}
    for count in sorted(counts):
        extended = Tournament(**study, repetitions=count, out=out).play()
    assert_same(extended, Tournament(**study, repetitions=max(counts)).play())


def test_only_new_matches_are_played(tmp_path, played):
    for players, repetitions, new in [
        (THREE, 1500, 6 * 1500),
        (THREE[::-1], 1500, 0),
        (THREE, 1600, 6 * 100),
        ([*THREE, "grim"], 1601, 6 + 4 * 1601),
    ]:
        played.clear()
        result = Tournament(players, **NOISY, repetitions=repetitions, out=tmp_path).play()
        assert sum(played) == new
    assert_same(result, Tournament(players, **NOISY, repetitions=repetitions).play())


def test_a_users_object_plays_only_new_matches(tmp_path):
    study = {"players": [counted(tmp_path), "tft"], "self_play": False, **NOISY}
    for repetitions in (30, 50):
        result = Tournament(**study, repetitions=repetitions, out=tmp_path / "run").play()
        assert marks(tmp_path) == repetitions
    assert_same(result, Tournament(**study, repetitions=50).play())


def test_an_unseeded_run_resumes_with_the_seed_that_it_drew(tmp_path):
    assert_same(*(Tournament(THREE, noise=0.1, out=tmp_path).play() for _ in range(2)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"noise": 0.2}, "noise is 0.1, not 0.2"),
        ({"seed": 4}, "seed"),
        ({"game": "chicken"}, "game differs"),
        ({"players": THREE[:2]}, "also has pavlov"),
        ({"players": [*THREE[1:], strategies.cycle("CD").renamed("tft")]}, "tft has changed"),
        ({"repetitions": 99}, "already has 100 repetitions"),
        ({"self_play": False}, "self_play"),
        ({"graph": "cycle"}, "format"),
        ({"exact": True}, "method"),
    ],
)
def test_a_different_study_is_refused_and_nothing_is_touched(tmp_path, change, message):
    study = {"players": THREE, **NOISY, "out": tmp_path}
    Tournament(**study).play()
    before = contents(tmp_path)
    with pytest.raises(StudyError, match=message):
        Tournament(**study | change).play()
    assert contents(tmp_path) == before


@pytest.mark.parametrize("edited", ["mine.py", "helper.py"])
def test_a_changed_file_or_helper_is_refused(tmp_path, edited):
    (tmp_path / "helper.py").write_text("MOVE = 0\n")
    (tmp_path / "mine.py").write_text(
        "import helper\nclass Mine:\n def act(self, view): return helper.MOVE + 0\n"
    )
    study = {"players": [tmp_path / "mine.py", "tft"], **NOISY, "out": tmp_path / "run"}
    assert_same(Tournament(**study).play(), Tournament(**study).play())
    (tmp_path / edited).write_text((tmp_path / edited).read_text().replace("0", "1 * 1"))
    with pytest.raises(StudyError, match="Mine has changed.*mine.py"):
        Tournament(**study).play()


def test_a_damaged_piece_is_replayed_from_the_one_before(tmp_path, played):
    for repetitions in (60, 100):
        whole = Tournament(THREE, **NOISY, repetitions=repetitions, out=tmp_path).play()
    newest = max((tmp_path / "pieces").iterdir())
    newest.write_bytes(newest.read_bytes().replace(b"\x59\x40", b"\x5a\x40"))  # counts of 100 become 104
    (tmp_path / "tallies.parquet").write_bytes(b"")
    with pytest.raises(StudyError, match="tallies.parquet is missing or damaged"):
        arena.load(tmp_path)
    played.clear()
    Tournament(THREE, **NOISY, out=tmp_path).play()
    assert sum(played) == 6 * 40
    assert_same(whole, arena.load(tmp_path))


@pytest.mark.parametrize("writes", [0, 1, 2, 3, 7, 13])
def test_a_disk_that_fills_at_any_write_loses_nothing(tmp_path, monkeypatch, writes):
    room = iter(range(writes))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(StudyError, match="No space left"):
            Tournament(THREE, **NOISY, out=tmp_path).play()
    with pytest.raises(StudyError):
        arena.load(tmp_path)
    assert_same(Tournament(THREE, **NOISY, out=tmp_path).play(), Tournament(THREE, **NOISY).play())


def test_ctrl_c_in_the_middle_of_a_merge_saves_no_half_added_row(tmp_path, monkeypatch):
    study, absorb, calls = {"players": THREE, **NOISY, "repetitions": 5000}, Tallies.absorb, iter(range(2))

    def interrupted(self, later):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        absorb(self, later)

    with monkeypatch.context() as patch:
        patch.setattr(Tallies, "absorb", interrupted)
        with pytest.raises(KeyboardInterrupt):
            Tournament(**study, out=tmp_path).play()
    assert_same(Tournament(**study, out=tmp_path).play(), Tournament(**study).play())


def test_the_folder_does_not_grow_with_the_runs(tmp_path):
    for repetitions in range(1, 6):
        Tournament(THREE, **NOISY, repetitions=repetitions, out=tmp_path).play()
    assert len(list((tmp_path / "pieces").iterdir())) == 2


@settings(max_examples=5)
@given(
    st.lists(
        st.text(min_size=1, max_size=8) | st.sampled_from(["../x", "=1+1", "[red]"]),
        min_size=2,
        max_size=2,
        unique=True,
    )
)
def test_names_stay_text_and_never_become_paths(tmp_path_factory, names):
    root = tmp_path_factory.mktemp("names")
    players = [strategies.cycle("CD").renamed(name) for name in names]
    result = Tournament(players, **NOISY, out=root / "run").play()
    assert_same(result, arena.load(root / "run"))
    assert [file.name for file in root.iterdir()] == ["run"]
    assert len(list(root.rglob("*.parquet"))) == 10


def test_a_spreadsheet_takes_no_name_for_a_formula(tmp_path):
    players = [strategies.cycle("C").renamed(name) for name in ("=1+1", "@x", "été")]
    result = Tournament(players, "lecture-dilemma").play()
    result.to_csv(tmp_path / "ranking.csv")
    result.to_csv(tmp_path / "matrix.csv", "payoff_matrix")
    ranking, matrix = pd.read_csv(tmp_path / "ranking.csv"), pd.read_csv(tmp_path / "matrix.csv", index_col=0)
    assert ranking.name.tolist() == matrix.index.tolist() == list(matrix) == ["'=1+1", "'@x", "été"]
    assert ranking.score.tolist() == [-1, -1, -1]


def test_format_1_still_opens(tmp_path):
    shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "run")
    sweep = arena.load(tmp_path / "run")
    assert sweep.points == [{"turns": 10}]
    assert sweep.results[0].payoff_matrix.to_numpy().tolist() == [[3, 0.9], [1.4, 1]]
    assert sweep.results[0].matrix_game == arena.get_game("prisoners-dilemma")
    assert sweep.results[0].automaton("tft").state_count == 2
    assert sweep.table.name.tolist() == ["tft", "always-defect"]
