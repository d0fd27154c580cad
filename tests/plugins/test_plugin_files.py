"""Strategies from files and packages, and the caches behind them."""

import os
import pickle
import subprocess
import sys
from collections import deque
from types import SimpleNamespace

import cloudpickle
import pytest
from support.snippets import function_of

import arena
from arena import strategies
from arena.engine import native
from arena.engine.registry import get_all
from arena.jit.fingerprint import fingerprint

FILE = """
from __future__ import annotations
import abc
from dataclasses import dataclass
import arena
import neighbour

@arena.strategy
def late(view, extra=0):
    return int(view.turn >= neighbour.patience() + extra)

class Abstract(abc.ABC):
    @abc.abstractmethod
    def act(self, view): ...

class Template:
    def act(self, view):
        return self.choose(view.turn)

@dataclass
class Settings:
    size: int = 1

@dataclass
class Waiter(Template):
    name = "waiter"
    wait: int = 1

    def choose(self, turn):
        return int(turn >= self.wait + neighbour.EXTRA)

class Slower(Waiter):
    def choose(self, turn):
        return int(turn > self.wait)

class Fixed:
    def __init__(self, move):
        self.move = move

    def act(self, view):
        return self.move

hawk = Fixed(1)
"""
NEIGHBOUR = "EXTRA = {}\ndef patience():\n    return {} + EXTRA\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "neighbour.py").write_text(NEIGHBOUR.format(0, 2))
    (tmp_path / "mine.py").write_text(FILE)
    return tmp_path / "mine.py"


def first_defection(player):
    return arena.Match(player, "tft", turns=9).play().actions[:, 0].argmax()


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env={**os.environ, **environment}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def test_a_file_enters_what_can_play_and_it_survives_pickling(file):
    entered = pickle.loads(cloudpickle.dumps(get_all([file])))
    assert {each.name: first_defection(each) for each in entered} == {
        "late": 2,
        "waiter": 1,
        "Slower": 2,
        "hawk": 0,
    }


@pytest.mark.parametrize(
    ("name", "turn"), [("late(extra=3)", 5), ("waiter(wait=4)", 4), ("Waiter(6)", 6), ("Fixed(1)", 0)]
)
def test_one_strategy_of_a_file_takes_parameters(file, name, turn):
    assert first_defection(f"{file}:{name}") == turn


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("", "holds several strategies"),
        (":lat", "has no strategy 'lat'; it has late, "),
        (":Fixed", "missing a required argument: 'move'"),
        (":hawk(1)", "takes no parameters"),
        (":Settings", "is not a strategy"),
    ],
)
def test_bad_choices_from_a_file(file, name, message):
    with pytest.raises(arena.ArenaError, match=message):
        strategies.get(f"{file}{name}")


def test_a_file_that_fails_names_the_line(tmp_path, cli):
    (tmp_path / "bad.py").write_text("import arena\n1 / 0\n")
    run = cli("tournament", tmp_path / "bad.py", "tft")
    assert run.code == 2
    assert "line 2, failed to load: ZeroDivisionError" in run.err


TYPED = """
from typing import TYPE_CHECKING
import dataclasses
import wsgiref
import arena
if TYPE_CHECKING:
    import wsgiref.validate
    from arena.engine import View

@arena.strategy
def typed(view: View, wait: int = 2) -> int:
    def is_late(turn: int) -> bool:
        return turn >= wait
    return int(is_late(view.turn))

class Harsh:
    def __init__(self, last: wsgiref.validate.InputWrapper | None = None):
        self.last = last

    def act(self, view: View) -> int:
        "Defects."
        return 1

@dataclasses.dataclass
class Waiting(Harsh):
    last: View | None = None

    def act(self, view: View) -> int:
        return int(view.turn >= 3)
"""


def test_a_file_may_use_types_that_only_a_checker_imports(tmp_path, cli):
    (tmp_path / "typed.py").write_text(TYPED)
    entered = get_all([tmp_path / "typed.py"])
    assert {each.name: first_defection(each) for each in entered} == {"typed": 2, "Harsh": 0, "Waiting": 3}
    assert "typed" not in arena.Tournament(entered, repetitions=1).play().interpreted
    assert cli("vet", tmp_path / "typed.py").code == 0


def test_neither_its_line_nor_reading_its_annotations_changes_a_class():
    first, moved = {}, {}
    for variables, lines in ((first, 0), (moved, 5)):
        exec("\n" * lines + "class Player:\n    wait: int = 1", variables)
    assert moved["Player"].__annotations__ == {"wait": int}
    assert fingerprint(first["Player"]) == fingerprint(moved["Player"])


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports came with Python 3.15")
def test_a_lazy_import_compiles(tmp_path):
    (tmp_path / "near.py").write_text("from math import sqrt")
    (tmp_path / "idle.py").write_text(
        "lazy import arena\nlazy from math import floor\nlazy from near import sqrt\n"
        "@arena.strategy\ndef idle(view): return int(sqrt(view.turn) > floor(2.5))"
    )
    assert first_defection(tmp_path / "idle.py") == 5
    assert not arena.Tournament([tmp_path / "idle.py"], repetitions=1).play().interpreted


def test_edits_are_never_served_stale(file):
    seen = []
    for extra, patience in [(0, 2), (0, 3), (1, 3), (0, 2)]:
        file.with_name("neighbour.py").write_text(NEIGHBOUR.format(extra, patience))
        seen.append(first_defection(f"{file}:late"))
    assert seen == [2, 3, 4, 2]
    code = f"import arena; print(arena.Match({f'{file}:late'!r}, 'tft').play().actions[:, 0].argmax())"
    file.with_name("neighbour.py").write_text(NEIGHBOUR.format(1, 3))
    assert python(code).stdout.strip() == "4"


def test_a_notebook_may_change_a_global_or_an_array_between_runs():
    function = function_of("return int(t >= START + TABLE[0])", "START, TABLE = 1, np.array([1])")
    seen = [first_defection(function)]
    function.__globals__["START"] = 2
    seen.append(first_defection(function))
    function.__globals__["TABLE"][0] = 4
    assert [*seen, first_defection(function)] == [2, 3, 6]


def test_a_refusal_is_found_once_and_follows_its_line(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    reason = native.compile_rule(function_of("print(t)"), None, {})
    assert (
        native.compile_rule(function_of("\n\nprint(t)"), None, {})
        == reason.replace("line 4", "line 6")
        != reason
    )
    monkeypatch.setattr(native, "_adapter", None)
    assert native.compile_rule(function_of("print(t)"), None, {}) == reason


def test_a_machine_file_is_a_player(tmp_path):
    path = tmp_path / "third.machine"
    arena.write_machine(strategies.cycle("CCD"), path)
    assert first_defection(str(path)) == first_defection(get_all([path])[0]) == 2


def test_fingerprints_hold_across_processes_and_play_but_see_edits(file):
    names = [str(file), "tft", "gtft(p=0.2)", "grim"]
    entered = get_all(names)
    arena.Tournament(entered, turns=3, repetitions=1).play()
    here = [strategies.digest(each) for each in entered]
    code = f"from arena.engine.registry import *; print(*map(digest, get_all({names!r})))"
    file.write_text("# A comment changes nothing.\n" + FILE)
    assert python(code, PYTHONHASHSEED="7").stdout.split() == here
    file.with_name("neighbour.py").write_text(NEIGHBOUR.format(1, 2))
    changed = [
        each.name for each, old in zip(get_all(names), here, strict=True) if strategies.digest(each) != old
    ]
    assert changed == ["late", "waiter", "Slower"]


def test_fingerprints_ignore_the_state_of_the_global_generators():
    function = function_of(
        "m[0] = random.random() + random.gauss() + np.random.rand()", "import random\nimport numpy.random"
    )
    before = strategies.digest(function)
    function(SimpleNamespace(turn=0, memory=[0]))
    assert strategies.digest(function) == before


def test_fingerprints_see_inside_slots_and_libraries_objects():
    class Holder:
        __slots__ = ("held",)

        def __init__(self, held):
            self.held = held

        def act(self, view):
            return self.held[0]

    digests = [strategies.digest(Holder(deque([move]))) for move in (0, 1, 0)]
    assert digests[0] == digests[2] != digests[1]


PACKAGE = '''
import arena

@arena.strategy(compile=False)
def sulk(view, after=2):
    """Defects from a set turn."""
    return int(view.turn >= after)

class Sulker:
    def __init__(self, after=3):
        self.after = after
    def act(self, view):
        return int(view.turn >= self.after)

class Foreign:
    moves = "CCCCD"
'''
MODULE = """
from arena import strategies

@strategies.register("lab-cycle", aliases=["LC"], family="lab")
def lab_cycle():
    return strategies.cycle("CD")

strategies.register_adapter("lab.Foreign", lambda player: strategies.cycle(player.moves))
"""
POINTS = """
[arena.strategies]
broken = lab.missing:thing
lab = lab.more
sulk = lab:sulk
sulker = lab:Sulker
tft = lab:sulk
"""
USER = """
import arena, lab
from arena.engine.registry import STRATEGIES
for player in [lab.Foreign(), "lc", "sulk", "Sulk(after=5)", "sulker", "sulker(6)", lab.Foreign]:
    print(arena.Match(player, "tft", turns=9).play().actions[:, 0].argmax())
print({entry.name: entry.summary for entry in STRATEGIES.entries()}["sulk"])
print(type(arena.strategies.get("tft")).__name__)
"""


def test_an_installed_package_adds_names_and_adapters(tmp_path):
    for name, text in {
        "lab/__init__.py": PACKAGE,
        "lab/more.py": MODULE,
        "lab-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: lab\nVersion: 1.0\n",
        "lab-1.0.dist-info/entry_points.txt": POINTS,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    done = python(USER, PYTHONPATH=str(tmp_path))
    assert " ".join(done.stdout.split()) == "4 1 2 5 3 6 4 Defects from a set turn. Machine"
    assert "lab.missing:thing failed to load" in done.stderr
    assert "the name tft is taken" in done.stderr


AXELROD_FILE = """
import axelrod as axl
from axelrod import TitForTat

class Sulker(axl.Player):
    name = "Sulker"

    def __init__(self, after=3):
        super().__init__()
        self.after = after

    def strategy(self, opponent):
        return axl.Action.D if len(self.history) >= self.after else axl.Action.C
"""


@pytest.mark.peers
def test_axelrod_players_are_entered_as_they_are(tmp_path):
    import axelrod

    path = tmp_path / "mine.py"
    path.write_text(AXELROD_FILE)
    players = [axelrod.Alternator(), axelrod.CyclerCCD, path, f"{path}:Sulker(after=5)"]
    assert [first_defection(player) for player in players] == [1, 2, 3, 5]
    assert strategies.digest(path) == strategies.digest(path)
