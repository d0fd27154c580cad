"""Checks of arguments. Each returns the value in its plain type or raises `InputError`."""

import numbers
import sys
from collections.abc import Callable, Collection

import numpy as np

from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.core.exact import exact

# Told the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]

SUM_TOLERANCE = 1e-9


def whole_number(value: object, what: str, *, least: int = 1, most: int | None = None) -> int:
    if type(value) is int and least <= value <= (sys.maxsize if most is None else most):
        return value
    number = None if isinstance(value, bool) else exact(value, what)
    if number is None or number.denominator != 1 or number < least:
        raise InputError(f"{what} is {value}; give a whole number, {least} or more")
    if most is not None and number > most:
        raise InputError(f"{what} is {int(number):,}; the limit is {most:,}")
    return int(number)


def probability(value: object, what: str, *, below_one: bool = False) -> float:
    if type(value) is float and 0 < value < 1:
        return value
    number = exact(value, what)
    if not 0 <= number <= 1 or (below_one and float(number) == 1):
        span = "from 0 up to, but not including, 1" if below_one else "from 0 to 1"
        cure = f" (for {value}% write {float(number / 100):g})" if 1 < number < 100 else ""
        raise InputError(f"{what} is {value}; give a number {span}{cure}")
    return float(number)


def one_of[Choice](value: Choice, what: str, choices: Collection[Choice]) -> Choice:
    if value not in list(choices):
        raise InputError(f"{what} is {value!r}; give one of {', '.join(map(str, choices))}")
    return value


def float_array(values: object, what: str) -> Floats:
    """A new array of finite floats, from numbers, fractions or their text."""
    plain = isinstance(values, np.ndarray) and values.dtype.kind in "biuf"
    cells = np.asarray(values, dtype=None if plain else object)
    if not plain:
        if any(isinstance(cell, list | tuple | np.ndarray) for cell in cells.flat):
            raise InputError(f"{what} is ragged; give every row the same number of entries")
        converted = [c if _fits_float(c) else exact(c, what) for c in cells.flat]
        cells = np.array(converted, dtype=object).reshape(cells.shape)
    array = cells.astype(np.float64, order="C")
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise InputError(f"{what}{where or ''} is {array[tuple(where)]}; give a finite number")
    return array


def _fits_float(cell: object) -> bool:
    if type(cell) is int:
        return cell.bit_length() < 1024
    return isinstance(cell, numbers.Real | np.bool_)


def distributions(values: object, what: str) -> Floats:
    """An array whose last axis holds chances that sum to one."""
    array = np.atleast_1d(float_array(values, what))
    totals = array.sum(axis=-1)
    bad = (array < 0).any(axis=-1) | (np.abs(totals - 1) > SUM_TOLERANCE)
    if bad.any():
        where = np.argwhere(bad)[0].tolist()
        row = np.array2string(array[tuple(where)], threshold=8, separator=", ")
        raise InputError(f"{what}{where or ''} is {row}; chances must be non-negative and sum to 1")
    normalised: Floats = array / totals[..., None]
    return normalised


def start_distribution(start: object, state_count: int) -> Floats:
    """A chance for each state, from those chances or from the number of one state."""
    if not isinstance(start, list | tuple | np.ndarray):
        return np.eye(1, state_count, whole_number(start, "start", least=0, most=state_count - 1)).ravel()
    chances = distributions(start, "start")
    if chances.shape != (state_count,):
        raise InputError(f"start has shape {chances.shape}; give a chance for each of {state_count} states")
    return chances
