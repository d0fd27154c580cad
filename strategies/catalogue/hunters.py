"""Strategies that cooperate until they recognise their prey, alone or in a pack."""

from functools import partial
from typing import Any

from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.engine.rule import Rule
from arena.strategies.automata import State, defect_if, from_steps
from arena.strategies.declaring import AXELROD_LIBRARY, Family, rule, their_last

family, team = Family("hunter"), Family("team")

# Each hunter has its own cells, so that a pack can share one memory.
_CYCLE, _LATE_CYCLE, _LATE_BROKEN, _ECHOES, _ALTERNATES = 0, 1, 2, 3, 5
_STEADY_SUMS, _STEADY_COUNTED, _STEADY_DEFECTIONS, _RANDOM_DEFECTIONS, _RANDOM_VOTES, _CELLS = (
    6,
    9,
    12,
    13,
    14,
    16,
)
_VOTES_A_CELL, _VOTE_CELLS = 32, 512
_PERIODS = 0b1111111111000


def _only(move: str) -> Machine:
    def step(mine: str, theirs: str, run: int) -> State:
        run = min(run + 1, 4) if theirs == move and run >= 0 else -1
        return defect_if(run == 4), run

    return from_steps(("C", 0), step)


for _prey, _move in ("cooperator", "C"), ("defector", "D"):
    family.add(
        f"{_prey}-hunter",
        AXELROD_LIBRARY,
        f"From turn 5, defects as long as the opponent has played only {_move}.",
        partial(_only, _move),
    )


@family("alternator-hunter", AXELROD_LIBRARY)
def alternator_hunter() -> Machine:
    """Defects for ever if the opponent's first six moves alternate."""

    def step(mine: str, theirs: str, before: str, run: int) -> State:
        if run == 6:
            return "D", "", 6
        return ("C", "", -1) if run < 0 or theirs == before else (defect_if(run == 5), theirs, run + 1)

    return from_steps(("C", "", 0), step)


def repeats(view: Any, start: int, period: int) -> bool:
    """Whether the opponent's moves from turn `start` have that period."""
    theirs, turn = view.theirs, start + period
    while turn < view.turn and theirs[turn] == theirs[turn - period]:
        turn += 1
    return bool(turn >= view.turn)


def _live_periods(view: Any, cell: int, start: int) -> int:
    """The periods from 3 to 12, as bits, that their moves from `start` have kept for two whole cycles."""
    broken, seen = int(view.memory[cell]), view.turn - start
    if broken == _PERIODS or seen < 4:
        return 0
    theirs = view.theirs
    for period in range(3, min(seen, 13)):
        if theirs[-1] != theirs[-1 - period]:
            broken |= 1 << period
    view.memory[cell] = broken
    return _PERIODS & ~broken & ((2 << min(seen >> 1, 12)) - 1)


def _sees_cycle(view: Any) -> bool:
    if view.memory[_CYCLE] >= 0 and _live_periods(view, _CYCLE, 0) and 0 < view.their_defections < view.turn:
        view.memory[_CYCLE] = -1
    return bool(view.memory[_CYCLE] < 0)


def _sees_late_cycle(view: Any) -> bool:
    live = _live_periods(view, _LATE_BROKEN, 10)
    if view.turn % 10 == 0 and view.their_defections:
        view.memory[_LATE_CYCLE] = live
    return bool(view.memory[_LATE_CYCLE])


def _sees_chance(view: Any, before_last: int, defections: float) -> bool:
    """`before_last` is the hunter's move two turns ago, and `defections` its count of them."""
    if view.turn > 1:
        view.memory[_ECHOES + before_last] += view.theirs[-1] == before_last
    cooperations = view.turn - defections
    after_c = cooperations <= 5 or cooperations < 4 * view.memory[_ECHOES] < 3 * cooperations
    after_d = defections <= 5 or defections < 4 * view.memory[_ECHOES + 1] < 3 * defections
    return bool(view.turn > 10 and after_c and after_d)


def _sees_steady_rate(view: Any, defections: float, recorded: int) -> bool:
    """The hunter's first `recorded` moves are its votes in memory, and the rest are the moves played."""
    memory, turn = view.memory, view.turn
    for mark in range(3):
        counted = int(memory[_STEADY_COUNTED + mark])
        if counted < (turn * (mark + 1)) >> 2:
            own = view.mine[counted]
            if counted < recorded:
                own = (int(memory[_CELLS + counted // _VOTES_A_CELL]) >> (counted % _VOTES_A_CELL)) & 1
            memory[_STEADY_SUMS + mark] += 2 - own - view.theirs[counted]
            memory[_STEADY_COUNTED + mark] += 1
    if turn < 8 or not 0 < view.their_defections < turn:
        return False
    half, whole = turn >> 1, 2 * turn - defections - view.their_defections
    early = 0.5 * memory[_STEADY_SUMS + 1] / half
    middle = 0.5 * (memory[_STEADY_SUMS + 2] - memory[_STEADY_SUMS]) / (((3 * turn) >> 2) - (turn >> 2))
    late = 0.5 * (whole - memory[_STEADY_SUMS + 1]) / (turn - half)
    return bool(abs(early - middle) < 0.2 and abs(early - late) < 0.2)


@family("cycle-hunter", AXELROD_LIBRARY)
@rule(memory=_CELLS)
def cycle_hunter(view: Any) -> int:
    """Defects for ever once the opponent has opened with the same mixed 3 to 12 moves twice."""
    return _sees_cycle(view)


@family("eventual-cycle-hunter", AXELROD_LIBRARY)
@rule(memory=_CELLS)
def eventual_cycle_hunter(view: Any) -> int:
    """Every ten turns, decides to defect if an opponent who has defected has been periodic since turn 11."""
    return _sees_late_cycle(view)


@family("random-hunter", AXELROD_LIBRARY)
@rule(memory=_CELLS)
def random_hunter(view: Any) -> int:
    """From turn 12, defects while the opponent echoes each of its moves between 25% and 75% of the time."""
    return _sees_chance(view, view.mine[-2] if view.turn > 1 else C, float(view.my_defections))


@family("math-constant-hunter", AXELROD_LIBRARY)
@rule(memory=_CELLS)
def math_constant_hunter(view: Any) -> int:
    """Defects against mixed play whose rate of cooperation is about the same early, midway and late."""
    return _sees_steady_rate(view, float(view.my_defections), 0)


def _pack(view: Any, hunts_cooperators: bool = False) -> int:
    """Each hunter takes its own votes for the moves played."""
    memory, turn, recorded = view.memory, view.turn, _VOTES_A_CELL * _VOTE_CELLS
    if turn == 6:
        memory[_ALTERNATES] = view.theirs[0] != view.theirs[1] and repeats(view, 0, 2)
    chance = _sees_chance(view, int(memory[_RANDOM_VOTES + (turn & 1)]), memory[_RANDOM_DEFECTIONS])
    memory[_RANDOM_VOTES + (turn & 1)] = chance
    memory[_RANDOM_DEFECTIONS] += chance
    if turn > recorded:
        memory[_STEADY_DEFECTIONS] += view.mine[-1]
    steady = _sees_steady_rate(view, memory[_STEADY_DEFECTIONS], recorded)
    if steady and turn < recorded:
        memory[_STEADY_DEFECTIONS] += 1
        memory[_CELLS + turn // _VOTES_A_CELL] += 1 << (turn % _VOTES_A_CELL)
    constant = turn >= 4 and (
        view.their_defections == turn or (hunts_cooperators and not view.their_defections)
    )
    cyclic = _sees_cycle(view) | _sees_late_cycle(view)
    if chance or steady or constant or cyclic or memory[_ALTERNATES]:
        return D
    return their_last(view) if turn > 100 else C


_pack_rule: Rule = rule(memory=_CELLS + _VOTE_CELLS)(_pack)

team.add(
    "meta-hunter",
    AXELROD_LIBRARY,
    "Defects if any hunter but cooperator-hunter would; otherwise cooperates, or after turn 101 plays tit for tat.",
    _pack_rule,
)
team.add(
    "meta-hunter-aggressive",
    AXELROD_LIBRARY,
    "Defects if any of the seven hunters would; otherwise cooperates, or after turn 101 plays tit for tat.",
    partial(_pack_rule, hunts_cooperators=True),
)
