"""Tit for tat made harder, softer, slower or sorry."""

from functools import partial
from typing import Any

from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.strategies.automata import State, defect_if, from_steps, from_window
from arena.strategies.declaring import (
    AXELROD_LIBRARY,
    PRISON,
    Chance,
    Count,
    Family,
    Short,
    cooperate_with,
    in_last_turns,
    rule,
    their_last,
)

family, contrite, endgame = Family("tft"), Family("contrite"), Family("endgame")

_LESS_WRONG = "LessWrong tournament 2011"


@family("two-tits-for-tat", "Axelrod 1984")
def two_tits_for_tat() -> Machine:
    """Defects if the opponent did in either of the last two rounds."""
    return from_window(0, 2, lambda mine, theirs: defect_if("D" in theirs))


@family("hard-tft", "Stewart and Plotkin 2012", "hard-tit-for-tat")
def hard_tit_for_tat() -> Machine:
    """Defects if the opponent did in any of the last three rounds."""
    return from_window(0, 3, lambda mine, theirs: defect_if("D" in theirs))


@family("hard-tf2t", "Stewart and Plotkin 2012", "hard-tit-for-2-tats", "hard-tit-for-two-tats")
def hard_tit_for_two_tats() -> Machine:
    """Defects if the last three rounds hold two defections running."""
    return from_window(0, 3, lambda mine, theirs: defect_if("DD" in theirs))


@family("slow-tft", PRISON, "slow-tit-for-two-tats-2", "slow-tit-for-tat")
def slow_tit_for_tat() -> Machine:
    """Cooperates twice, then copies a move that the opponent made twice running, or else repeats its own."""
    return from_window(1, 2, lambda mine, theirs: theirs[0] if theirs in ("CC", "DD") else mine, "CC")


@family("n-tits-for-m-tats", AXELROD_LIBRARY, "N Tit(s) For M Tat(s)")
def n_tits_for_m_tats(n: Short = 3, m: Short = 2) -> Machine:
    """Defects for n turns whenever the opponent's last m moves were all defections."""

    def state(run: int, owed: int) -> State:
        owed = n if run == m else owed
        return defect_if(owed), run, max(owed - 1, 0)

    return from_steps(
        state(0, 0), lambda mine, theirs, run, owed: state(min(run + 1, m) if theirs == "D" else 0, owed)
    )


@family("spiteful-tft", PRISON, "spiteful-tit-for-tat")
def spiteful_tit_for_tat() -> Machine:
    """Tit for tat until the opponent defects twice running; then it defects for ever."""

    def step(mine: str, theirs: str, run: int) -> State:
        run = min(run + 1, 2) if theirs == "D" or run == 2 else 0
        return defect_if(run), run

    return from_steps(("C", 0), step)


@family("sneaky-tft", AXELROD_LIBRARY, "sneaky-tit-for-tat")
def sneaky_tit_for_tat() -> Machine:
    """Cooperates twice, defects until first punished, then plays tit for tat but accepts what it provoked."""

    def step(mine: str, theirs: str, before: str, punished: bool) -> State:
        punished = punished or theirs == "D"
        return defect_if(not punished or (theirs == "D" and before == "C")), mine, punished

    return from_steps(("C", "C", False), step, "CC")


@family("random-tft", AXELROD_LIBRARY, "random-tit-for-tat")
def random_tit_for_tat(p: Chance = 0.5) -> Machine:
    """Cooperates, then by turns copies the opponent and cooperates with chance p."""
    return from_steps(("C", True), lambda mine, theirs, copying: (theirs if copying else p, not copying))


@family("resurrection", "Arnold's CoopSim 2015")
def resurrection() -> Machine:
    """Tit for tat until it has defected five times running, which it then keeps up."""
    return from_window(5, 1, lambda mine, theirs: "D" if mine == "DDDDD" else theirs, "C")


@family("double-resurrection", "Arnold's CoopSim 2015")
def double_resurrection() -> Machine:
    """Tit for tat that never makes the same move more than five times running."""
    return from_window(5, 1, lambda mine, theirs: {"CCCCC": "D", "DDDDD": "C"}.get(mine, theirs), "C")


@family("forgiving-tft", AXELROD_LIBRARY, "forgiving-tit-for-tat")
@rule()
def forgiving_tit_for_tat(view: Any) -> int:
    """Answers a defection only if the opponent has defected on more than a tenth of the turns."""
    return their_last(view) if 10 * view.their_defections > view.turn else C


@family("doubler", PRISON)
@rule()
def doubler(view: Any) -> int:
    """Answers a defection only if the opponent has cooperated at most twice as often as defected."""
    return their_last(view) if 3 * view.their_defections >= view.turn else C


@family("dynamic-two-tits-for-tat", AXELROD_LIBRARY)
@rule()
def dynamic_two_tits_for_tat(view: Any) -> int:
    """For two turns after a defection, cooperates only as often as the opponent has so far."""
    if their_last(view) == D or (view.turn > 1 and view.theirs[-2] == D):
        return cooperate_with(view, 1 - view.their_defections / view.turn)
    return C


@family("omega-tft", "Slany and Kienreich 2007")
@rule(memory=2)
def omega_tit_for_tat(view: Any, deadlock_threshold: Count = 3, randomness_threshold: Count = 8) -> int:
    """Tit for tat that ends an echo of alternating moves with two Cs, and defects against erratic play."""
    echoes, erratic, memory, theirs = 0, 1, view.memory, their_last(view)
    if view.turn < 2:
        return theirs
    if memory[echoes] >= deadlock_threshold:
        memory[echoes] = memory[echoes] + 1 if memory[echoes] == deadlock_threshold else 0
        return C
    changed = theirs != view.theirs[-2]
    memory[erratic] += changed + (theirs != view.mine[-1]) - (theirs == C and not changed)
    if memory[erratic] >= randomness_threshold:
        return D
    memory[echoes] = (memory[echoes] + 1) * changed
    return theirs


@contrite("contrite-tft", "Wu and Axelrod 1995", "contrite-tit-for-tat")
def contrite_tit_for_tat() -> Machine:
    """Tit for tat that, after its own slip against a C, lets the answer pass once it has cooperated."""

    def step(mine: str, theirs: str, meant: str, sorry: bool) -> State:
        if sorry and mine == "C":
            return "C", "C", False
        return theirs, theirs, sorry or meant + mine + theirs == "CDC"

    return from_steps(("C", "C", False), step)


@contrite("contrite-tft-paper", "Wu and Axelrod 1995")
def contrite_as_published() -> Machine:
    """Wronged, it defects until the other cooperates; at fault, it cooperates until a C gets through."""

    def step(mine: str, theirs: str, mood: str) -> State:
        if mood == "content":
            mood = {"CD": "provoked", "DC": "contrite"}.get(mine + theirs, mood)
        elif (theirs if mood == "provoked" else mine) == "C":
            mood = "content"
        return defect_if(mood == "provoked"), mood

    return from_steps(("C", "content"), step)


@contrite("remorse", "Boerlijst, Nowak and Sigmund 1997")
def remorse() -> Machine:
    """Cooperates only after mutual cooperation, or when a defection without cause has cost it its standing."""

    def step(mine: str, theirs: str, i_stand: bool, they_stand: bool) -> State:
        i_stand, they_stand = (
            mine == "C" or (i_stand and not they_stand),
            theirs == "C" or (they_stand and not i_stand),
        )
        return defect_if(i_stand and mine + theirs != "CC"), i_stand, they_stand

    return from_steps(("C", True, True), step)


@rule()
def _until_the_end(view: Any, copies: bool = True, patience: int = 0, ending: int = 1) -> int:
    if in_last_turns(view, ending) or 0 < patience <= view.their_defections:
        return D
    return their_last(view) if copies else C


endgame.add("alexei", _LESS_WRONG, "Tit for tat that defects on the last turn.", _until_the_end)
endgame.add(
    "eugine-nier",
    _LESS_WRONG,
    "Tit for tat that defects on the last turn, and for ever after five defections.",
    partial(_until_the_end, patience=5),
)
endgame.add(
    "backstabber",
    AXELROD_LIBRARY,
    "Forgives three defections but never a fourth, and defects on the last two turns.",
    partial(_until_the_end, copies=False, patience=4, ending=2),
)


@endgame("double-crosser", AXELROD_LIBRARY)
@rule(memory=1)
def double_crosser(view: Any) -> int:
    """Backstabber, but tit for two tats from turn 8 to 180 if the opponent's first seven moves were kind."""
    if view.turn == 7:
        view.memory[0] = view.their_defections == 0
    if in_last_turns(view, 2):
        return D
    if view.memory[0] and view.turn < 180:
        return their_last(view) if view.theirs[-2] == D else C
    return D if view.their_defections > 3 else C


@endgame("michaelos", _LESS_WRONG)
@rule(memory=1)
def michaelos(view: Any) -> int:
    """Tit for tat that defects last, and, whenever its D meets a C, turns to defection for good half the time."""
    if view.turn and not view.memory[0] and view.mine[-1] == D and view.theirs[-1] == C:
        view.memory[0] = view.random() < 0.5
    return D if view.memory[0] or in_last_turns(view, 1) else their_last(view)
