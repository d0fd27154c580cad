"""The roots of a rational polynomial between 0 and 1.

A rational root is exact. An irrational one is stood in for by the middle of the interval of width
2**-96 that holds it, so that equal roots of different polynomials compare equal.
"""

import functools
import itertools
import math
from fractions import Fraction
from typing import Any

import flint

_BITS = 96


class Irrational(Fraction):
    """A stand-in for an irrational root."""


def roots_within(polynomial: Any, low: Fraction, high: Fraction) -> list[Fraction]:
    """The distinct roots from `low` to `high`, both included, of a polynomial that is not zero."""
    grid = 2**24
    if not _most_roots(polynomial, math.ceil(low * grid) - 1, math.floor(high * grid) + 1, grid):
        return []
    factors = polynomial.numer().factor()[1]
    found = [root for factor, _ in factors for root in _roots(tuple(map(int, factor.coeffs())))]
    return sorted(root for root in found if low <= root <= high)


@functools.lru_cache(maxsize=4096)
def _roots(coefficients: tuple[int, ...]) -> list[Fraction]:
    """Those of an irreducible polynomial, by bisection under Descartes' rule of signs."""
    if len(coefficients) == 2:
        return [Fraction(-coefficients[0], coefficients[1])]
    polynomial, pending = flint.fmpq_poly(list(coefficients)), [(0, 1)]
    found: list[Fraction] = []
    while pending:
        left, parts = pending.pop()
        most = _most_roots(polynomial, left, left + 1, parts)
        if most > 1 and parts < 2**_BITS:
            pending += [(2 * left, 2 * parts), (2 * left + 1, 2 * parts)]
        elif most:
            rising = polynomial(flint.fmpq(left, parts)) < 0
            while parts < 2**_BITS:
                left, parts = 2 * left + 1, 2 * parts
                left -= (polynomial(flint.fmpq(left, parts)) < 0) != rising
            found.append(Irrational(2 * left + 1, 2 * parts))
    return found


def _most_roots(polynomial: Any, left: int, right: int, parts: int) -> int:
    """Descartes' bound on the roots strictly between left / parts and right / parts. It is exact if 0 or 1."""
    stretched = polynomial(flint.fmpq_poly([left, right - left], parts)).numer()
    mapped = flint.fmpz_poly(stretched.coeffs()[::-1])(flint.fmpz_poly([1, 1]))
    signs = [coefficient > 0 for coefficient in mapped.coeffs() if coefficient]
    return sum(before != after for before, after in itertools.pairwise(signs))
