"""A real scheduler and workers on loopback, started in a folder that holds no strategy file."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from support.studies import assert_same, counted, marks, wait_until

import arena
from arena import Tournament
from arena.core.errors import ArenaError, StrategyError

NOISY = {"noise": 0.05, "seed": 4}


class Cluster:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "--port", "0", "--scheduler-file", file, "--dashboard-address", "127.0.0.1:0"
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, *options):
        self.workers.append(
            self._start(
                "worker", self.address, "--nthreads", "1", "--dashboard-address", "127.0.0.1:0", *options
            )
        )

    def _start(self, *words):
        command = [sys.executable, "-m", "dask", *map(str, words), "--host", "127.0.0.1", "--no-dashboard"]
        return subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL, start_new_session=True)

    def close(self):
        for process in [*self.workers, self.scheduler]:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    started.add_worker()
    yield started
    started.close()


@pytest.fixture
def client(cluster):
    from distributed import Client

    with Client(cluster.address, set_as_default=False) as connected:
        yield connected


@pytest.mark.slow
def test_the_command_gives_the_local_result_and_sends_files_along(cluster, cli, tmp_path):
    (tmp_path / "neighbour.py").write_text("def patience():\n    return 2\n")
    (tmp_path / "mine.py").write_text(
        "import arena, neighbour\n@arena.strategy\ndef mine(view):\n    return view.turn > neighbour.patience()\n"
    )
    words = ["tournament", "tft", "random", tmp_path / "mine.py", counted(tmp_path), "--json", "--seed", 1]
    words += ["--noise", 0.1, "--turns", 5, "--repetitions", 1100]
    remote = cli(*words, "--scheduler", cluster.address, "--out", tmp_path / "run").json
    assert remote | {"timing": 0} == cli(*words).json | {"timing": 0}
    assert arena.load(tmp_path / "run").repetitions == 1100


@pytest.mark.slow
def test_a_module_that_only_the_client_can_import(client, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("class Mine:\n def act(self, view): return view.turn % 2\n")
    monkeypatch.syspath_prepend(tmp_path)
    study = {"players": [__import__("only_here").Mine, "tft"], "repetitions": 5, **NOISY}
    assert_same(Tournament(**study, scheduler=client).play(), Tournament(**study).play())
    assert client.status == "running"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("misdeed", "told"), [(lambda: os._exit(1), "killed its process"), (lambda: time.sleep(999), "hung")]
)
def test_a_culprit_is_named_and_the_worker_lives(client, misdeed, told):
    workers = set(client.nthreads())
    culprit = arena.strategy(lambda view: misdeed() if view.turn == 4 else 0, name="culprit", compile=False)
    with pytest.raises(StrategyError, match=f"culprit {told}.* at turn 4 against tft .seed 4"):
        Tournament([culprit, "tft"], **NOISY, self_play=False, timeout=1, scheduler=client).play()
    assert workers <= set(client.nthreads())


@pytest.mark.slow
def test_a_lost_worker_changes_no_bit(cluster, client, tmp_path):
    cluster.add_worker("--no-nanny")
    client.wait_for_workers(2)
    victim = cluster.workers[-1]
    study = {
        "players": [counted(tmp_path, pause=0.002), "tft", "random"],
        "turns": 50,
        "repetitions": 700,
        **NOISY,
    }

    def kill_once(share):
        if share > 0.1 and victim.poll() is None:
            victim.kill()

    remote = Tournament(**study, scheduler=client).play(kill_once)
    assert victim.wait(10) == -signal.SIGKILL
    assert marks(tmp_path) >= 4 * 700
    assert_same(remote, Tournament(**study).play())


@pytest.mark.slow
def test_ctrl_c_frees_the_workers_even_from_an_entrant_that_hangs(client, tmp_path):
    study = {"players": [counted(tmp_path, pause=999), "tft"], "timeout": 999, "scheduler": client}

    def interrupt():
        wait_until(lambda: marks(tmp_path))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        Tournament(**study).play()
    assert client.submit(abs, -1).result(timeout=20) == 1


@pytest.mark.slow
def test_a_lost_scheduler_is_named_and_the_run_resumes_at_home(cluster, tmp_path):
    study = {
        "players": [counted(tmp_path, pause=0), "tft"],
        "repetitions": 1000,
        "self_play": False,
        "turns": 2000,
        "out": tmp_path / "run",
        **NOISY,
    }
    with pytest.raises(ArenaError, match="scheduler was lost"):
        Tournament(**study, scheduler=cluster.address).play(lambda _: cluster.scheduler.kill())
    assert list((tmp_path / "run" / "pieces").iterdir())
    assert_same(Tournament(**study).play(), Tournament(**study | {"out": None}).play())


def test_something_else_is_no_scheduler():
    with pytest.raises(ArenaError, match="give an address"):
        Tournament(scheduler=8786).play()
