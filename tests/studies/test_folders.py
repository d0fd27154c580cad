import errno
import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core.folders import Folder, StudyError, claim, stored_seed
from arena.stored.loading import load

SPEC = {"seed": 7, "steps": 10, "players": ("a", "b")}


def test_pieces_and_tables_come_back(tmp_path):
    table = pd.DataFrame({"name": ["=1+1", "../é"], "score": [0.1, 2.0]})
    with claim(tmp_path, "demo", SPEC) as folder:
        folder.write_piece("state", {"counts": np.arange(3), "names": ["a", "é"]})
        with pytest.raises(StudyError, match="not finished"):
            folder.read_table("scores")
        folder.finish({"scores": table}, best=np.int64(1))
    folder = Folder.open(tmp_path)
    assert folder.read_piece("state")["names"].tolist() == ["a", "é"]
    assert folder.read_table("scores").equals(table)
    assert pd.read_parquet(tmp_path / "scores.parquet").equals(table)
    assert folder.result["best"] == 1
    assert (stored_seed(tmp_path, None), stored_seed(tmp_path, 3)) == (7, 3)


def test_another_study_is_refused(tmp_path):
    with claim(tmp_path, "demo", SPEC):
        pass
    with pytest.raises(StudyError, match="its seed is 7, not 8"), claim(tmp_path, "demo", SPEC | {"seed": 8}):
        pass
    with pytest.raises(StudyError, match="its kind is demo"), claim(tmp_path, "other", SPEC):
        pass
    with claim(tmp_path, "demo", SPEC | {"steps": 20}, may_differ=["steps"]) as folder:
        assert folder.spec["steps"] == 10


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(StudyError, match="thesis.tex"), claim(tmp_path, "demo", SPEC):
        pass
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_second_writer_is_refused_until_the_first_is_killed(tmp_path):
    script = f"""from arena.core.folders import claim
with claim({str(tmp_path)!r}, "demo", {SPEC}):
    input("held\\n")"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1) as first:
        first.stdout.readline()
        with pytest.raises(StudyError, match="another run"), claim(tmp_path, "demo", SPEC):
            pass
        first.kill()
    with claim(tmp_path, "demo", SPEC) as folder:
        assert folder.spec["seed"] == 7


@given(place=st.floats(0, 1, exclude_max=True), cut=st.booleans())
def test_any_damage_to_a_piece_is_noticed(tmp_path_factory, place, cut):
    path = tmp_path_factory.mktemp("study")
    with claim(path, "demo", SPEC) as folder:
        folder.write_piece("state", {"counts": np.arange(30)})
    file = path / "pieces" / "state.npz"
    data = bytearray(file.read_bytes())
    at = int(place * len(data))
    data[at] ^= 1
    file.write_bytes(data[:at] if cut else data)
    assert folder.read_piece("state") is None


def test_objects_are_never_stored(tmp_path):
    with claim(tmp_path, "demo", SPEC) as folder, pytest.raises(ValueError, match="allow_pickle"):
        folder.write_piece("state", {"code": np.array([print], dtype=object)})


def test_a_full_disk_keeps_the_old_piece(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with claim(tmp_path, "demo", SPEC) as folder:
        folder.write_piece("state", {"step": 1})
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(StudyError, match="No space left"):
            folder.write_piece("state", {"step": 2})
        assert folder.read_piece("state")["step"] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 99}, "newer arena"), ({"spec": {}}, "damaged"), ({}, "unknown kind 'os.system'")],
)
def test_load_refuses_what_it_cannot_vouch_for(tmp_path, change, message):
    with claim(tmp_path, "os.system", SPEC):
        file = tmp_path / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(StudyError, match=message):
        load(tmp_path)
