"""Machines from rules about C and D. A move is "C", "D", or the chance of C."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from arena.core.errors import StrategyError
from arena.engine.machine import Machine
from arena.solvers.repeated.handling import minimise

MAX_STATES = 20_000

Choice = str | float
State = tuple[Any, ...]
Step = Callable[..., State | list[tuple[float, State]]]


class TooManyStatesError(StrategyError):
    """A rule remembers more than a machine can hold."""


def from_steps(start: State, step: Step, opening: str = "", *, max_states: int = MAX_STATES) -> Machine:
    """The smallest machine that follows a step function, also after mistakes.

    A state is a tuple of its move and whatever else it remembers. `step(mine, theirs, *remembered)`
    gives the next one, or a list of (chance, state). The `opening` overrides the first moves, while
    the steps go on.

    >>> two_strikes = lambda mine, theirs, n: ("D", 2) if n + (theirs == "D") > 1 else ("C", n + (theirs == "D"))
    >>> from_steps(("C", 0), two_strikes).state_count
    3
    """
    states, numbers = [(0, start)], {(0, start): 0}
    rows = []
    for turn, state in states:
        for mine, theirs in product("CD", repeat=2):
            outcome = step(mine, theirs, *state[1:])
            row = []
            for chance, following in outcome if isinstance(outcome, list) else [(1.0, outcome)]:
                key = (min(turn + 1, len(opening)), following)
                if chance and numbers.setdefault(key, len(states)) == len(states):
                    states.append(key)
                row.append((numbers[key] if chance else 0, chance))
            rows.append(row)
        if len(states) > max_states:
            raise TooManyStatesError(
                f"it needs a machine of more than {max_states:,} states; ask for less memory"
            )
    width = max(map(len, rows))
    table = np.array([row + [(0, 0.0)] * (width - len(row)) for row in rows]).reshape(-1, 2, 2, width, 2)
    moves = [opening[turn : turn + 1] or state[0] for turn, state in states]
    cooperation = np.array([move == "C" if isinstance(move, str) else move for move in moves], dtype=float)
    play = np.stack([cooperation, 1 - cooperation], axis=1)
    if width == 1:
        return minimise(Machine(play, table[..., 0, 0], roles=True))
    return minimise(Machine(play, table[..., 0], chances=table[..., 1], roles=True))


def from_window(own: int, other: int, choose: Callable[[str, str], Choice], opening: str = "") -> Machine:
    """The machine that plays `choose(mine, theirs)` on my last `own` moves and their last `other`.

    Both are text such as "CCD", oldest first, and shorter early in the match.
    """

    def step(mine: str, theirs: str, my_past: str, their_past: str) -> State:
        my_past, their_past = last(my_past + mine, own), last(their_past + theirs, other)
        return choose(my_past, their_past), my_past, their_past

    return from_steps((opening[:1] or choose("", ""), "", ""), step, opening)


def from_graph(first: str, **states: tuple[Choice, str, str]) -> Machine:
    """The machine whose named states are (move, state after their C, state after their D)."""

    def step(mine: str, theirs: str, name: str) -> State:
        following = states[name][1] if theirs == "C" else states[name][2]
        return states[following][0], following

    return from_steps((states[first][0], first), step)


def last(moves: str, count: int) -> str:
    return moves[-count:] if count else ""


def flipped(move: str) -> str:
    return "D" if move == "C" else "C"


def defect_if(condition: object) -> str:
    return "D" if condition else "C"
