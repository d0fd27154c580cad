import os
import signal

import numpy as np
import pytest

import arena
from arena.core import jobs
from arena.engine import files
from arena.learners.search.breeding import breed
from arena.learners.search.trials import Trial


class Counting:
    """Three strides for each run. Ctrl-C comes in the middle of stride number `fatal`."""

    steps = 3

    def __init__(self, fatal=None):
        self.fatal, self.strides = fatal, 0

    def begin(self, repetition):
        return {"step": np.array(0), "total": np.array(repetition)}

    def advance(self, repetition, state):
        self.strides += 1
        state["total"] += 10
        if self.strides == self.fatal:
            raise KeyboardInterrupt
        state["step"] += 1


def test_ctrl_c_keeps_finished_runs_and_no_half_stride(tmp_path):
    with pytest.raises(KeyboardInterrupt), jobs.keeping(tmp_path, "demo", {}) as folder:
        jobs.run_all(Counting(fatal=8), 3, 1, folder, None)
    with jobs.keeping(tmp_path, "demo", {}) as folder:
        states = jobs.run_all(job := Counting(), 3, 1, folder, None)
    assert [state["total"] for state in states] == [30, 31, 32]
    assert job.strides <= 3


def test_ctrl_c_keeps_every_bred_generation(cli, tmp_path, monkeypatch):
    scores, calls = Trial.scores, []

    def interrupted(*arguments):
        calls.append(1)
        if len(calls) == 5:
            os.kill(os.getpid(), signal.SIGINT)
        return scores(*arguments)

    monkeypatch.setattr(Trial, "scores", interrupted)
    words = [
        "train",
        "--against",
        "tft",
        "--generations",
        8,
        "--population",
        6,
        "--seed",
        1,
        "--out",
        tmp_path,
    ]
    assert "The same command resumes" in cli(*words).err
    assert cli(*words).code == 0
    broken = len(calls)
    unbroken = breed(["tft"], generations=8, population=6, seed=1)
    assert broken == len(calls) - broken + 1
    assert np.array_equal(arena.load(tmp_path).history, unbroken.history)


def test_a_file_that_is_slow_to_load_is_named(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(files, "PATIENCE_SECONDS", 0.5)
    (file := tmp_path / "slow.py").write_text(
        "import logging, time\n"
        "heard = logging.getLogger().handlers[-1].records\n"
        "any(heard or time.sleep(0.01) for _ in range(1000))\n"
    )
    files.run_file(file)
    assert "slow.py is still loading after 0.5 s, at line 3" in caplog.text


@pytest.mark.parametrize("names", [("tft", "random"), ("random", "tft")])
def test_a_match_replays_a_tournament_by_seats(names):
    settings = {"noise": 0.2, "turns": 500, "seed": 3}
    result = arena.Tournament(seats=[[name] for name in names], repetitions=1, **settings).play()
    scores = dict(zip(result.ranking.name, result.ranking.score, strict=True))
    assert arena.Match(*names, seated=True, **settings).play().scores == pytest.approx(
        [scores[name] for name in names]
    )
