"""Strategies that hold a grudge: for ever, for a fixed time, or for longer each time."""

from functools import partial
from typing import Any

from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.strategies.automata import State, defect_if, flipped, from_graph, from_steps
from arena.strategies.declaring import (
    AXELROD_LIBRARY,
    PRISON,
    Chance,
    Count,
    Family,
    Real,
    Run,
    Short,
    rule,
    their_last,
    variant,
)

family, gradual = Family("grudger"), Family("gradual")


def grudge(opening: str = "", patience: int = 1) -> Machine:
    """Defects for ever, once past the opening, if the opponent has defected `patience` times."""

    def step(mine: str, theirs: str, strikes: int) -> State:
        strikes = min(strikes + (theirs == "D"), patience)
        return defect_if(strikes == patience), strikes

    return from_steps(("C", 0), step, opening)


def reprisal(answer: str, run: int = 1, opening: str = "") -> Machine:
    """After the opening, meets `run` defections running with the moves `answer`, whatever comes meanwhile."""

    def step(mine: str, theirs: str, planned: str, seen: int) -> State:
        seen = min(seen + 1, run) if theirs == "D" else 0
        planned = planned or (answer if seen == run else "") or "C"
        return planned[0], planned[1:], seen

    return from_steps((opening[:1] or "C", opening[1:], 0), step)


family.add("aggravater", AXELROD_LIBRARY, "Defects three times, then plays grim.", partial(grudge, "DDD"))
family.add(
    "spiteful-cc", "Mathieu and Delahaye 2015", "Cooperates twice, then plays grim.", partial(grudge, "CC")
)
family.add(
    "fool-me-once",
    AXELROD_LIBRARY,
    "Forgives one defection, and never a second.",
    partial(grudge, patience=2),
)
family.add(
    "soft-grudger",
    "Li, Hingston and Kendall 2011",
    "Answers a defection with D, D, D, D, C, C.",
    partial(reprisal, "DDDDCC"),
)
family.add(
    "forgetful-grudger",
    AXELROD_LIBRARY,
    "Answers a defection with ten of its own.",
    partial(reprisal, "D" * 10),
)
family.add(
    "once-bitten",
    AXELROD_LIBRARY,
    "Answers two defections running with eleven of its own.",
    partial(reprisal, "D" * 11, 2),
)
family.add(
    "thumper",
    "Ashlock and Kim 2008",
    "Answers a defection with two, ignoring the reply to the first.",
    partial(reprisal, "DD"),
)


@variant("general-soft-grudger", AXELROD_LIBRARY)
def general_soft_grudger(n: Run = 1, d: Run = 4, c: Short = 2) -> Machine:
    """Answers n defections running with d defections and then c cooperations; by default, soft-grudger."""
    return reprisal("D" * d + "C" * c, n)


@family("easy-go", PRISON, "reverse-grudger", "fool-me-forever")
def easy_go() -> Machine:
    """Defects until the opponent defects, then cooperates for ever."""
    return from_graph("bold", bold=("D", "bold", "meek"), meek=("C", "meek", "meek"))


@family("opposite-grudger", AXELROD_LIBRARY)
def opposite_grudger() -> Machine:
    """Defects until the opponent cooperates, then cooperates for ever."""
    return from_graph("cold", cold=("D", "warm", "cold"), warm=("C", "warm", "warm"))


@family("grudger-alternator", PRISON)
def grudger_alternator() -> Machine:
    """Cooperates until the opponent defects, then alternates for ever."""
    return from_steps(
        ("C", False),
        lambda mine, theirs, hurt: (flipped(mine), True) if hurt or theirs == "D" else ("C", False),
    )


@family("forgetful-fool-me-once", AXELROD_LIBRARY)
def forgetful_fool_me_once(forget_probability: Chance = 0.05) -> Machine:
    """Defects once it has counted two defections, but may forget its count on any turn."""

    def step(mine: str, theirs: str, strikes: int) -> list[tuple[float, State]]:
        strikes = min(strikes + (theirs == "D"), 2)
        return [(1 - forget_probability, (defect_if(strikes == 2), strikes)), (forget_probability, ("C", 0))]

    return from_steps(("C", 0), step)


@family("grumpy", AXELROD_LIBRARY)
@rule(memory=1)
def grumpy(view: Any, grumpy_threshold: Real = 10.0, nice_threshold: Real = -10.0) -> int:
    """Defects from when the opponent's Ds less Cs pass the first threshold until they fall below the second."""
    balance = 2 * view.their_defections - view.turn
    view.memory[0] = balance >= nice_threshold if view.memory[0] else balance > grumpy_threshold
    return D if view.memory[0] else C


@rule(memory=1)
def _punisher(view: Any, inverse: bool = False) -> int:
    if view.memory[0]:
        view.memory[0] -= 1
        return D
    if their_last(view) == C:
        return C
    if inverse:
        view.memory[0] = max(20 * (view.turn - view.their_defections) // view.turn, 1)
    else:
        view.memory[0] = 20 * view.their_defections // view.turn
    return D


family.add(
    "punisher",
    AXELROD_LIBRARY,
    "Answers a defection with one, and up to 20 more in proportion to the opponent's share of defections.",
    _punisher,
)
family.add(
    "inverse-punisher",
    AXELROD_LIBRARY,
    "Answers a defection with one, and from 1 to 20 more in proportion to the opponent's share of cooperation.",
    partial(_punisher, inverse=True),
)


@family("retaliate", AXELROD_LIBRARY)
@rule(memory=3)
def retaliate(view: Any, retaliation_threshold: Chance = 0.1, retaliation_limit: Count = 0) -> int:
    """Defects while its lost rounds exceed a share of its won ones; with a limit, it pauses after that many Ds."""
    lost, won, spent, memory = 0, 1, 2, view.memory
    if view.turn:
        memory[lost] += view.mine[-1] < view.theirs[-1]
        memory[won] += view.mine[-1] > view.theirs[-1]
    if memory[lost] > retaliation_threshold * memory[won] and not 0 < retaliation_limit <= memory[spent]:
        memory[spent] += 1
        return D
    memory[spent] = 0
    return C


for _name, _share, _limit in [
    ("retaliate-2", 0.08, 0),
    ("retaliate-3", 0.05, 0),
    ("limited-retaliate", 0.1, 20),
    ("limited-retaliate-2", 0.08, 15),
    ("limited-retaliate-3", 0.05, 20),
]:
    family.add(
        _name,
        AXELROD_LIBRARY,
        f"Defects while its lost rounds exceed {_share:.0%} of its won ones"
        + (f", but cooperates once after {_limit} Ds." if _limit else "."),
        partial(retaliate, _share, _limit),
    )


@rule(memory=2)
def escalating(view: Any, calm: int = 2, counts_all: bool = False, needs_my_c: bool = False) -> int:
    """Meets each offence with a longer run of Ds than the last, followed by `calm` Cs."""
    left, offences, memory = 0, 1, view.memory
    if not memory[left]:
        if their_last(view) == C or (needs_my_c and view.mine[-1] == D):
            return C
        memory[offences] = view.their_defections if counts_all else memory[offences] + 1
        memory[left] = memory[offences] + calm
    memory[left] -= 1
    return D if memory[left] >= calm else C


gradual.add(
    "gradual",
    "Mathieu and Delahaye's SMAC code 2018",
    "Answers a defection with as many as the opponent has made in all, then cooperates twice.",
    partial(escalating, counts_all=True),
)
gradual.add(
    "original-gradual",
    "Beaufils, Delahaye and Mathieu 1997",
    "Answers the nth defection that finds it at peace with n of its own, then cooperates twice.",
    escalating,
    "gradual-paper",
)
