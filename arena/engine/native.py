"""From a rule's functions to machine code that the match loop can call, cached across runs."""

import contextlib
import functools
import warnings
from collections.abc import Mapping
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import errors
from numba.core.ccallback import CFunc

from arena.core.signatures import signature_of
from arena.engine import compiled_view, layout, streams
from arena.engine.layout import seat_at
from arena.engine.program import Native
from arena.engine.shown import ELEMENTS
from arena.jit import faithful
from arena.jit.cache import CodeCache, cache_folder
from arena.jit.fingerprint import fingerprint, is_foreign_kernel, reachable
from arena.jit.linking import linked_once
from arena.jit.pointers import address_of
from arena.jit.refusals import LARGEST_INTEGER, RefusalError, is_global_randomness

Kind = tuple[str, int, int]

_RECORD = frozenset({"moves", "rewards", "states"})
_entry_points: dict[str, Any] = {}


def compile_rule(act: Any, observe: Any, parameters: Mapping[str, Any]) -> Native | str:
    """The compiled form of a rule, or the reason why it has to be interpreted."""
    try:
        kinds, words, arrays = _pack(parameters)
        entries = [_entry_point(act, kinds, chooses=True)]
        if observe is not None:
            entries.append(_entry_point(observe, kinds, chooses=False))
    except RefusalError as reason:
        return str(reason)
    addresses = entries[0].address, 0 if observe is None else entries[1].address
    return Native(*addresses, words, any(map(_may_read_record, reachable(act, observe))), (entries, arrays))


def _may_read_record(part: object) -> bool:
    """A user's own numba function is not vetted, and could get there without naming it."""
    return is_foreign_kernel(part) or (isinstance(part, CodeType) and not _RECORD.isdisjoint(part.co_names))


def _pack(parameters: Mapping[str, Any]) -> tuple[dict[str, Kind], Any, list[Any]]:
    """Each parameter's kind (its dtype's letter, its axes, its place), and the words that hold them all."""
    kinds: dict[str, Kind] = {}
    words: list[int] = []
    arrays = []
    for name, value in parameters.items():
        plain = isinstance(value, np.ndarray | np.number | np.bool_ | int | float)
        array = np.asarray(value if plain else None)
        if array.dtype.kind not in ELEMENTS:
            raise RefusalError(f"its parameter {name} is not a number or a numpy array of numbers")
        if array.dtype.kind == "i" and np.abs(array, dtype=float).max(initial=0) >= LARGEST_INTEGER:
            raise RefusalError(f"its parameter {name} holds an integer beyond 2**53")
        kinds[name] = (array.dtype.kind, array.ndim, len(words))
        array = array.astype(ELEMENTS[array.dtype.kind], order="C")
        arrays.append(array)
        scalar = array.view(np.int64) if array.dtype.kind == "f" else array
        words += [address_of(array), *array.shape] if array.ndim else [int(scalar)]
    return kinds, np.array(words, dtype=np.int64), arrays


@functools.cache
def _toolchain() -> str:
    """Numba's overloads and passes are out of a fingerprint's sight, so the files that hold ours count whole."""
    files = [__file__, compiled_view.__file__, layout.__file__, streams.__file__]
    files += sorted(map(str, Path(faithful.__file__).parent.glob("*.py")))
    return fingerprint(np.__version__, *(Path(str(file)) for file in files))


def _entry_point(function: Any, kinds: Mapping[str, Kind], *, chooses: bool) -> Any:
    if not isinstance(function, FunctionType):
        raise RefusalError(f"it is a {type(function).__name__} object; a plain function compiles")
    declared = list(signature_of(function, follow_wrapped=False).parameters.values())[1:]
    names = [each.name for each in declared if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    if missing := sorted(set(names) - set(kinds)):
        raise RefusalError(
            f"{function.__name__} has the parameter {missing[0]}; give the rule one of that name"
        )
    wanted = tuple(kinds[name] for name in names)
    # Defaults reach the code as data, so a change to one must not recompile.
    bare = FunctionType(function.__code__, function.__globals__, None, None, function.__closure__)
    key = fingerprint(_toolchain(), bare, wanted, chooses)
    entry = _entry_points.get(key) or _load_or_compile(bare, wanted, chooses, key)
    # Code that holds the address of a large array is good only for as long as that very array.
    if not entry._library.has_dynamic_globals:
        _entry_points[key] = entry
    return entry


def _load_or_compile(function: FunctionType, kinds: tuple[Kind, ...], chooses: bool, key: str) -> Any:
    """A refusal is kept on disk too, since finding it out costs as much as compiling."""
    parts = list(reachable(function))
    foreign = [part for part in parts if is_foreign_kernel(part)]
    if any(is_global_randomness(item) for item in reachable(*foreign)):
        raise RefusalError("its numba helper draws random numbers")
    # The reason names a line, which the key ignores.
    lines = [(part.co_filename, list(part.co_lines())) for part in parts if isinstance(part, CodeType)]
    note = cache_folder() / f"{fingerprint(key, repr(lines), numba.__version__)[:40]}.reason"
    with contextlib.suppress(OSError):
        if reason := note.read_text("utf-8", errors="replace"):
            raise RefusalError(reason)
    entry = _adapter(function, kinds, chooses)
    # A user's own numba function keeps the globals that it first saw, whatever the key now says.
    if not foreign:
        entry._cache = CodeCache(lambda: key)
    try:
        with warnings.catch_warnings(action="ignore"), linked_once():
            entry.compile()
    except (RefusalError, errors.NumbaError) as error:
        # The adapter itself fails to compile only for what the function returns.
        reason = str(error) if isinstance(error, RefusalError) else "it does not return an action's number"
        with contextlib.suppress(OSError):
            cache_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
            note.write_text(reason, "utf-8")
        raise RefusalError(reason) from error
    return entry


def _adapter(function: FunctionType, kinds: tuple[Kind, ...], chooses: bool) -> Any:
    """A C function of a seat's address. It reports failure by leaving no choice, and Python then finds out why."""
    rule, arguments = faithful.faithful(function), compiled_view.parameter_reader(kinds)

    def act(address: int) -> None:
        try:
            action = rule(*arguments(address))
            if 0 <= action < 2**31 and action == int(action):
                seat_at(address).choice = int(action)
        except Exception:
            pass

    def observe(address: int) -> None:
        try:
            rule(*arguments(address))
            seat_at(address).choice = 0
        except Exception:
            pass

    return CFunc(
        act if chooses else observe, ((types.int64,), types.void), locals={}, options={"forceinline": True}
    )
