"""Strategies that go by how often the opponent has cooperated."""

from functools import partial
from typing import Any

from arena.engine.base import Strategy
from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.strategies.automata import defect_if, from_window
from arena.strategies.declaring import AXELROD_LIBRARY, Count, Family, cooperate_with, rule, their_last

family = Family("majority")

_LONGEST_MACHINE_WINDOW = 12
_ANDRE = "Andre, Honovan, Felipe and Frederico 2013"


@rule(memory=1)
def _counted_majority(view: Any, window: int = 0, soft: bool = True) -> int:
    if 0 < window < view.turn:
        view.memory[0] += 2 * view.theirs[view.turn - window - 1] - 1
    return D if 2 * view.their_defections - view.turn - view.memory[0] >= soft else C


def _majority(window: int, soft: bool) -> Strategy:
    if not 0 < window <= _LONGEST_MACHINE_WINDOW:
        return _counted_majority(window, soft)
    return from_window(0, window, lambda mine, theirs: defect_if(2 * theirs.count("D") - len(theirs) >= soft))


@family("soft-majority", "Grisell, in Axelrod 1980b", "go-by-majority", "grisell")
def soft_majority(memory_depth: Count = 0) -> Strategy:
    """Plays the opponent's commoner move, and C in a tie; over the last memory_depth turns if that is not 0."""
    return _majority(memory_depth, True)


@family("hard-majority", "Mittal and Deb 2009", "hard-go-by-majority", "hard-majo")
def hard_majority(memory_depth: Count = 0) -> Strategy:
    """Plays the opponent's commoner move, and D in a tie; over the last memory_depth turns if that is not 0."""
    return _majority(memory_depth, False)


for _window in 5, 10, 20, 40:
    for _kind, _tie, _prefix in ("soft", "C", ""), ("hard", "D", "hard-"):
        family.add(
            f"{_kind}-majority-{_window}",
            AXELROD_LIBRARY,
            f"Plays the commoner of the opponent's last {_window} moves, and {_tie} in a tie.",
            partial(_majority, _window, _kind == "soft"),
            f"{_prefix}go-by-majority-{_window}",
        )


@family("short-mem", _ANDRE)
def short_memory() -> Machine:
    """Cooperates 11 times, then plays a move that makes up 7 of the opponent's last 10, or else tit for tat."""

    def choose(mine: str, theirs: str) -> str:
        defections = theirs.count("D")
        return theirs[-1] if 3 < defections < 7 else defect_if(defections > 3)

    return from_window(0, 10, choose, "C" * 11)


@family("very-bad", _ANDRE)
@rule()
def very_bad(view: Any) -> int:
    """Cooperates three times, then plays the opponent's commoner move, and tit for tat in a tie."""
    return D if view.turn >= 3 and 2 * view.their_defections + their_last(view) > view.turn else C


@rule()
def _average_copier(view: Any, first: float = 0.5) -> int:
    return cooperate_with(view, 1 - view.their_defections / view.turn if view.turn else first)


family.add(
    "average-copier",
    AXELROD_LIBRARY,
    "Tosses a coin, then cooperates as often as the opponent has so far.",
    _average_copier,
)
family.add(
    "nice-average-copier",
    AXELROD_LIBRARY,
    "Cooperates, and then does so as often as the opponent has so far.",
    partial(_average_copier, 1.0),
    "worse-and-worse-3",
)


@rule()
def _intolerant(view: Any, one_in: int = 10, grace: int = 0) -> int:
    return D if view.turn >= grace and one_in * view.their_defections > view.turn else C


family.add(
    "forgiver",
    AXELROD_LIBRARY,
    "Defects while the opponent has defected on more than a tenth of the turns.",
    _intolerant,
)
family.add(
    "level-punisher",
    "Arnold's CoopSim 2015",
    "Cooperates ten times, then defects while the opponent has defected on more than a fifth of the turns.",
    partial(_intolerant, 5, 10),
)


@family("tricky-level-punisher", "Arnold's CoopSim 2015")
@rule()
def tricky_level_punisher(view: Any) -> int:
    """For the first 100 turns, defects while the opponent's share of defections is above 5%; then cooperates."""
    return D if view.turn < 100 and 20 * view.their_defections > view.turn else C


@family("inverse", AXELROD_LIBRARY)
@rule(memory=1)
def inverse(view: Any) -> int:
    """Defects with chance 1/n when the opponent's latest defection was n turns ago."""
    if not view.their_defections:
        return C
    view.memory[0] = 1 if their_last(view) == D else view.memory[0] + 1
    return cooperate_with(view, 1 - 1 / view.memory[0])
