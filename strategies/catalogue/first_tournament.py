"""The entries in Axelrod's first tournament, but for tft, grim (Friedman) and random.

The programs are lost, so these are readings of the descriptions in Axelrod (1980). A plain name gives
the reading of Axelrod-Python; a name ending in -paper follows the text where that reading leaves it.
"""

import math
from functools import partial
from typing import Any

from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.strategies.automata import Choice, State, defect_if, from_steps, from_window
from arena.strategies.catalogue.grudgers import escalating, grudge
from arena.strategies.constructors import memory_one
from arena.strategies.declaring import Chance, Family, Short, in_last_turns, rule, their_last, variant

family = Family("axelrod-first")

_SOURCE = "Axelrod 1980"
# Chi-squared at 5%, for one and two degrees of freedom.
_CRITICAL_1, _CRITICAL_2 = 3.841458820694124, 5.991464547107979
_NYDEGGER_DEFECTS = {1, 6, 7, 17, 22, 23, 26, 29, 30, 31, 33, 38, 39, 45, 49, 54, 55, 58, 61}


def _looks_like_a_coin(defections: float, moves: float) -> bool:
    excess = 2 * defections - moves
    return excess * excess <= _CRITICAL_1 * moves


def far_from_a_coin(defections: float, moves: float) -> bool:
    """By three standard deviations or more."""
    return abs(2 * defections - moves) >= 3 * math.sqrt(moves)


@rule(memory=6)
def _tideman_and_chieruzzi(view: Any, by_runs: bool = False) -> int:
    forgotten, defections, length, owed, restarted, restarting, memory = 0, 1, 2, 3, 4, 5, view.memory
    if in_last_turns(view, 2):
        return D
    if not view.turn:
        return C
    theirs, turn = view.theirs[-1], view.turn + 1
    memory[defections] += theirs
    if memory[restarting]:
        memory[restarting] = 0
        return C
    lead = view.my_score - view.their_score
    after_d = view.turn > 1 and view.theirs[-2] == D and turn > memory[restarted] + 2
    due = not memory[restarted] or turn - memory[restarted] >= 20
    willing = theirs == C or (by_runs and after_d)
    if due and willing and lead - memory[forgotten] >= 10 and not in_last_turns(view, 10):
        moves = turn - memory[restarted] if by_runs and memory[restarted] else view.turn
        if far_from_a_coin(memory[defections], float(moves)):
            memory[forgotten] = lead if by_runs else 0
            memory[defections] = memory[length] = memory[owed] = 0
            memory[restarted], memory[restarting] = turn, 1
            return C
    if by_runs and theirs == D:
        memory[length] += not after_d
        memory[owed] = memory[length]
    elif theirs == D and not memory[owed]:
        memory[length] += 1
        memory[owed] = memory[length]
    if not memory[owed]:
        return C
    memory[owed] -= 1
    return D


family.add(
    "tideman-and-chieruzzi",
    _SOURCE,
    "Punishes each offence one turn longer, gives an opponent who is far behind a fresh start, and ends D, D.",
    _tideman_and_chieruzzi,
    "first-by-tideman-and-chieruzzi",
)
family.add(
    "tideman-and-chieruzzi-paper",
    _SOURCE,
    "Tideman-and-chieruzzi as tit for tat, with one more punishment for each run of Ds, and scores that restart.",
    partial(_tideman_and_chieruzzi, by_runs=True),
)


def _nydegger(weights: tuple[int, int, int]) -> Machine:
    def choose(mine: str, theirs: str) -> str:
        if len(theirs) < 3:
            return "D" if theirs == "DC" and (mine == "CD" or weights[0] == 1) else theirs[-1]
        points = [(own == "D") + 2 * (other == "D") for own, other in zip(mine, theirs, strict=True)]
        return defect_if(sum(map(math.prod, zip(weights, points, strict=True))) in _NYDEGGER_DEFECTS)

    return from_window(3, 3, choose, "C")


family.add(
    "nydegger",
    _SOURCE,
    "Much like tit for tat for three turns, then looks the last three rounds up in a table, newest first.",
    partial(_nydegger, (1, 4, 16)),
    "first-by-nydegger",
)
family.add(
    "nydegger-paper",
    _SOURCE,
    "Nydegger with its table read oldest round first.",
    partial(_nydegger, (16, 4, 1)),
)
family.add(
    "grofman",
    _SOURCE,
    "Cooperates, but only with chance 2/7 after unlike moves.",
    partial(memory_one, 1, 2 / 7, 2 / 7, 1),
    "first-by-grofman",
)
family.add(
    "shubik",
    _SOURCE,
    "Answers the nth defection against its cooperation with n of its own.",
    partial(escalating, calm=0, needs_my_c=True),
    "first-by-shubik",
)


@rule(memory=5)
def _stein_and_rapoport(view: Any, by_transitions: bool = False) -> int:
    verdict, counts = 4, view.memory
    if by_transitions and view.turn > 1:
        counts[2 * view.theirs[-2] + view.theirs[-1]] += 1
    if view.turn % 15 == 14 and by_transitions:
        statistic = 0.0
        for row in 0, 2:
            statistic += (counts[row] - counts[row + 1]) ** 2 / max(counts[row] + counts[row + 1], 1.0)
        counts[verdict] = statistic <= _CRITICAL_2
    elif view.turn % 15 == 14:
        counts[verdict] = _looks_like_a_coin(float(view.their_defections), float(view.turn))
    if counts[verdict] or in_last_turns(view, 2):
        return D
    return their_last(view) if view.turn >= 4 else C


family.add(
    "stein-and-rapoport",
    _SOURCE,
    "Four Cs, then tit for tat, ending D, D; it defects while a test every 15 turns finds as many Cs as Ds.",
    _stein_and_rapoport,
    "first-by-stein-and-rapoport",
)
family.add(
    "stein-and-rapoport-paper",
    _SOURCE,
    "Stein-and-rapoport that tests the opponent's transitions, so that alternation does not look random.",
    partial(_stein_and_rapoport, by_transitions=True),
)


@family("davis", _SOURCE, "first-by-davis")
def davis(rounds_to_cooperate: Short = 10) -> Machine:
    """Cooperates at first, then defects for ever if the opponent has ever defected."""
    return grudge("C" * rounds_to_cooperate)


@family("graaskamp", _SOURCE, "first-by-graaskamp")
@rule(memory=4)
def graaskamp(view: Any) -> int:
    """Tit for tat with a D on turn 51; from 57, D against chance, tit for tat against its like, else C with rare Ds."""
    random, unlike_tft, unlike_me, next_defection, memory = 0, 1, 2, 3, view.memory
    if view.turn:
        memory[unlike_tft] += view.turn > 1 and view.theirs[-1] != view.mine[-2]
        memory[unlike_me] += view.theirs[-1] != view.mine[-1]
    if view.turn < 56:
        return D if view.turn == 50 else their_last(view)
    if memory[random] or _looks_like_a_coin(float(view.their_defections), float(view.turn)):
        memory[random] = 1
        return D
    if not memory[unlike_tft] or not memory[unlike_me]:
        return their_last(view)
    due = view.turn == memory[next_defection]
    if due or not memory[next_defection]:
        memory[next_defection] = view.turn + 5 + int(10 * view.random())
    return D if due else C


@rule(memory=4)
def _downing(view: Any, from_a_half: bool = False) -> int:
    repaid, tried, memory, payoffs = 0, 2, view.memory, view.payoffs
    if view.turn > (1 if from_a_half else 0):
        cause = view.mine[-2] if view.turn > 1 else C
        memory[repaid + cause] += view.theirs[-1] == C
        memory[tried + cause] += 1
    if from_a_half:
        after_c = (memory[repaid + C] + 0.5) / (memory[tried + C] + 1)
        after_d = (memory[repaid + D] + 0.5) / (memory[tried + D] + 1)
    elif view.turn < 2:
        return D
    else:
        after_c = memory[repaid + C] / (view.turn - view.my_defections + 1)
        after_d = memory[repaid + D] / max(view.my_defections, 2)
    kind = after_c * payoffs[C, C] + (1 - after_c) * payoffs[C, D]
    harsh = after_d * payoffs[D, C] + (1 - after_d) * payoffs[D, D]
    if kind == harsh:
        return D if view.turn and view.mine[-1] == C else C
    return C if kind > harsh else D


family.add(
    "downing",
    _SOURCE,
    "Defects twice, then plays the move that would pay best for ever, by how often each has been met with C.",
    _downing,
    "first-by-downing",
)
family.add(
    "downing-paper",
    _SOURCE,
    "Downing whose two estimates start from a half, with the weight of one observation.",
    partial(_downing, from_a_half=True),
)


@family("feld", _SOURCE, "first-by-feld")
def feld(start_coop_prob: Chance = 1.0, end_coop_prob: Chance = 0.5, rounds_of_decay: Short = 200) -> Machine:
    """Tit for tat whose chance of returning a C falls steadily, by default to a half by turn 200."""

    def step(mine: str, theirs: str, turn: int) -> State:
        turn = min(turn + 1, rounds_of_decay)
        gone = turn / rounds_of_decay if rounds_of_decay else 1
        return "D" if theirs == "D" else start_coop_prob + (end_coop_prob - start_coop_prob) * gone, turn

    return from_steps(("C", 0), step)


@family("joss", _SOURCE, "first-by-joss", "hard-joss", "burn-both-ends")
def joss(p: Chance = 0.9) -> Machine:
    """Tit for tat that returns a C only with chance p."""
    return memory_one(p, 0, p, 0)


@family("tullock", _SOURCE, "first-by-tullock")
def tullock() -> Machine:
    """Cooperates 11 times, then ten points less often than the opponent did in the last ten turns."""

    def choose(mine: str, theirs: str) -> Choice:
        return max(theirs.count("C") - 1, 0) / 10

    return from_window(0, 10, choose, "C" * 11)


variant.add(
    "anonymous",
    _SOURCE,
    "Cooperates with a chance drawn each turn from 0.3 to 0.7, which comes to a fair coin.",
    partial(memory_one, 0.5, 0.5, 0.5, 0.5, 0.5),
    "first-by-anonymous",
    "name-withheld",
)
