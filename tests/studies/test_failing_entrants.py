import multiprocessing
import os
import random
import signal
import threading
import time

import pytest
from support.studies import assert_same, counted, marks, start_arena, wait_until

import arena
from arena import Tournament, strategies
from arena.core.errors import StrategyError
from arena.core.folders import StudyError
from arena.tournaments.running import guard

SHORT = {"turns": 10, "repetitions": 3, "seed": 9, "self_play": False}
WHERE = r"at turn 4 against tft \(seed 9, repetition 0\)"


def culprit(misdeed, name="culprit"):
    return arena.strategy(lambda view: misdeed() if view.turn == 4 else 0, name=name, compile=False)


def spin():
    while True:
        pass


@pytest.mark.parametrize("name", ["first", "very-last"])
@pytest.mark.parametrize(
    ("misdeed", "told"),
    [
        (lambda: 1 / 0, r"raised ZeroDivisionError.*"),
        (lambda: exit(3), r"raised SystemExit.*"),
        (lambda: "C", "returned 'C'"),
        (spin, "hung for 0.3 s"),
        (lambda: time.sleep(1000), "hung for 0.3 s"),
        (lambda: os._exit(0), r"killed its process \(exit code 0\)"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), r"killed its process \(Killed.*\)"),
    ],
    ids=["raises", "exits", "illegal", "spins", "sleeps", "quits", "killed"],
)
def test_the_culprit_is_named_in_either_seat(misdeed, told, name):
    timeout = {"timeout": 0.3} if "hung" in told else {}
    with pytest.raises(StrategyError, match=f"^{name} {told} {WHERE}"):
        Tournament([culprit(misdeed, name), "tft"], **SHORT, **timeout).play()
    assert not multiprocessing.active_children()


def test_a_compiled_function_that_hangs_is_named():
    @arena.strategy
    def stuck(view):
        while view.turn == 4:
            view.memory[0] = 1 - view.memory[0]
        return 0

    assert not Tournament([stuck, "tft"], turns=3).play().interpreted
    with pytest.raises(StrategyError, match=f"^stuck hung for 0.3 s {WHERE}"):
        Tournament([stuck, "tft"], **SHORT, timeout=0.3).play()


def test_slow_moves_are_no_hang():
    slow = arena.strategy(lambda view: time.sleep(0.08) or 0, compile=False)
    assert Tournament([slow, "tft"], **SHORT | {"repetitions": 1}, timeout=0.4).play().ranking.score[0] == 3


def test_the_cause_and_what_is_printed_come_back(capsys):
    with pytest.raises(StrategyError) as caught:
        Tournament([culprit(lambda: print("hello") or {}["key"]), "tft"], **SHORT).play()
    assert isinstance(caught.value.__cause__, KeyError)
    assert capsys.readouterr().out == "hello\n"


def test_without_a_timeout_code_runs_in_this_process():
    seen = []
    Tournament([culprit(lambda: seen.append(os.getpid()) or 0), "tft"], **SHORT, timeout=None).play()
    assert seen == [os.getpid()] * 3


def test_arenas_own_players_start_no_process(monkeypatch):
    monkeypatch.setattr(guard, "Guard", None)
    assert len(Tournament(noise=0.1, repetitions=2000, workers=2).play().ranking) == 10


def test_guards_and_workers_change_no_bit(examples):
    study = {
        "players": [f"{examples / 'strategies.py'}:accountant", "tft", "random"],
        "noise": 0.1,
        "seed": 1,
    }
    study |= {"turns": 5, "repetitions": 1100}
    assert_same(Tournament(**study, workers=1, timeout=None).play(), Tournament(**study, workers=3).play())


@pytest.mark.parametrize("cure", ["mend", "withdraw"])
def test_finished_work_outlives_a_failure(tmp_path, cure):
    study = SHORT | {
        "turns": 20_000,
        "repetitions": 1,
        "workers": 1,
        "against": ["tft"],
        "out": tmp_path / "run",
    }
    good = counted(tmp_path)
    with pytest.raises(StrategyError, match="^culprit killed"):
        Tournament([good, culprit(lambda: os._exit(1))], **study).play()
    assert marks(tmp_path) == 1
    with pytest.raises(StudyError, match="also has Counted"):
        Tournament(["grim"], **study).play()
    others = [culprit(lambda: 1)] * (cure == "mend")
    result = Tournament([good, *others], **study).play()
    assert marks(tmp_path) == 1
    assert len(result.ranking) == 2 + len(others)


@pytest.mark.slow
def test_where_there_is_no_fork(monkeypatch):
    monkeypatch.setattr(guard, "CAN_FORK", False)
    with pytest.raises(StrategyError, match=f"^culprit killed its process .* {WHERE}"):
        Tournament([culprit(lambda: os._exit(1)), "tft"], **SHORT).play()
    lock = threading.Lock()
    assert Tournament([culprit(lambda: lock.locked()), "tft"], **SHORT).play().ranking.score[0] == 3


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:  # noqa: PTH123
            return stat.read().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_hanging_entrant_neither_delays_ctrl_c_nor_outlives_a_kill(tmp_path, how):
    pid = tmp_path / "pid"
    (tmp_path / "stuck.py").write_text(
        "import os, re, pathlib\nclass Stuck:\n def act(self, view):\n"
        f"  pathlib.Path({str(pid)!r}).write_text(str(os.getpid())); re.match('(a*)*b', 'a' * 99)"
    )
    with start_arena(tmp_path / "stuck.py", "tft", "--workers", 1, "--out", tmp_path / "run") as run:
        wait_until(lambda: pid.exists() and pid.read_text())
        with pytest.raises(StudyError, match="another run is writing"):
            Tournament(out=tmp_path / "run").play()
        run.send_signal(how)
        error = run.communicate(timeout=10)[1]
    wait_until(lambda: not is_running(pid.read_text()), 10)
    assert "Traceback" not in error
    assert ("The same command resumes" in error) == (how == signal.SIGINT)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["machines", "object"])
def test_a_run_killed_at_random_moments_ends_like_an_unbroken_one(tmp_path, kind):
    players, repetitions = ["tft", "random", "pavlov", "gtft"], 400_000
    if kind == "object":
        players, repetitions = [counted(tmp_path, pause=0.0005), "tft"], 1100
    turns = 200 if kind == "machines" else 20
    out, moments, kills = tmp_path / "run", random.Random(1), 0
    words = [*players, "--noise", 0.05, "--turns", turns, "--repetitions", repetitions, "--out", out]
    for how in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        before = set(out.glob("pieces/*.npz"))
        with start_arena(*words) as run:
            wait_until(lambda: set(out.glob("pieces/*.npz")) - before or run.poll() is not None)  # noqa: B023
            time.sleep(moments.uniform(0, 0.3))
            run.send_signal(how)
            run.communicate(timeout=10)
            kills += run.returncode != 0
    with start_arena(*words) as run:
        assert "Saved" in run.communicate()[1]
    resumed = arena.load(out)
    assert kills
    assert_same(
        resumed,
        Tournament(players, noise=0.05, turns=turns, repetitions=repetitions, seed=resumed.seed).play(),
    )


@pytest.mark.parametrize(
    "wrap",
    [strategies.forgiving, lambda player: strategies.team([player, "tft"])],
    ids=["combinator", "team"],
)
def test_code_inside_one_of_arenas_players_is_guarded_too(wrap):
    with pytest.raises(StrategyError, match=f"killed its process .* {WHERE}"):
        Tournament([wrap(culprit(lambda: os._exit(1))), "tft"], **SHORT).play()


def test_a_file_that_hangs_while_loading_is_stopped(tmp_path):
    (file := tmp_path / "stuck.py").write_text(
        "import time\nwhile True:\n    try: time.sleep(1)\n    except Exception: pass\n"
    )
    handler = signal.getsignal(signal.SIGALRM)
    with pytest.raises(StrategyError, match=r"stuck.py hung for 0.5 s while loading, at line 3"):
        Tournament([file, "tft"], timeout=0.05)
    assert signal.getsignal(signal.SIGALRM) == handler
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_the_contract_command_names_a_hang(cli, tmp_path):
    (file := tmp_path / "stuck.py").write_text(
        "class Stuck:\n    def act(self, view):\n        while view.turn == 4: pass\n        return 0\n"
    )
    run = cli("vet", file, "--timeout", 0.3)
    assert run.code == 1
    assert "Stuck hung for 0.3 s at turn 4" in run.out
