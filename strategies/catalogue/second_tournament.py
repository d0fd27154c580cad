"""The entries in Axelrod's second tournament whose rules are short. The rest are in the next module."""

import math
from functools import partial
from typing import Any

from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.strategies.automata import Choice, State, defect_if, flipped, from_steps, from_window
from arena.strategies.catalogue.grudgers import reprisal
from arena.strategies.declaring import Family, cooperate_with, rule, their_last

family = Family("axelrod-second")

SOURCE = "Axelrod 1980b"

family.add(
    "colbert",
    SOURCE,
    "Cooperates eight times but for a D on turn 6, then answers a defection with D, D, C, C.",
    partial(reprisal, "DDCC", opening="CCCCCDCC"),
    "second-by-colbert",
)


@family("tester", SOURCE, "second-by-tester")
def tester() -> Machine:
    """Opens D, C, C and then alternates, until the opponent defects; then it apologises and plays tit for tat."""

    def step(mine: str, theirs: str, turn: int, sorry: bool) -> State:
        if sorry or theirs == "D":
            return theirs if sorry else "C", 0, True
        return "C" if turn < 2 else flipped(mine), min(turn + 1, 2), False

    return from_steps(("D", 0, False), step)


@family("second-by-grofman", SOURCE)
def grofman() -> Machine:
    """Two Cs, five turns of tit for tat, then D if 3 (after its own D, 2) of the 7 moves before the last were D."""

    def choose(mine: str, theirs: str) -> str:
        return (
            theirs[-1] if len(theirs) < 7 else defect_if(theirs[:-1].count("D") > (2 if mine == "C" else 1))
        )

    return from_window(1, 8, choose, "CC")


@family("leyvraz", SOURCE, "second-by-leyvraz")
def leyvraz() -> Machine:
    """Defects with chance 3/4 after two Ds running; after a lone D, with chance 1/2 at once and surely a turn later."""

    def choose(mine: str, theirs: str) -> Choice:
        return {"CDD": 0.25, "DDD": 0.25, "CDC": 0.0, "CCD": 0.5}.get(theirs.rjust(3, "C"), 1.0)

    return from_window(0, 3, choose)


@family("black", SOURCE, "second-by-black")
def black() -> Machine:
    """Cooperates five times, then defects with chance (n² - 1)/25 after n defections in the last five turns."""
    return from_window(0, 5, lambda mine, theirs: min(1 - (theirs.count("D") ** 2 - 1) / 25, 1), "CCCCC")


@family("second-by-champion", SOURCE)
@rule()
def champion(view: Any) -> int:
    """Ten Cs and 15 turns of tit for tat; then answers a D as often as the opponent defects, if that is 40% or more."""
    if view.turn < 10 or their_last(view) == C:
        return C
    if view.turn < 25:
        return D
    share = view.their_defections / view.turn
    return C if share < 0.4 else cooperate_with(view, 1 - share)


@family("eatherley", SOURCE, "second-by-eatherley")
@rule()
def eatherley(view: Any) -> int:
    """Answers a defection with a chance equal to the opponent's share of defections."""
    return C if their_last(view) == C else cooperate_with(view, 1 - view.their_defections / view.turn)


@family("gladstein", SOURCE, "second-by-gladstein")
@rule()
def gladstein(view: Any) -> int:
    """Defects first and on just under half the turns, until the opponent defects; then one C, and tit for tat."""
    if view.their_defections:
        return their_last(view) if view.their_defections > 1 else C
    return D if not view.turn or 2 * view.my_defections < view.turn else C


@family("cave", SOURCE, "second-by-cave")
@rule()
def cave(view: Any) -> int:
    """Answers a defection half the time, and always from the 18th; gives up on an opponent who defects often."""
    turn = view.turn + 1
    tolerated = 0.39 if turn > 39 else 0.65 if turn > 29 else 0.79 if turn > 19 else 1.0
    if view.their_defections / turn > tolerated:
        return D
    if their_last(view) == C:
        return C
    return D if view.their_defections > 17 else cooperate_with(view, 0.5)


@family("wm-adams", SOURCE, "second-by-wm-adams")
@rule()
def william_adams(view: Any) -> int:
    """Defects while it has counted 4, 7 or 9 Ds after turn 1; then forgives each D half as often as the last."""
    count = view.their_defections - view.theirs[0] if view.turn else 0
    if count > 9:
        return C if their_last(view) == C else cooperate_with(view, 1 / (1 << min(count - 9, 52)))
    return D if count in (4, 7, 9) else C


@family("graaskamp-katzen", SOURCE, "second-by-graaskamp-katzen")
@rule(memory=1)
def graaskamp_katzen(view: Any) -> int:
    """Tit for tat, but D for ever if after 10, 20, 30, 40, 50 or 100 turns it is over 7 points short of 3 a turn."""
    if view.turn % 10 == 0 and (view.turn <= 50 or view.turn == 100):
        view.memory[0] += view.my_score < 3 * view.turn - 7
    return D if view.memory[0] else their_last(view)


@family("getzler", SOURCE, "second-by-getzler")
@rule(memory=1)
def getzler(view: Any) -> int:
    """Defects with a chance to which each defection adds a half, fading by half each turn."""
    # The tiny term keeps the chance from becoming subnormal, which is slow.
    view.memory[0] = (view.memory[0] + their_last(view)) / 2 + 1e-300
    return cooperate_with(view, 1 - view.memory[0])


@family("white", SOURCE, "second-by-white")
@rule()
def white(view: Any) -> int:
    """Cooperates ten times, then answers a D on turn n if the opponent has defected n/floor(ln n) times."""
    turn = view.turn + 1
    if turn <= 10 or their_last(view) == C:
        return C
    return D if int(math.log(turn)) * view.their_defections >= turn else C


@family("mikkelson", SOURCE, "second-by-mikkelson")
@rule(memory=(7,))
def mikkelson(view: Any) -> int:
    """Keeps a credit that a C raises by 1 and a D lowers by 2; without credit, defects if 15% of moves were D."""
    if not view.turn:
        return C
    credit = view.memory
    credit[0] = min(max(credit[0] + 1 - 3 * view.theirs[-1], -7.0), 8.0)
    if credit[0] > 0:
        return C
    if view.turn < 10:
        credit[0] = 4
        return D
    return D if view.their_defections / (view.turn + 1) >= 0.15 else C


@family("kluepfel", SOURCE, "second-by-kluepfel")
@rule(memory=4)
def kluepfel(view: Any) -> int:
    """Copies the opponent more surely the longer their run, and from turn 28 defects if they seem unresponsive."""
    replies, theirs = view.memory, their_last(view)
    if view.turn > 1:
        replies[2 * view.mine[-2] + theirs] += 1
    to_c, to_d = replies[0] + replies[1], replies[2] + replies[3]
    if (
        view.turn > 26
        and replies[2] >= to_d / 2 - 0.75 * math.sqrt(to_d)
        and replies[1] >= to_c / 2 - 0.75 * math.sqrt(to_c)
    ):
        return D
    if theirs != (view.theirs[-2] if view.turn > 1 else C):
        return cooperate_with(view, 0.7 if theirs == C else 0.4)
    if theirs != (view.theirs[-3] if view.turn > 2 else C):
        return cooperate_with(view, 0.9 if theirs == C else 0.1)
    return theirs


@family("yamachi", SOURCE, "second-by-yamachi")
@rule(memory=10)
def yamachi(view: Any) -> int:
    """Plays the opponent's likelier reply to the latest two moves; from turn 41, defects if they look like a coin."""
    if not view.turn:
        return C
    counts, theirs, choices = view.memory, view.theirs, 8
    # It goes by its own last two choices, whatever overruled them.
    earlier, latest = choices + (view.turn & 1), choices + 1 - (view.turn & 1)
    if view.turn > 1:
        counts[4 * (theirs[-3] if view.turn > 2 else C) + 2 * int(counts[earlier]) + theirs[-2]] += 1
    context = 4 * (theirs[-2] if view.turn > 1 else C) + 2 * int(counts[latest])
    counts[earlier] = counts[context + C] < counts[context + D]
    coin = view.turn >= 40 and 0.45 < (view.their_defections + 0.5) / (view.turn + 1) < 0.55
    return D if coin or counts[earlier] else C


@family("appold", SOURCE, "second-by-appold")
@rule(memory=(0, 1, 0, 1, 0))
def appold(view: Any) -> int:
    """Four Cs and one pardon; then cooperates as often as the opponent has after its own move of two turns ago."""
    repaid, tried, pardoned, memory = 0, 2, 4, view.memory
    cause = view.mine[-2] if view.turn > 1 else C
    if view.turn:
        memory[repaid + cause] += view.theirs[-1] == C
        memory[tried + cause] += 1
    if view.turn < 4:
        return C
    if view.theirs[-1] == D and not memory[pardoned]:
        memory[pardoned] = 1
        return C
    return cooperate_with(view, memory[repaid + cause] / memory[tried + cause])


@family("revised-downing", SOURCE)
@rule(memory=4)
def revised_downing(view: Any) -> int:
    """Starts out trusting, then cooperates, alternates or defects, whichever its estimates say pays best."""
    repaid, tried, memory = 0, 2, view.memory
    if view.turn < 2:
        return C
    memory[repaid + view.mine[-2]] += view.theirs[-1] == C
    memory[tried + view.mine[-2]] += 1
    after_c = memory[repaid + C] / memory[tried + C] if memory[tried + C] else 1.0
    after_d = memory[repaid + D] / memory[tried + D] if memory[tried + D] else 0.0
    # Twice the gain over always defecting, with the payoffs 3, 0, 5, 1.
    cooperating, alternating = 6 * after_c - 8 * after_d - 2, 4 * after_c - 5 * after_d - 1
    if cooperating >= max(alternating, 0.0):
        return C
    return C if alternating >= 0 and view.mine[-1] == D else D
