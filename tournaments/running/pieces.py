"""The units of work: some pairings, and a range of their repetitions."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.engine.lineup import Lineup

# Blocks are fixed, and merge in order, so the way that work is shared never changes a bit.
BLOCK = 1024
_MOST_ROWS = 20_000


@dataclass(frozen=True)
class Piece:
    """`pairings` are row numbers in the schedule."""

    pairings: Ints
    repetitions: range

    @property
    def matches(self) -> int:
        return len(self.pairings) * len(self.repetitions)

    @property
    def continues(self) -> bool:
        """Whether it starts inside a block, and so needs the tallies of what went before."""
        return self.repetitions.start % BLOCK > 0


@dataclass(frozen=True)
class Played:
    """The tally rows of a job, for each block, and why any entrant ran in the interpreter."""

    blocks: list[Floats]
    interpreted: dict[str, str]


class Work(Protocol):
    """What a worker can be given to do with its lineup."""

    def play(self, lineup: Lineup, stop: Ints | None = None) -> Played: ...


@dataclass(frozen=True)
class Job:
    """A piece as a worker needs it. `seatings` is [pairing, seat]; `onto` holds the block begun so far."""

    seatings: Ints
    repetitions: range
    onto: Floats | None

    def play(self, lineup: Lineup, stop: Ints | None = None) -> Played:
        rows = [
            lineup.play(self.seatings, block, stop, self.onto if block.start % BLOCK else None).rows
            for block in blocks(self.repetitions)
        ]
        if stop is not None and stop[0]:
            raise InterruptedError("the job was abandoned")
        return Played(rows, dict(lineup.interpreted))


def blocks(repetitions: range) -> list[range]:
    """`repetitions`, cut wherever a block ends."""
    ends = range((repetitions.start // BLOCK + 1) * BLOCK, repetitions.stop, BLOCK)
    return [range(*pair) for pair in itertools.pairwise([repetitions.start, *ends, repetitions.stop])]


def cut(
    pairings: Ints, done: Ints, repetitions: int, matches_each: float, *, within_blocks: bool = False
) -> Iterator[Piece]:
    """Pieces of about `matches_each` matches that take `pairings` on from the repetitions they have `done`.

    A piece that starts `within_blocks` must wait for the one before it, so by default none is made to.
    """
    if not len(pairings):
        return
    span = BLOCK * max(1, int(min(matches_each / BLOCK, _MOST_ROWS) / len(pairings)))
    if within_blocks and matches_each < BLOCK:
        span = 2 ** int(np.log2(max(1, matches_each)))
    reached = done.copy()
    while (first := int(reached.min())) < repetitions:
        last = min((first // span + 1) * span, repetitions)
        behind = pairings[reached == first]
        reached[reached == first] = last
        step = int(np.clip(matches_each / (last - first), 1, _MOST_ROWS))
        for start in range(0, len(behind), step):
            yield Piece(behind[start : start + step], range(first, last))
