"""Finding state that a player keeps outside itself: in a global, a default or a class.

It would pass from one match to the next, and between twins, so that results depended on the order
of play and the number of workers. A list that is only ever appended to is a log, and does no harm.
"""

import dis
import functools
import itertools
import random
import sys
from collections import deque
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from arena.core.errors import StrategyError
from arena.core.signatures import signature_of
from arena.jit.fingerprint import (
    captured_by,
    codes_in,
    fingerprint,
    is_foreign_kernel,
    is_installed,
    is_library,
    reachable,
)
from arena.jit.refusals import is_global_randomness

GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_LOGGING = frozenset({"append", "extend", "add", "write"})
_MUTABLE = (list, dict, set, deque, bytearray, np.ndarray, *GENERATORS)


class Watch:
    """Remembers what the code in `roots` can reach besides its view and `self`."""

    def __init__(self, name: str, *roots: object) -> None:
        self._name, self._roots = name, roots
        self._before: dict[str, tuple[str, bool]] | None = None

    def start(self) -> None:
        """Call before a match. Only the first call counts."""
        if self._before is None:
            self._owners = own_code(self._roots)
            self._refuse_numba_randomness()
            codes = [
                code
                for each in self._owners
                if isinstance(each, FunctionType)
                for code in codes_in(each.__code__)
            ]
            self._read = {name for code in codes for name in _names_read(code)}
            self._before = self._snapshot()

    def check(self) -> None:
        now = self._snapshot()
        for place, (digest, is_generator) in now.items():
            if self._before is not None and self._before.get(place, ("",))[0] != digest:
                cure = (
                    "draw from view.random(), or make the generator during the match"
                    if is_generator
                    else "keep it in view.memory, or on self from __init__"
                )
                raise StrategyError(
                    f"{self._name} changes {place.partition('@')[0]}, which would carry over "
                    f"from one match to the next; {cure}"
                )

    def _refuse_numba_randomness(self) -> None:
        for owner in self._owners:
            for _, name, value in _holdings(owner):
                if is_foreign_kernel(value) and any(map(is_global_randomness, reachable(value))):
                    raise StrategyError(
                        f"{self._name} calls {name}, which draws from numba's own generator, where no seed reaches; "
                        "take @njit off it, or pass it numbers from view.random()"
                    )

    def _snapshot(self) -> dict[str, tuple[str, bool]]:
        return {
            f"{kind} {name}@{number}": (fingerprint(value), isinstance(value, GENERATORS))
            for number, owner in enumerate(
                [*self._owners, *(each for each in self._roots if _is_caller(each))]
            )
            for kind, name, value in _holdings(owner)
            if name in self._read and _is_state(value)
        }


def own_code(roots: tuple[object, ...]) -> list[Any]:
    """The author's functions and classes. Arena's and other packages' may keep caches, and answer for them."""
    found: list[Any] = []
    homes = {_package(each) for root in roots for each in _code_in(root)} - {"arena"}
    waiting = deque(each for root in roots for each in _code_in(root))
    while waiting:
        item = waiting.popleft()
        home = _package(item)
        foreign = (
            home == "arena" or is_library(item) or (home not in homes and is_installed(sys.modules.get(home)))
        )
        if not foreign and not any(item is each for each in found):
            found.append(item)
            bases = item.__bases__ if isinstance(item, type) else ()
            for value in [*bases, *(value for _, _, value in _holdings(item))]:
                waiting.extend(_code_in(value))
    return found


def _code_in(item: Any) -> list[Any]:
    """The functions and classes that calling `item`, or its methods, would run first."""
    if isinstance(item, FunctionType | type):
        return [item]
    if isinstance(item, functools.partial):
        return [each for part in (item.func, *item.args) for each in _code_in(part)]
    if isinstance(item, MethodType | staticmethod | classmethod):
        return [*_code_in(item.__func__), *([type(item.__self__)] if isinstance(item, MethodType) else [])]
    return _code_in(item.fget) if isinstance(item, property) else [type(item)]


def _is_caller(root: object) -> bool:
    return isinstance(root, functools.partial | MethodType) or (
        callable(root) and not isinstance(root, FunctionType | type)
    )


def _package(item: Any) -> str:
    return str(item.__module__).partition(".")[0]


def _holdings(owner: Any) -> Iterator[tuple[str, str, Any]]:
    if isinstance(owner, functools.partial):
        yield from (("the parameter", *pair) for pair in owner.keywords.items())
        owner = owner.func
        if not _is_caller(owner):
            return
    if not isinstance(owner, FunctionType):
        kind = "the class attribute" if isinstance(owner, type) else "the attribute"
        yield from (
            (kind, name, value)
            for name, value in list(getattr(getattr(owner, "__self__", owner), "__dict__", {}).items())
        )
        return
    yield from (("the variable", *pair) for pair in captured_by(owner))
    yield from (("the function attribute", *pair) for pair in list(vars(owner).items()))
    for name, parameter in signature_of(owner, follow_wrapped=False).parameters.items():
        yield "the default of", name, parameter.default


def _is_state(value: Any) -> bool:
    """Numbers count too, since a variable may be given another."""
    if isinstance(
        value, (*_MUTABLE, int, float, str, tuple, np.generic, itertools.count, itertools.cycle, type(None))
    ):
        return True
    if (
        isinstance(value, ModuleType | type | FunctionType)
        or hasattr(value, "py_func")
        or is_global_randomness(value)
    ):
        return False
    kind = type(value)
    return kind.__name__ == "SimpleNamespace" or not (
        _package(kind) == "arena" or is_library(kind) or is_installed(sys.modules.get(_package(kind)))
    )


@functools.lru_cache(maxsize=4096)
def _names_read(code: CodeType) -> frozenset[str]:
    """The variables and attributes that the code loads for anything but adding to a log."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    names: set[str] = set()
    for step, following in itertools.pairwise(steps):
        if "LOAD" in step.opname and step.opname != "LOAD_CONST":
            loaded = list(step.argval) if isinstance(step.argval, tuple) else [step.argval]
            if "LOAD_FAST" in step.opname:  # this also hands a cell to an inner function
                loaded = [None if name in code.co_freevars else name for name in loaded]
            is_log = following.opname == "LOAD_ATTR" and following.argval in _LOGGING
            names.update(filter(None, loaded[:-1] if is_log else loaded))
    return frozenset(names)
