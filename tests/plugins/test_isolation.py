"""Nothing passes from one match to another, and chance comes from the seed."""

import random
import signal
import threading

import numpy as np
import pytest
from support.snippets import function_of

import arena
from arena import Match, Tournament


def moves(player, seed=1, **settings):
    return Match(player, "tft", turns=40, seed=seed, **settings).play().actions[:, 0].tolist()


@pytest.mark.parametrize(
    ("above", "parameters", "body", "named"),
    [
        ("count = 0", "", "global count\ncount += 1", "the variable count"),
        ("seen = []", "", "seen.append(t)\nreturn len(seen) % 2", "the variable seen"),
        ("Q = np.zeros(2)", "", "Q[0] += 1", "the variable Q"),
        ("", "seen=[]", "seen.append(t)\nreturn len(seen) % 2", "seen"),
        ("seen = {}\ndef note(t): seen[t] = 1", "", "note(t)", "the variable seen"),
        ("", "", "rule.calls = getattr(rule, 'calls', 0) + 1\nreturn rule.calls % 2", "attribute calls"),
        ("rng = np.random.default_rng()", "", "return int(rng.random() < 0.5)", r"rng.*view\.random"),
        (
            "import numba\n@numba.njit\ndef coin(): return np.random.random()",
            "",
            "m[0] = coin()",
            "take @njit off",
        ),
    ],
)
def test_state_outside_the_match_is_refused(above, parameters, body, named):
    with pytest.raises(arena.ArenaError, match=named):
        moves(function_of(body, above, parameters))


def test_a_list_on_the_class_is_refused():
    class Hoarder:
        seen = []  # noqa: RUF012

        def act(self, view):
            self.seen.append(view.turn)
            return len(self.seen) % 2

    with pytest.raises(arena.ArenaError, match="class attribute seen.*__init__"):
        Tournament([Hoarder, "tft"], repetitions=2).play()


def test_logs_constants_and_caches_are_no_state():
    above = "import functools\nlog, PLAN = [], [0, 1]\n@functools.cache\ndef parity(t): return PLAN[t % 2]"
    function = function_of("log.append(t)\nreturn parity(t) * PLAN[1]", above)
    assert moves(function) == [0, 1] * 20
    assert function.__globals__["log"] == list(range(40))


class Dice:
    def __init__(self, make):
        self.generator = make()

    def act(self, view):
        return int(self.generator.random() < 0.5)


@pytest.mark.parametrize(
    "make",
    [
        lambda: lambda view: random.randrange(2),
        lambda: lambda view: np.random.randint(2),
        lambda: lambda view: np.random.default_rng().integers(2),
        lambda: lambda view: random.Random().randrange(2),
        lambda: Dice(np.random.default_rng),
        lambda: Dice(random.Random),
    ],
    ids=["random", "numpy", "new Generator", "new Random", "object's Generator", "object's Random"],
)
def test_other_generators_follow_the_seed(make):
    before = random.getstate()
    assert moves(make()) == moves(make())
    player = make()
    assert moves(player) != moves(player, repetition=1)
    assert random.getstate() == before


def test_a_view_ends_with_its_match():
    views = []
    Tournament([lambda view: views.append(view) or 0, "tft"], turns=1, repetitions=2, timeout=0).play()
    for view in (views[0], views[-1]):
        with pytest.raises(arena.ArenaError, match="over"):
            _ = view.theirs


def test_an_observer_is_heard_after_a_player_without_one():
    heard = []

    class Sometimes:
        def __init__(self):
            if random.random() < 0.5:
                self.observe = lambda view: heard.append("observed")
                heard.append("built")

        def act(self, view):
            return 0

    Tournament(seats=[[Sometimes], ["tft"]], turns=3, repetitions=20, seed=1, timeout=0).play()
    assert 0 < heard.count("built") < 20
    assert heard.count("observed") == 3 * heard.count("built")


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_ctrl_c_stops_a_match_wherever_it_lands():
    for attempt in range(15):
        timer = threading.Timer(0.001 * attempt, signal.raise_signal, [signal.SIGINT])

        def act(view, start=timer.start):
            if not view.turn:
                start()
            return 0

        with pytest.raises(KeyboardInterrupt):
            Match(arena.strategy(act, compile=False), "tft", turns=10**7).play()
