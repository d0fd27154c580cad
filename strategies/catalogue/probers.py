"""Strategies that test the opponent, or look for a password, before they settle."""

from collections.abc import Callable
from functools import partial
from typing import Any

from arena.engine.machine import Machine
from arena.engine.perspective import D
from arena.strategies.automata import State, defect_if, from_steps, last
from arena.strategies.catalogue.hunters import repeats
from arena.strategies.constructors import memory_one
from arena.strategies.declaring import (
    AXELROD_LIBRARY,
    PRISON,
    Chance,
    Family,
    Moves,
    cooperate_with,
    rule,
    their_last,
    variant,
)

family = Family("prober")

_LI = "Li, Hingston and Kendall 2011"


def _probe(opening: str, verdict: Callable[[str], str]) -> Machine:
    """Plays the opening, then for ever what `verdict` makes of the replies: "C", "D", "copy" or "grim"."""

    def step(mine: str, theirs: str, replies: str, mode: str) -> State:
        if mode:
            mode = "D" if (mode, theirs) == ("grim", "D") else mode
        elif len(replies) + 1 < len(opening):
            return opening[len(replies) + 1], replies + theirs, ""
        else:
            mode = verdict(replies + theirs)
        return {"copy": theirs, "grim": "C"}.get(mode, mode), "", mode

    return from_steps((opening[0], "", ""), step)


def _on_reply(opening: str, place: int, reply: str, then: str, otherwise: str = "copy") -> Machine:
    return _probe(opening, lambda replies: then if replies.startswith(reply, place) else otherwise)


family.add(
    "prober",
    _LI,
    "Opens D, C, C; defects for ever if replies 2 and 3 were C, else plays tit for tat.",
    partial(_on_reply, "DCC", 1, "CC", "D"),
    "probe",
)
family.add(
    "prober-2",
    PRISON,
    "Opens D, C, C; cooperates for ever if replies 2 and 3 were D, C, else plays tit for tat.",
    partial(_on_reply, "DCC", 1, "DC", "C"),
    "probe2",
)
family.add(
    "prober-3",
    PRISON,
    "Opens D, C; defects for ever if reply 2 was C, else plays tit for tat.",
    partial(_on_reply, "DC", 1, "C", "D"),
    "probe3",
)
family.add(
    "hard-prober",
    PRISON,
    "Opens D, D, C, C; defects for ever if replies 2 and 3 were C, else plays tit for tat.",
    partial(_on_reply, "DDCC", 1, "CC", "D"),
    "hard-probe",
)
family.add(
    "gradual-killer",
    PRISON,
    "Opens with five Ds and two Cs; defects for ever if replies 6 and 7 were D, else cooperates.",
    partial(_on_reply, "DDDDDCC", 5, "DD", "D", "C"),
)
family.add(
    "collective-strategy",
    "Li and Kendall 2009",
    "Opens C, D; plays grim if the opponent did the same, else defects for ever.",
    partial(_on_reply, "CD", 0, "CD", "grim", "D"),
)


@family("detective", "Case 2017, The Evolution of Trust")
def detective(opening: Moves = "CDCC") -> Machine:
    """Plays its opening; then tit for tat if the opponent ever defected in it, and otherwise defects for ever."""
    return _on_reply(opening, 0, "C" * len(opening), "D")


@family("handshake", "Robson 1990")
def handshake(opening: Moves = "CD") -> Machine:
    """Plays its opening; then cooperates for ever if the opponent played the same, and otherwise defects."""
    return _on_reply(opening, 0, opening, "C", "D")


@family("prober-4", PRISON)
def prober_4() -> Machine:
    """After 20 set moves, D for ever if the opponent's Ds met its Cs and Ds alike; else five Cs and tit for tat."""
    script = "CCDCDDDCCDCDCCDCDDCD" + "CCCCC"

    def step(mine: str, theirs: str, turn: int, balance: int) -> State:
        turn = min(turn + 1, len(script))
        if turn < 20:
            return script[turn], turn, balance + (theirs == "D") * (1 if mine == "D" else -1)
        if abs(balance) <= 2:
            return "D", len(script), 0
        return script[turn : turn + 1] or theirs, turn, 3

    return from_steps(("C", 0, 0), step)


@variant("naive-prober", _LI)
def naive_prober(p: Chance = 0.1) -> Machine:
    """Tit for tat that defects unprovoked with chance p; by default, joss."""
    return memory_one(1 - p, 0, 1 - p, 0)


@family("remorseful-prober", _LI)
def remorseful_prober(p: Chance = 0.1) -> Machine:
    """Tit for tat that defects unprovoked with chance p, and lets pass a defection on that same turn."""

    def step(mine: str, theirs: str, probing: bool) -> State | list[tuple[float, State]]:
        if theirs == "D":
            return defect_if(not probing), False
        return [(1 - p, ("C", False)), (p, ("D", True))]

    return from_steps(("C", False), step)


@family("remorseful-prober-paper", "Dawkins 1989")
def remorseful_prober_as_published(p: Chance = 0.1) -> Machine:
    """Tit for tat that defects unprovoked with chance p, and lets the reply to that pass."""

    def step(mine: str, theirs: str, probing: bool, probed: bool) -> State | list[tuple[float, State]]:
        if theirs == "D":
            return defect_if(not probed), False, probing
        return [(1 - p, ("C", False, probing)), (p, ("D", True, probing))]

    return from_steps(("C", False, False), step)


@family("calculator", PRISON)
@rule(memory=1)
def calculator(view: Any) -> int:
    """Joss for 20 turns; then defects for ever if the opponent's moves were periodic, else plays tit for tat."""
    if view.turn == 20:
        for period in range(1, 11):
            view.memory[0] += repeats(view, 0, period)
    if view.memory[0] or their_last(view) == D:
        return D
    return cooperate_with(view, 0.9 if 0 < view.turn < 20 else 1.0)


@family("tricky-cooperator", AXELROD_LIBRARY)
def tricky_cooperator() -> Machine:
    """From turn 4, defects unless the opponent has defected in the last ten turns."""

    def step(mine: str, theirs: str, wary: int) -> State:
        wary = 10 if theirs == "D" else max(wary - 1, 0)
        return defect_if(not wary), wary

    return from_steps(("C", 0), step, "CCC")


@family("tricky-defector", AXELROD_LIBRARY)
def tricky_defector() -> Machine:
    """Defects, except after three defections running by an opponent who has cooperated before."""

    def step(mine: str, theirs: str, since: str) -> State:
        since = "C" if theirs == "C" else since and last(since + "D", 3)
        return defect_if(since != "DDD"), since

    return from_steps(("D", ""), step)
