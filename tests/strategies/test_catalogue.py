"""What holds for every entry, and worked transcripts of those that Axelrod cannot judge."""

import copy
import subprocess
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from support.forced_play import DILEMMA, Scene, seated

import arena
from arena import strategies
from arena.engine.rule import Rule
from arena.engine.view import View
from arena.games.reading import as_stochastic_game
from arena.strategies.declaring import BORROWED
from arena.strategies.manual import catalogue_page
from arena.strategies.rosters import built_in
from arena.strategies.stepping import Stepper

ENTRIES = [entry for entry in built_in() if entry.family not in ("constructor", BORROWED)]
LECTURE = arena.Game.symmetric([[-1, -9], [0, -6]])


@pytest.fixture(scope="module")
def everyone():
    return strategies.roster("all")


def replies(name, theirs, mine=None, horizon=-1, draw=0.5):
    """The intended moves against `theirs`, when `mine`, if given, are the moves that come out."""
    stepper, moves = Stepper(seated(strategies.get(name)), horizon, lambda: draw), ""
    for turn, move in enumerate(theirs):
        moves += "CD"[stepper.choose()]
        stepper.record("CD".index((mine or moves)[turn]), "CD".index(move))
    return moves


def test_each_has_a_rule_in_a_sentence_and_a_source():
    assert [entry.name for entry in ENTRIES if not (entry.summary.endswith(".") and entry.source)] == []


def test_at_least_150_are_distinct(everyone):
    groups = [[seated(player) for player in everyone]]
    for number in range(200):
        scene, draws, split = Scene(number), np.random.default_rng(number).random(201), defaultdict(list)
        for index, group in enumerate(groups):
            for part in group:
                stepper = Stepper(part, scene.horizon, lambda: draws[stepper.turn])  # noqa: B023
                split[index, *scene.play(stepper.choose, stepper.record)].append(part)
        groups = [group for group in split.values() if len(group) > 1]
    assert [[part.name for part in group] for group in groups] == []
    assert len(everyone) >= 150


@pytest.mark.parametrize("game", [LECTURE, "chicken", "stag-hunt", "public-goods"], ids=str)
def test_they_play_other_games_that_have_roles(everyone, game):
    game = as_stochastic_game(game)
    fitting = {player.name for player in strategies.filtered(everyone, game=game)}
    unfit = {player.name for player in everyone} - fitting
    assert unfit <= {"gtft", *(player.name for player in strategies.roster("zero-determinant"))}
    if game.player_count == 2:
        for player in everyone:
            if player.name in fitting:
                stepper, scene = (
                    Stepper(seated(player, game), 60, np.random.default_rng(0).random),
                    Scene(1, 60),
                )
                assert set(scene.play(stepper.choose, stepper.record)) <= {0, 1}


@pytest.mark.parametrize(
    ("name", "theirs", "mine", "expected"),
    [
        # Beaufils, Delahaye and Mathieu: n defections and two cooperations for the nth offence.
        ("original-gradual", "DCCCDDDCCC", None, "CDCCCDDCCC"),
        ("gradual", "DDDCDCCCCCC", None, "CDCCCDDDDCC"),
        ("shubik", "DCDCCDCCCC", None, "CDCDDCDDDC"),
        ("tester", "CCCCCDDC", None, "DCCDCDCD"),
        ("prober", "CCCCC", None, "DCCDD"),
        ("prober", "CDCCD", None, "DCCCC"),
        ("soft-grudger", "DCCCCCCC", None, "CDDDDCCC"),
        ("thue-morse", "CCCCCCCC", None, "DCCDCDDC"),
        # Wu and Axelrod: it takes the answer to its own slip, and stays cross only when wronged.
        ("contrite-tft-paper", "CCDCDDC", "CDCCCDD", "CCCCCDD"),
        ("contrite-tft-paper", "CDC", "DDC", "CCC"),
        ("remorse", "CCDDCC", "CDCDDC", "CCCDCC"),
        ("remorse", "DCC", None, "CDD"),
        # Nydegger defects on A = 38 and on 1; read newest first, the second history gives 16, which is not listed.
        ("nydegger-paper", "DCDC", "CDCC", "CDDD"),
        ("nydegger-paper", "CCCC", "CCDC", "CCCD"),
        ("nydegger", "CCCC", "CCDC", "CCCC"),
        # The second run of defections earns one extra punishment, however long the first was.
        ("tideman-and-chieruzzi-paper", "DDDCCDCCC", None, "CDDDCCDDC"),
        ("downing-paper", "CCC", None, "DDD"),
        ("stein-and-rapoport-paper", "CD" * 8, None, "CCCC" + "DC" * 6),
        ("stein-and-rapoport", "CD" * 8, None, "CCCC" + "DC" * 5 + "DD"),
        ("majority-team", "DDCC", None, "CDDD"),
        ("minority-team", "CC", None, "DD"),
    ],
)
def test_transcript(name, theirs, mine, expected):
    assert replies(name, theirs, mine) == expected


def test_dawkins_prober_lets_the_reply_to_its_probe_pass():
    assert replies("remorseful-prober-paper(p=1)", "CCDDD") == "CDDCC"
    assert replies("remorseful-prober(p=1)", "CCDDD") == "CDDCD"


def test_the_end_is_used_only_if_it_is_known():
    assert replies("backstabber", "CCCCC", horizon=5) == "CCCDD"
    assert replies("backstabber", "CCCCC") == "CCCCC"


@pytest.mark.parametrize(
    ("name", "chances"),
    [
        ("extort-2", [8 / 9, 1 / 2, 1 / 3, 0]),
        ("zd-gtft-2", [1, 1 / 8, 1, 1 / 4]),
        ("extort-3", [11 / 13, 1 / 2, 7 / 26, 0]),
    ],
)
def test_zero_determinant_players_have_their_published_chances(name, chances):
    assert strategies.get(name).seated(DILEMMA, 0).play[1:, 0, 0] == pytest.approx(chances)


@pytest.mark.parametrize(
    ("name", "slope", "level"), [("extort-3", 1 / 3, -6), ("zd-gen-2", 1 / 2, -1), ("zd-set-2", 0, -3.5)]
)
def test_they_force_their_line_with_other_payoffs(name, slope, level):
    mine = strategies.get(name).seated(as_stochastic_game(LECTURE), 0).play[1:, 0, 0]
    theirs = np.array([0.7, 0.2, 0.9, 0.4])
    chain = np.array([np.outer([p, 1 - p], [q, 1 - q]).ravel() for p, q in zip(mine, theirs, strict=True)])
    own, other = LECTURE.payoffs.reshape(2, 4) @ np.linalg.matrix_power(chain, 2**12)[0]
    assert other - level == pytest.approx(slope * (own - level))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("joss(p=2)", "p is 2"),
        ("omega-tft(deadlock_threshold=-1)", "deadlock_threshold is -1"),
        ("soft-majority(1.5)", "memory_depth is 1.5"),
        ("detective(CX)", "letters C and D"),
        ("n-tits-for-m-tats(1000, 1000)", "more than 20,000 states"),
        ("gradual(3)", "write it as gradual"),
    ],
)
def test_bad_parameters_are_named(name, message):
    with pytest.raises(arena.ArenaError, match=message):
        strategies.get(name)


def test_short_windows_are_machines_and_long_ones_are_not():
    assert isinstance(strategies.get("soft-majority(12)"), strategies.Machine)
    assert replies("soft-majority(13)", "D" * 13 + "C" * 8)[-3:] == "DDC"


def test_the_manuals_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "catalogue.md"
    assert page.read_text("utf-8") == catalogue_page(), (
        "run: python -m arena.strategies.manual > docs/catalogue.md"
    )


def test_listing_and_filtering_compile_nothing_and_need_no_axelrod():
    script = """
import contextlib, sys
from numba.core import event
from arena import strategies
from arena.cli.main import run
from arena.engine import native
sys.modules["axelrod"] = None
with event.install_recorder("numba:compile") as compiled:
    with contextlib.suppress(SystemExit):
        run(["list"])
    strategies.roster("deterministic")
assert not compiled.buffer and not native._entry_points
run(["match", "Evolved FSM 16", "tft"])
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "tranquilizer" in run.stdout
    assert "pip install axelrod" in run.stderr
    assert run.returncode == 2
    assert "Traceback" not in run.stderr


def test_the_view_outside_the_engine_shows_what_the_engines_does():
    names = [name for name in vars(View) if name[0] != "_" and name not in ("random", "signal")]
    seen = []

    def spy(view):
        view.memory[0] += 1
        seen.append({name: np.array(getattr(view, name)).tolist() for name in names})
        return view.turn % 3 == 0

    player, game = (
        Rule(spy, compile=False),
        as_stochastic_game(arena.Game([[4, -2], [7, 1]], [[3, 6], [0, 2]])),
    )
    actions = arena.Match(player, "random", game=game, turns=70, noise=0.2, seed=1).play().actions.tolist()
    stepper = Stepper(seated(player, game), 70, None)
    for mine, theirs in actions:
        stepper.record(mine, theirs)
    assert seen[70:] == seen[:70]


@pytest.mark.slow
def test_every_function_compiles_and_plays_as_it_does_interpreted():
    of_the_dilemma = [entry for entry in ENTRIES if entry.family != "soccer"]
    rules = [rule for entry in of_the_dilemma if (rule := seated(strategies.get(entry.name)).rule)]
    assert len(rules) > 80
    for rule, opponent in product(rules, ["gtft", "random(0.7)", "cycler-ccd"]):
        plain = copy.copy(rule)
        plain.compile = False
        fast, slow = (arena.Match(each, opponent, noise=0.02, seed=1).play() for each in (rule, plain))
        assert not fast.interpreted
        assert np.array_equal(fast.actions, slow.actions), rule
