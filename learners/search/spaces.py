"""What a search ranges over. Every candidate is a row of whole numbers, its genes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.arguments import float_array, whole_number
from arena.core.arrays import Array, Ints
from arena.core.errors import InputError

MAX_GENES = 1_000_000


class Space:
    """Gene i takes the values 0 to `sizes[i]` - 1. A subclass says what the genes stand for."""

    def __init__(self, sizes: Sequence[int] | Ints) -> None:
        if np.ndim(sizes) != 1:
            raise InputError(f"sizes is {sizes!r:.60}; give a list with the number of values of each gene")
        whole_number(len(sizes), "the number of genes", most=MAX_GENES)
        for size in set(sizes):
            whole_number(size, "the number of values of a gene", most=2**31)
        self.sizes: Ints = np.array(sizes, dtype=np.int64)

    @staticmethod
    def bits(count: int) -> Space:
        return Space([2] * whole_number(count, "the number of bits", most=MAX_GENES))

    def sample(self, count: int, generator: np.random.Generator) -> Ints:
        """[candidate, gene], for a search to start from."""
        return (generator.random((count, len(self.sizes))) * self.sizes).astype(np.int64)

    def neighbours(self, genes: Ints, generator: np.random.Generator) -> Ints:
        """Each candidate after one small change."""
        rows, places = np.arange(len(genes)), generator.integers(len(self.sizes), size=len(genes))
        steps = 1 + (generator.random(len(genes)) * (self.sizes[places] - 1)).astype(np.int64)
        changed = genes.copy()
        changed[rows, places] = (genes[rows, places] + steps) % self.sizes[places]
        return changed

    def decode(self, genes: Ints) -> Any:
        """The candidates, as the objective takes them."""
        return genes


class Box(Space):
    """Vectors of reals from `low` to `high`, each held in `bits` bits.

    The bits are a Gray code, so that the next value on either side is always one change away.
    """

    def __init__(self, low: Sequence[float], high: Sequence[float], *, bits: int = 20) -> None:
        self.low, self.high = float_array(low, "low"), float_array(high, "high")
        if self.low.ndim != 1 or self.low.shape != self.high.shape or (self.low > self.high).any():
            raise InputError(f"the box is {low} to {high}; give two lists of one length, with low <= high")
        self._bits = whole_number(bits, "bits", most=52)
        super().__init__([2] * (self._bits * len(self.low)))

    def decode(self, genes: Ints) -> Array:
        binary = np.bitwise_xor.accumulate(genes.reshape(len(genes), -1, self._bits), axis=2)
        shares = binary @ 2.0 ** np.arange(self._bits)[::-1] / (2**self._bits - 1)
        points: Array = self.low + shares * (self.high - self.low)
        return points
