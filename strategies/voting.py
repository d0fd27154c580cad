"""One turn of a team, written to compile.

From the cell `at`, its memory holds each member's vote, each one's score, the member drawn, and each
machine's state. Machines come first among the members.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.engine.perspective import C, D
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
        cooperation: Any = _UNSET,
        targets: Any = _UNSET,
        chances: Any = _UNSET,
        machines: int = 0,
    ) -> int:
        memory, count = view.memory, len(shares)
        mine, theirs = (view.mine[-1], view.theirs[-1]) if view.turn else (0, 0)
        if method == BEST and view.turn:
            kind, harsh = view.payoffs[C, theirs], view.payoffs[D, theirs]
            for member in range(at, at + count):
                memory[member + count] += harsh if memory[member] else kind
        for member in range(machines):
            cell = at + 2 * count + 1 + member
            state, joint = (
                int(memory[cell]),
                2 * (int(memory[at + member]) if own_histories else mine) + theirs,
            )
            branch = 0 if chances.shape[2] == 1 else _drawn(view, chances[state, joint])
            state = targets[state, joint, branch]
            memory[cell], memory[at + member] = state, view.random() >= cooperation[state]
        ask_all(view)
        return _counted(view, at, method, shares)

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


def _drawn(view: Any, chances: Any) -> int:
    left, chosen = view.random(), 0
    for index in range(len(chances)):
        if left >= 0 and chances[index] > 0:
            chosen = index
        left -= chances[index]
    return chosen


def _counted(view: Any, at: int, method: int, shares: Any) -> int:
    memory, count = view.memory, len(shares)
    if method >= LOTTERY:
        if method == LOTTERY or not view.turn:
            memory[at + 2 * count] = _drawn(view, shares)
        return int(memory[at + int(memory[at + 2 * count])])
    if method == BEST:
        kind = harsh = -np.inf
        for member in range(at, at + count):
            score = memory[member + count]
            kind = max(kind, -np.inf if memory[member] else score)
            harsh = max(harsh, score if memory[member] else -np.inf)
        return C if kind >= harsh else D
    lead = -0.5
    for member in range(count):
        lead += shares[member] * memory[at + member]
    return D if (lead if method == MAJORITY else -lead) > _ROUNDING else C
