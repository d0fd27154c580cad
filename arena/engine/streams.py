"""Random streams. A draw is a pure function of a key and a counter, so any match can be replayed.

The generator is SplitMix64 (Steele, Lea and Flood 2014). Keys nest: seed and labels give a
pairing's key, the repetition a match's key, and the purpose one stream of that match.
"""

import hashlib
import secrets
from typing import Any

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper, kernel

LENGTH, GAME, SIGNAL = 0, 1, 2
# Each of these is followed by one stream for every player, PURPOSES apart.
MOVES, BRANCHES, OWN = 3, 4, 5
PURPOSES = 3

# A move is settled by 32 bits, so one draw serves two players.
CERTAIN = 2**32


def settle_seed(seed: int | None) -> int:
    """The seed as given, or a fresh one that is short enough to type."""
    return secrets.randbelow(10**9) if seed is None else whole_number(seed, "seed", least=0)


def label_key(label: object) -> int:
    return int.from_bytes(hashlib.blake2b(str(label).encode(), digest_size=8).digest(), "little", signed=True)


def thresholds(chances: Floats) -> Ints:
    """Chances along the last axis, in the form that `pick` reads."""
    return np.ascontiguousarray(np.rint(np.cumsum(chances, axis=-1) * CERTAIN), dtype=np.int64)


@helper
def draw(key: int, counter: int) -> Any:
    """64 random bits, as a signed integer that can be the key of another stream."""
    z = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))


@helper
def half(bits: int, shift: int) -> int:
    """The 32 bits from place `shift`, which is 0 or 32."""
    return (bits >> shift) & (CERTAIN - 1)


@helper
def uniform(key: int, counter: int) -> Any:
    """A float in [0, 1)."""
    return (draw(key, counter) & (2**53 - 1)) * 2.0**-53


@kernel
def draw_at(key: int, counter: int) -> Any:
    """`draw`, for calls from Python."""
    return draw(key, counter)


@kernel
def uniform_at(key: int, counter: int) -> Any:
    """`uniform`, for calls from Python."""
    return uniform(key, counter)


@helper
def pick(table: Any, row: int, count: int, bits: int) -> int:
    """Which of the `count` thresholds from `table[row]` is the first above 32 random bits."""
    # A search without branches, since a random one would be mispredicted half the time.
    if count == 2:
        return int(bits >= table[row])
    choice = 0
    while count > 1:
        step = count >> 1
        choice += step & ((table[row + choice + step - 1] - 1 - bits) >> 63)
        count -= step
    return choice
