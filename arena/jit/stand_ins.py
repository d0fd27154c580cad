"""Stand-ins for numba's array functions, which give the very bits that Python and numpy give.

A last digit matters when a rule compares two means that tie. These run compiled, and may raise.
"""

from typing import Any

import numpy as np

from arena.jit.kernels import helper
from arena.jit.refusals import LARGEST_INTEGER

_BLOCK = 128


def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


# By the id of a built-in that numba lacks. These are compiled like a user's own helpers.
PLAIN_STAND_INS = {id(all): _all, id(any): _any}


def integer_sum(items: Any) -> Any:
    total = 0
    for item in items:
        total += item
        if abs(total) > LARGEST_INTEGER or abs(item) > LARGEST_INTEGER:
            raise OverflowError
    return total


def float_sum(items: Any) -> Any:
    """Python's `sum`. It makes up for rounding, but not in numpy's floats, so that must not matter."""
    total = error = 0.0
    for item in items:
        new = total + item
        error += (total - new) + item if abs(total) >= abs(item) else (item - new) + total
        total = new
        if not abs(total) < LARGEST_INTEGER:
            raise OverflowError
    if total + error != total:
        raise FloatingPointError
    return total


def copy_into(array: Any, part: slice, source: Any) -> None:
    """`array[part] = source`. Numba's own takes seconds to compile, for the sake of its error message."""
    target = array[part]
    if len(target) != len(source):
        raise ValueError
    gap = np.int64(target.ctypes.data) - np.int64(source.ctypes.data)
    if target.strides[0] != source.strides[0]:
        source = source.copy()
    # The two may overlap, so copy away from the side that would be overwritten.
    backwards = gap * target.strides[0] > 0
    for step in range(len(target)):
        place = len(target) - 1 - step if backwards else step
        target[place] = source[place]


def refuse_nan(items: Any) -> None:
    for item in items:
        if item != item:
            raise FloatingPointError


@helper
def _block_sum(items: Any, start: int, count: int) -> Any:
    total, rest = 0.0, start
    if count >= 8:
        rest += count - count % 8
        a = b = c = d = e = f = g = h = 0.0
        for i in range(start, rest, 8):
            a, b, c, d = a + items[i], b + items[i + 1], c + items[i + 2], d + items[i + 3]
            e, f, g, h = e + items[i + 4], f + items[i + 5], g + items[i + 6], h + items[i + 7]
        total = ((a + b) + (c + d)) + ((e + f) + (g + h))
    for i in range(rest, start + count):
        total += items[i]
    return total


@helper
def _pairwise(items: Any) -> Any:
    """Numpy's order of addition: halve until a block is left, and sum that in eight lanes."""
    if len(items) <= _BLOCK:
        return _block_sum(items, 0, len(items))
    # For each depth, the size of the right half that is still to do, and the sum of the left half.
    waiting, left = np.empty(64, np.int64), np.empty(64)
    start, count, depth = 0, len(items), 0
    while True:
        while count > _BLOCK:
            half = count // 2 - count // 2 % 8
            waiting[depth], count, depth = count - half, half, depth + 1
        total = _block_sum(items, start, count)
        start += count
        while depth and not waiting[depth - 1]:
            depth -= 1
            total += left[depth]
        if not depth:
            return total
        left[depth - 1], count, waiting[depth - 1] = total, waiting[depth - 1], 0


def integer_mean(items: Any) -> Any:
    total = 0.0
    for item in items:
        total += item
        if abs(total) >= LARGEST_INTEGER or abs(float(item)) >= LARGEST_INTEGER:
            raise OverflowError
    if not len(items):
        raise ZeroDivisionError
    return total / len(items)


def array_sum(items: Any) -> Any:
    return _pairwise(items)


def array_mean(items: Any) -> Any:
    if not len(items):
        raise ZeroDivisionError
    return _pairwise(items) / len(items)


@helper
def _variance(items: Any) -> Any:
    if not len(items):
        raise ZeroDivisionError
    mean, squares = _pairwise(items) / len(items), np.empty(len(items))
    for i in range(len(items)):
        squares[i] = (items[i] - mean) * (items[i] - mean)
    return _pairwise(squares) / len(items)


def array_var(items: Any) -> Any:
    return _variance(items)


def array_std(items: Any) -> Any:
    return np.sqrt(_variance(items))
