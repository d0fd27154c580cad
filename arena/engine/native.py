"""From a rule's functions to machine code that the match loop can call, cached across runs."""

import functools
import inspect
import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
from numba import types
from numba.core.ccallback import CFunc

from arena.engine import compiled_view, layout, streams
from arena.engine.compiled_view import array_caster, view_at
from arena.engine.layout import player_at, seat_at
from arena.engine.program import Native
from arena.jit import faithful, pointers
from arena.jit.cache import CodeCache
from arena.jit.fingerprint import fingerprint
from arena.jit.kernels import helper
from arena.jit.pointers import address_of, floats_at, ints_at

_entry_points: dict[str, Any] = {}


class _CannotCompileError(Exception):
    pass


def compile_rule(act: Any, observe: Any, parameters: Mapping[str, Any]) -> Native | str:
    """The compiled form of a rule, or the reason why it has to be interpreted."""
    try:
        kinds, words, arrays = _pack(parameters)
        entries = [_entry_point(act, kinds, chooses=True)]
        if observe is not None:
            entries.append(_entry_point(observe, kinds, chooses=False))
    except _CannotCompileError as reason:
        return str(reason)
    return Native(entries[0].address, 0 if observe is None else entries[1].address, words, (entries, arrays))


def _pack(parameters: Mapping[str, Any]) -> tuple[dict[str, tuple[str, int, int]], Any, list[Any]]:
    """Each parameter's kind (its dtype's letter, its axes, its place), and the words that hold them all."""
    kinds: dict[str, tuple[str, int, int]] = {}
    words: list[int] = []
    arrays = []
    for name, value in parameters.items():
        plain = isinstance(value, np.ndarray | np.number | np.bool_ | int | float)
        array = np.asarray(value if plain else None)
        if array.dtype.kind not in "bif":
            raise _CannotCompileError(f"its parameter {name} is not a number or a numpy array of numbers")
        kinds[name] = (array.dtype.kind, array.ndim, len(words))
        array = array.astype({"f": np.float64, "i": np.int64, "b": np.bool_}[array.dtype.kind], order="C")
        arrays.append(array)
        scalar = array.view(np.int64) if array.dtype.kind == "f" else array
        words += [address_of(array), *array.shape] if array.ndim else [int(scalar)]
    return kinds, np.array(words, dtype=np.int64), arrays


@functools.cache
def _toolchain() -> str:
    """Numba's overloads are out of a fingerprint's sight, so the files that hold ours count whole."""
    files = [__file__, *(module.__file__ for module in (compiled_view, layout, streams, faithful, pointers))]
    return fingerprint(*(Path(str(file)) for file in files))


def _entry_point(function: Any, kinds: Mapping[str, tuple[str, int, int]], *, chooses: bool) -> Any:
    if not isinstance(function, FunctionType):
        raise _CannotCompileError("it is not a plain function")
    names = list(inspect.signature(function, follow_wrapped=False).parameters)[1:]
    if not set(names) <= set(kinds):
        raise _CannotCompileError(f"{function.__name__} has parameters that the rule does not")
    wanted = tuple(kinds[name] for name in names)
    # Defaults reach the code as data, so a change to one must not recompile.
    bare = FunctionType(
        function.__code__, function.__globals__, function.__name__, None, function.__closure__
    )
    key = fingerprint(_toolchain(), bare, wanted, chooses)
    if key not in _entry_points:
        _entry_points[key] = _compile(bare, wanted, chooses, key)
    if isinstance(_entry_points[key], str):
        raise _CannotCompileError(_entry_points[key])
    return _entry_points[key]


def _compile(function: FunctionType, kinds: tuple[tuple[str, int, int], ...], chooses: bool, key: str) -> Any:
    rule, read = faithful.faithful(function), _reader(kinds)

    @helper
    def arguments(address: int) -> Any:
        return (view_at(address),) + read(player_at(seat_at(address).player_at).parameters_at)  # noqa: RUF005

    def act(address: int) -> None:
        seat = seat_at(address)
        try:
            action = rule(*arguments(address))
            if 0 <= action < 2**31 and action == int(action):
                seat.choice = int(action)
        except Exception:
            pass  # the missing choice reports it, and the interpreter then finds out what happened

    def observe(address: int) -> None:
        seat = seat_at(address)
        try:
            rule(*arguments(address))
            seat.choice = 0
        except Exception:
            pass

    entry = CFunc(
        act if chooses else observe, ((types.int64,), types.void), locals={}, options={"forceinline": True}
    )
    entry._cache = CodeCache(lambda: key)
    try:
        with warnings.catch_warnings(action="ignore"):
            entry.compile()
    except Exception as error:  # numba has no one class for what it cannot compile
        if faithful.GLOBAL_RANDOMNESS in str(error):
            return f"{faithful.GLOBAL_RANDOMNESS}; view.random() would compile"
        return f"numba cannot compile it: {_gist(error)}"
    return entry


def _gist(error: Exception) -> str:
    lines = re.sub(r"\x1b\[\d*m", "", str(error)).splitlines()
    telling = [line.strip() for line in lines if line.strip() and not line.startswith("Failed in")]
    return (
        " ".join(telling[:2] if telling and telling[0].endswith(":") else telling[:1])[:200]
        or type(error).__name__
    )


def _reader(kinds: tuple[tuple[str, int, int], ...]) -> Any:
    """A compiled function from the address of packed parameters to the tuple of them."""
    if not kinds:
        return helper(lambda address: ())
    earlier, last = _reader(kinds[:-1]), _read_one(*kinds[-1])
    # Numba cannot unpack a tuple inside a tuple display.
    return helper(lambda address: earlier(address) + (last(address),))  # noqa: RUF005


def _read_one(letter: str, axes: int, place: int) -> Callable[[int], Any]:
    if axes == 0 and letter == "b":
        return helper(lambda address: ints_at(address)[place] != 0)
    if axes == 0:
        at = floats_at if letter == "f" else ints_at
        return helper(lambda address: at(address)[place])
    array_at = array_caster({"f": types.float64, "i": types.int64, "b": types.boolean}[letter])
    shape = _reader(tuple(("i", 0, place + 1 + axis) for axis in range(axes)))
    return helper(lambda address: array_at(ints_at(address)[place], shape(address)))
