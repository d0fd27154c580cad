"""Names with parameters, such as `gtft(p=0.2)`. They are parsed, never evaluated."""

import ast
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from arena.core.errors import InputError
from arena.core.exact import exact, is_number

MAX_LENGTH = 10_000
_WORDS = {"true": True, "false": False, "none": None}


def parse_call(text: str) -> tuple[str, list[Any], dict[str, Any]]:
    """The name, the values and the named values of `text`.

    >>> parse_call("zero-determinant(3, slope=1/3, moves=CCD)")
    ('zero-determinant', [3], {'slope': Fraction(1, 3), 'moves': 'CCD'})
    """
    name, bracket, rest = text.strip().partition("(")
    if not bracket:
        return name, [], {}
    if len(text) > MAX_LENGTH:
        raise InputError(f"a name has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    try:
        call = ast.parse(f"name({rest}", mode="eval").body
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
            raise SyntaxError
        named = {keyword.arg: _value(keyword.value) for keyword in call.keywords if keyword.arg}
        if len(named) != len(call.keywords):
            raise SyntaxError
        return name.strip(), [_value(node) for node in call.args], named
    except InputError:
        raise
    except SyntaxError, ValueError, RecursionError, MemoryError:
        raise InputError(
            f"cannot read the parameters of {text!r}; write numbers, words or lists, as in gtft(p=0.2)"
        ) from None


def spell_call(name: str, parameters: Mapping[str, Any]) -> str:
    """The text that `parse_call` reads back."""
    listed = ", ".join(f"{key}={_spell(value)}" for key, value in parameters.items())
    return f"{name}({listed})" if parameters else name


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        return tuple(_value(item) for item in node.elts)
    if isinstance(node, ast.Constant) and isinstance(node.value, str | int | float | None):
        return node.value
    text = ast.unparse(node)
    if is_number(text):
        return exact(text, "a parameter") if "/" in text else ast.literal_eval(node)
    # Python reads a hyphenated name such as always-defect as a subtraction.
    words = text.replace(" - ", "-")
    if words.replace("-", "_").isidentifier():
        return _WORDS.get(words.casefold(), words)
    raise SyntaxError


def _spell(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isidentifier() and value.casefold() not in _WORDS else repr(value)
    if isinstance(value, Sequence):
        return f"[{', '.join(map(_spell, value))}]"
    return (
        str(value) if isinstance(value, Fraction | float | int | None) else getattr(value, "name", str(value))
    )
