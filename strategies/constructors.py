"""Machines from short descriptions. They think in C and D, so they fit any game that has those roles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.arguments import float_array, probability
from arena.core.calls import spell_call
from arena.core.errors import InputError
from arena.core.exact import Number
from arena.engine.machine import Machine
from arena.engine.perspective import Perspective
from arena.games.stochastic import StochasticGame

MAX_DEPTH = 10


def role_machine(cooperation: Any, next_state: Any, name: str = "machine", start: Any = 0) -> Machine:
    """A machine from each state's chance of C, and `next_state[state, mine, theirs]`."""
    chances = float_array(cooperation, "the chances of C")
    return Machine(np.stack([chances, 1 - chances], axis=-1), next_state, name, start=start, roles=True)


def memory_one(
    cc: Number, cd: Number, dc: Number, dd: Number, first: Number = 1, name: str | None = None
) -> Machine:
    """The chance of C after each last round, my move first, and on the first turn.

    >>> memory_one(1, 0, 0, 1).name
    'memory-one(cc=1, cd=0, dc=0, dd=1, first=1)'
    """
    given = {"cc": cc, "cd": cd, "dc": dc, "dd": dd, "first": first}
    *after, opening = (probability(value, key) for key, value in given.items())
    return memory_n(after, opening, name or spell_call("memory-one", given))


def memory_n(chances: Any, first: Number | Sequence[Number] = 1, name: str | None = None) -> Machine:
    """The chance of C after each of the 4**n histories of the last n rounds.

    Histories are in the order CC, CD, DC, DD (my move first), the oldest round varying slowest.
    `first` is the chance of C on the first n turns: one for all, or one for each.
    """
    table = float_array(chances, "chances").ravel()
    depth = (len(table).bit_length() - 1) // 2
    if len(table) != 4**depth or not 1 <= depth <= MAX_DEPTH:
        raise InputError(
            f"there are {len(table)} chances; give 4, 16, 64 or another power of 4, up to 4**{MAX_DEPTH}"
        )
    for extreme in (table.min(), table.max()):
        probability(extreme, "a chance of C")
    opening = [probability(chance, "first") for chance in np.ravel(np.array(first, dtype=object))]
    if len(opening) not in (1, depth):
        raise InputError(
            f"first has {len(opening)} chances; give one, or one for each of the first {depth} turns"
        )
    # One state for each history shorter than n, level by level, and then one for each full history.
    cooperation, targets = [], []
    for level, chance in enumerate([*np.broadcast_to(opening, depth), table]):
        following = min(level + 1, depth)
        cooperation.append(np.broadcast_to(chance, 4**level))
        targets.append((4**following - 1) // 3 + np.arange(4 ** (level + 1)) % 4**following)
    return role_machine(
        np.concatenate(cooperation), np.concatenate(targets).reshape(-1, 2, 2), name or f"memory-{depth}"
    )


def cycle(moves: str, name: str | None = None) -> Machine:
    """Repeat moves such as "CCD", whatever happens."""
    word = letters(moves, "the cycle")
    following = (np.arange(len(word)) + 1) % len(word)
    cooperation = [letter == "C" for letter in word]
    return role_machine(cooperation, following.reshape(-1, 1, 1), name or f"cycle(moves={word})")


def letters(moves: object, what: str) -> str:
    word = str(moves).upper()
    if not word or set(word) - {"C", "D"}:
        raise InputError(f'{what} is {moves!r}; give the letters C and D, as in "CCD"')
    return word


def dilemma_payoffs(game: StochasticGame, seat: int) -> tuple[Any, Any]:
    """My payoffs and theirs after CC, CD, DC and DD, in the game's likeliest first state."""
    if game.cooperation is None:
        raise InputError("it needs to know which action is cooperation and which punishment")
    view, state = Perspective(game, seat, roles=True), game.start.argmax()
    return view.payoffs[state].ravel(), view.their_payoffs[state].ravel()
