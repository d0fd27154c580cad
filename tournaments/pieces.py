"""The units of work: some pairings, and one block of repetitions."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.core.arrays import Ints

# Blocks are fixed, and merge in order, so the way that work is shared never changes a bit.
BLOCK = 1024


@dataclass(frozen=True)
class Piece:
    """`pairings` are row numbers in the schedule."""

    pairings: Ints
    repetitions: range

    @property
    def matches(self) -> int:
        return len(self.pairings) * len(self.repetitions)


def cut(pairings: Ints, repetitions: int, matches_each: float) -> Iterator[Piece]:
    """Pieces of about `matches_each` matches, block by block."""
    for first in range(0, repetitions, BLOCK):
        block = range(first, min(first + BLOCK, repetitions))
        step = max(1, int(matches_each / len(block)))
        for start in range(0, len(pairings), step):
            yield Piece(pairings[start : start + step], block)
