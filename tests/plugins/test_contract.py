import os
import threading

import pytest
from support.snippets import function_of

import arena
from arena.strategies import vet


def faults(player):
    return {clause.what: clause.fault for clause in vet(player, turns=20).clauses if not clause.ok}


def test_the_examples_keep_the_contract(cli, examples):
    found = cli("vet", examples / "strategies.py", "--turns", 20, "--json").json
    assert [(each["name"], each["ok"], each["interpreted"]) for each in found] == [
        ("two_strikes", True, None),
        ("q_learner", True, None),
        ("moody", True, None),
        ("accountant", True, "it is an object"),
    ]


@pytest.mark.parametrize("game", ["commons", "cournot", "public-goods"])
def test_any_game_can_be_tried(game):
    assert vet("tft", game, turns=10)


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("return view.theirs[-1]", "IndexError"),
        ("return 2 if view.their_defections > 15 else 0", "returned 2"),
        ("assert view.horizon > 0", "AssertionError"),
        ("assert view.seat == 0", "AssertionError"),
    ],
)
def test_rare_failures_are_found(body, fault):
    (found,) = faults(arena.strategy(function_of(body), compile=False)).values()
    assert fault in found


def test_chance_from_outside_is_found():
    (what,) = faults(lambda view: os.urandom(1)[0] % 2)
    assert "from the seed" in what


def test_what_cannot_reach_a_worker_is_found():
    lock = threading.Lock()
    (found,) = faults(lambda view: int(lock.locked())).values()
    assert "cannot be pickled" in found


def test_a_broken_contract_is_false_and_exits_with_1(tmp_path, cli):
    (tmp_path / "mine.py").write_text("class Mute:\n    def act(self, view):\n        pass\n")
    assert not vet(tmp_path / "mine.py")
    run = cli("vet", tmp_path / "mine.py")
    assert run.code == 1
    assert "FAILED" in run.out
    assert "returned None" in run.out
