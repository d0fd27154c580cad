"""Strategies that go by the clock, or by a ratio, more than by the opponent."""

import math
from functools import partial
from typing import Any

from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.strategies.automata import State, from_steps
from arena.strategies.constructors import cycle
from arena.strategies.declaring import AXELROD_LIBRARY, PRISON, Family, cooperate_with, rule, their_last

family = Family("sequence")

for _moves in "DC", "CCD", "DDC", "CCCD", "CCCCCD", "CCCDCD":
    family.add(
        f"cycler-{_moves.lower()}",
        "Mittal and Deb 2009" if len(_moves) == 3 else AXELROD_LIBRARY,
        f"Repeats {', '.join(_moves)}.",
        partial(cycle, _moves),
    )


@family("anti-cycler", AXELROD_LIBRARY)
@rule(memory=2)
def anti_cycler(view: Any) -> int:
    """Opens C, D, D, then plays CD, CCD, CCCD and so on, so that it never repeats."""
    run, finished, memory = 0, 1, view.memory
    if view.turn < 3:
        return D if view.turn else C
    if memory[run] <= memory[finished]:
        memory[run] += 1
        return C
    memory[run], memory[finished] = 0, memory[finished] + 1
    return D


@rule()
def _thue_morse(view: Any, first: int = 1) -> int:
    bits: int = view.turn
    for shift in 32, 16, 8, 4, 2, 1:
        bits ^= bits >> shift
    return (bits & 1) ^ first


family.add(
    "thue-morse", AXELROD_LIBRARY, "Follows the Thue-Morse sequence: D, C, C, D, C, D, D, C, ...", _thue_morse
)
family.add(
    "thue-morse-inverse",
    AXELROD_LIBRARY,
    "Follows the Thue-Morse sequence from C: C, D, D, C, D, C, C, D, ...",
    partial(_thue_morse, 0),
)


@rule()
def _ratio(view: Any, ratio: float = 1.0) -> int:
    if not view.their_defections:
        return D if view.turn else C
    defections = view.my_defections + view.their_defections
    return D if 2 * view.turn - defections > ratio * defections else C


for _name, _value, _symbol in (
    ("golden", (1 + math.sqrt(5)) / 2, r"$\phi$"),
    ("pi", math.pi, r"$\pi$"),
    ("e", math.e, "$e$"),
):
    family.add(
        _name,
        AXELROD_LIBRARY,
        f"Cooperates, defects until the opponent does, then steers both players' Cs per D towards {_value:.3f}.",
        partial(_ratio, _value),
        _symbol,
    )


def _drifting(first: int, last: int) -> Machine:
    """The chance of C moves by a thousandth a turn, from `first` thousandths to `last`."""

    def step(mine: str, theirs: str, now: int) -> State:
        now += (now < last) - (now > last)
        return now / 1000, now

    return from_steps((first / 1000, first), step)


family.add("worse-and-worse", PRISON, "Defects on turn n with chance n/1000.", partial(_drifting, 999, 0))
family.add(
    "better-and-better", PRISON, "Cooperates on turn n with chance n/1000.", partial(_drifting, 1, 1000)
)


@family("knowledgeable-worse-and-worse", AXELROD_LIBRARY)
@rule()
def knowledgeable_worse_and_worse(view: Any) -> int:
    """Defects with a chance equal to the share of the match that has gone; never, if the end is unknown."""
    return cooperate_with(view, 1 - (view.turn + 1) / view.horizon) if view.horizon > 0 else C


@family("worse-and-worse-2", PRISON)
@rule()
def worse_and_worse_2(view: Any) -> int:
    """Tit for tat for 20 turns; then it cooperates on turn n with chance 20/n."""
    return their_last(view) if view.turn < 20 else cooperate_with(view, 20 / (view.turn + 1))


@family("self-steem", "Andre, Honovan, Felipe and Frederico 2013")
def self_esteem() -> Machine:
    """Rides a sine wave of ten turns: D at the crest, C in the trough, a coin at zero, tit for tat between."""

    def step(mine: str, theirs: str, phase: int) -> State:
        phase = (phase + 1) % 10
        mood = math.sin(2 * math.pi * phase / 10)
        return "D" if mood > 0.95 else "C" if mood < -0.95 else theirs if abs(mood) > 0.3 else 0.5, phase

    return from_steps((0.5, 0), step)
