"""One turn of a team, written to compile.

From the cell `at`, its memory holds each member's vote, each one's score, the member drawn, and each
machine's state. Machines come first among the members.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.engine.perspective import C, D
from arena.engine.streams import draw, half, pick, uniform
from arena.jit.kernels import kernel
from arena.jit.pointers import floats_at, ints_at
from arena.strategies.parts import nestable

METHODS = ("majority", "minority", "best", "lottery", "once")
MAJORITY, MINORITY, BEST, LOTTERY, ONCE = range(len(METHODS))

Ask = Callable[[Any], None]

_UNSET = np.zeros(0)
_ROUNDING = 1e-12


def chaired(asks: list[Ask]) -> Callable[..., int]:
    """The function of a team in which each of `asks` takes the vote of a member that is not a machine."""
    ask_all = _in_turn(asks)

    def chair(
        view: Any,
        at: int = 0,
        method: int = 0,
        shares: Any = _UNSET,
        own_histories: bool = False,
        plays: Any = _UNSET,
        targets: Any = _UNSET,
        branches: Any = _UNSET,
        machines: int = 0,
    ) -> int:
        cells, key = view.memory[at:], int(view.random() * 2.0**52)
        mine, theirs = (view.mine[-1], view.theirs[-1]) if view.turn else (0, 0)
        if method == BEST and view.turn:
            _score(cells, len(shares), view.payoffs[C, theirs], view.payoffs[D, theirs])
        _poll(
            cells, len(shares), machines, -1 if own_histories else mine, theirs, key, plays, targets, branches
        )
        ask_all(view)
        return _count(cells, method, shares, key, view.turn)

    return nestable(chair)


def asking(act: Callable[[Any], Any], vote_at: int, store_at: int, size: int) -> Ask:
    """Takes a function's vote, with its `size` cells moved to the front of memory meanwhile."""

    def ask(view: Any) -> None:
        memory = view.memory
        for cell in range(size):
            memory[cell] = memory[store_at + cell]
        vote = act(view)
        if vote != C and vote != D:
            raise ValueError("a member of the team returned neither C nor D")
        memory[vote_at] = vote
        for cell in range(size):
            memory[store_at + cell] = memory[cell]

    return nestable(ask)


def _in_turn(asks: list[Ask]) -> Ask:
    if len(asks) < 2:
        return asks[0] if asks else _nobody
    first, second = _in_turn(asks[: len(asks) // 2]), _in_turn(asks[len(asks) // 2 :])

    def both(view: Any) -> None:
        first(view)
        second(view)

    return nestable(both)


def _nobody(view: Any) -> None:
    return


@kernel
def _score(cells: Floats, count: int, kind: float, harsh: float) -> None:
    for member in range(count):
        cells[count + member] += kind * (1 - cells[member]) + harsh * cells[member]


@kernel
def _poll(
    cells: Floats,
    count: int,
    machines: int,
    mine: int,
    theirs: int,
    key: int,
    plays: Ints,
    targets: Ints,
    branches: Ints,
) -> None:
    """Move each machine on and take its vote. With `mine` below 0, each goes by its own last vote."""
    width = len(targets) // (4 * len(plays)) if machines else 0
    # Raw pointers and no branch on a vote, since this loop is most of a large team's time.
    votes, states = floats_at(cells.ctypes.data), floats_at(cells.ctypes.data + 8 * (2 * count + 1))
    play, target = ints_at(plays.ctypes.data), ints_at(targets.ctypes.data)
    own, seen = 2 * (mine < 0), 2 * max(mine, 0) + theirs
    for member in range(machines):
        bits = draw(key, member)
        row = 4 * int(states[member]) + own * int(votes[member]) + seen
        if width > 1:
            row = row * width + pick(branches, row * width, width, half(bits, 32))
        state = target[row]
        states[member], votes[member] = state, -((play[state] - 1 - half(bits, 0)) >> 63)


@kernel
def _count(cells: Floats, method: int, shares: Floats, key: int, turn: int) -> int:
    count = len(shares)
    if method >= LOTTERY:
        if method == LOTTERY or not turn:
            left = uniform(key, -1)
            for member in range(count):
                if left >= 0 and shares[member] > 0:
                    cells[2 * count] = member
                left -= shares[member]
        return int(cells[int(cells[2 * count])])
    if method == BEST:
        best, dissent = cells[count], 0
        for member in range(count):
            best = max(best, cells[count + member])
        for member in range(count):
            dissent += (cells[count + member] == best) & (cells[member] == 0)
        return int(dissent == 0)
    lead = -0.5
    for member in range(count):
        lead += shares[member] * cells[member]
    return int((lead if method == MAJORITY else -lead) > _ROUNDING)
