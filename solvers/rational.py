"""Exact linear algebra, done in integers because Fractions reduce themselves at every step."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.arrays import Array

Matrix = list[list[int]]

ZERO = Fraction(0)
_FEW = 50


def whole(numbers: Iterable[Any]) -> tuple[list[int], int]:
    """Numerators over one common denominator. A float stands for its shortest decimal.

    >>> whole([0.1, Fraction(1, 4), 2])
    ([2, 5, 40], 20)
    """
    ratios = [(Decimal(repr(n)) if type(n) is float else n).as_integer_ratio() for n in numbers]
    common = math.lcm(*{denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def whole_array(table: Array) -> tuple[Array, int]:
    """`whole` for an array. The numerators are Python's integers, which do not overflow."""
    if table.dtype.kind == "i":
        return table.astype(object), 1
    if table.dtype == np.float64 and table.size > _FEW and 1e-6 < (top := np.abs(table).max()) < 1e14:
        # No two decimals of up to 15 digits give the same float, so one that fits is the shortest.
        scale = 10 ** (14 - math.ceil(math.log10(top)))
        moved = np.rint(table * float(scale))
        if np.array_equal(moved / float(scale), table):
            integers = moved.astype(np.int64)
            unit = math.gcd(int(np.gcd.reduce(integers, axis=None)), scale)
            return (integers // unit).astype(object), scale // unit
    numerators, common = whole(table.ravel().tolist())
    return np.array(numerators, dtype=object).reshape(table.shape), common


def fractions(numerators: Iterable[int], denominator: int) -> tuple[Fraction, ...]:
    return tuple([Fraction(numerator, denominator) if numerator else ZERO for numerator in numerators])


def solve_system(rows: Sequence[Sequence[int]]) -> tuple[list[int], int] | None:
    """The one solution of equations given as their coefficients followed by their right-hand side.

    It comes as numerators and a positive denominator. None if there is no solution, or many.
    """
    import flint

    unknowns = len(rows[0]) - 1
    reduced, denominator, rank = flint.fmpz_mat(rows).rref()
    if rank != unknowns or (rank and not reduced[rank - 1, rank - 1]):
        return None
    sign = 1 if denominator > 0 else -1
    return [sign * int(reduced[row, unknowns]) for row in range(rank)], sign * int(denominator)
