"""Numbers as they were written: 0.1 is 1/10, whether it came as text or as a float."""

import numbers
import re
import sys
from decimal import Decimal
from fractions import Fraction

from arena.core.errors import InputError

Number = int | float | Fraction | Decimal | str

MAX_DIGITS = 1000
_LARGEST = int(sys.float_info.max)
_DECIMAL = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"([-+]?)\s*({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)
MINUS_SIGNS = "−–—‐‑‒﹣－"
_AS_HYPHEN = str.maketrans(dict.fromkeys(MINUS_SIGNS, "-"))


def exact(value: object, what: str = "a number") -> Fraction:
    """The fraction that `value` spells. `what` names it in an error.

    >>> exact(0.1), exact("1/3"), exact("−2.5e1")
    (Fraction(1, 10), Fraction(1, 3), Fraction(-25, 1))
    """
    if isinstance(value, numbers.Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    else:
        number = _parse(str(value), what)
    if abs(number.numerator) > _LARGEST * number.denominator:
        raise InputError(f"{what} is beyond the limit of 1e308; rescale it")
    return number


def is_number(text: str) -> bool:
    """Whether `text` is spelled like an integer, a decimal or a fraction."""
    return _match(text) is not None


def _match(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(text.strip().translate(_AS_HYPHEN)) if len(text) <= MAX_DIGITS else None


def _parse(text: str, what: str) -> Fraction:
    if len(text) > MAX_DIGITS:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {MAX_DIGITS:,}")
    match = _match(text)
    if match is None:
        raise InputError(f"{what} is {text!r}; give a finite number such as 3, -0.5 or 1/3")
    sign, numerator, denominator = match.groups()
    number = Fraction(Decimal(sign + numerator))
    if denominator is None:
        return number
    if not Decimal(denominator):
        raise InputError(f"{what} is {text!r}, which divides by zero; give a finite number")
    return number / Fraction(Decimal(denominator))


def spell(value: Fraction | float) -> str:
    """A number for people: a short decimal or fraction where one is exact, else six digits.

    >>> spell(Fraction(1, 3)), spell(Fraction(1, 10)), spell(Fraction(123456, 1000003))
    ('1/3', '0.1', '0.123456')
    """
    if isinstance(value, Fraction):
        if value.denominator == 1 and abs(value) < 10**15:
            return str(value)
        if value.denominator < 1000 and 1000 % value.denominator:
            return str(value)
        if 10**6 % value.denominator == 0:
            return f"{float(value):.15g}"
    return f"{float(value):.6g}"
