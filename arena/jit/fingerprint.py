"""A digest of everything that can change what a function does.

Numba's own cache looks at one file's time stamp, so it misses an edit to a helper in another
file or to a global. This walks the code instead: helpers, globals, closures and defaults.
"""

import enum
import functools
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_LIBRARY_FOLDERS = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_NUMERIC_LIBRARIES = frozenset({"numpy", "numba", "llvmlite", "scipy", "pandas", "sklearn", "torch"})
_SCALARS = (type(None), bool, int, float, complex, str, bytes, np.generic, np.dtype, range, enum.Enum)


def fingerprint(*roots: object) -> str:
    """A hex digest that changes with any code or value that `roots` can reach."""
    digest = hashlib.sha256()
    for item, parts in _walk(roots):
        digest.update(f"\0{len(parts)}\0".encode() + _describe(item))
    return digest.hexdigest()


def reachable(*roots: object) -> Iterator[Any]:
    """Every function, module and value that `roots` can reach, short of libraries' insides."""
    return (item for item, _ in _walk(roots))


def is_library(item: object) -> bool:
    """Whether a function or class is part of Python or of a numeric library."""
    package = str(getattr(item, "__module__", "")).partition(".")[0]
    if package not in sys.stdlib_module_names and package not in _NUMERIC_LIBRARIES:
        return False
    # A user's own statistics.py is not the standard library's.
    file = getattr(sys.modules.get(package), "__file__", None)
    return file is None or package in _NUMERIC_LIBRARIES or file.startswith(_LIBRARY_FOLDERS)


def _walk(roots: tuple[object, ...]) -> Iterator[tuple[Any, list[Any]]]:
    # Holding the items keeps their ids from being reused.
    seen: dict[int, tuple[int, object]] = {}
    stack = list(reversed(roots))
    while stack:
        item = stack.pop()
        if isinstance(item, _SCALARS):
            yield item, []
        elif id(item) in seen and not isinstance(item, tuple | frozenset):
            yield f"again {seen[id(item)][0]}", []
        else:
            if not isinstance(item, tuple | frozenset):
                seen[id(item)] = len(seen), item
            parts = _parts(item)
            yield item, parts
            stack.extend(reversed(parts))


def _parts(item: Any) -> list[Any]:
    if isinstance(item, FunctionType):
        return [] if is_library(item) else _function_parts(item)
    if isinstance(item, CodeType):
        return [*item.co_consts, *item.co_names, *item.co_varnames]
    if isinstance(item, MethodType):
        return [item.__func__, item.__self__]
    if isinstance(item, functools.partial):
        return [item.func, item.args, item.keywords]
    if isinstance(item, property):
        return [item.fget]
    if isinstance(item, tuple | list):
        return [*item, *getattr(item, "_fields", ())]
    if isinstance(item, set | frozenset):
        return sorted(item, key=repr)
    if isinstance(item, dict):
        return list(item.items())
    if isinstance(item, ModuleType):
        return []
    if isinstance(item, np.ndarray):
        return list(item.flat) if item.dtype.hasobject else []
    if isinstance(item, type):
        members = [] if is_library(item) else [pair for pair in vars(item).items() if pair[0][:4] != "_abc"]
        return [*members, *item.__bases__]
    if hasattr(item, "py_func"):
        return [item.py_func, getattr(item, "targetoptions", None)]
    if "__wrapped__" in getattr(item, "__dict__", ()) or isinstance(item, staticmethod | classmethod):
        return [item.__wrapped__]
    return [] if is_library(type(item)) else [type(item), getattr(item, "__dict__", None)]


def _function_parts(function: FunctionType) -> list[Any]:
    names = sorted(set(_names(function.__code__)))
    captured = [(name, function.__globals__[name]) for name in names if name in function.__globals__]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        captured.append((name, cell.cell_contents))
    modules = [value for _, value in captured if isinstance(value, ModuleType)]
    for module in modules:
        for name in names:
            # Reading a library's lazy or deprecated attribute would import or warn.
            if name in vars(module) or (module.__name__ == "arena" and name in module.__all__):
                value = getattr(module, name)
                captured.append((name, value))
                if isinstance(value, ModuleType) and value not in modules:
                    modules.append(value)
    return [function.__code__, function.__defaults__, function.__kwdefaults__, *captured]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _describe(item: Any) -> bytes:
    if isinstance(item, CodeType):
        return item.co_code + item.co_exceptiontable + bytes([item.co_argcount % 256])
    if isinstance(item, np.ndarray):
        return repr((item.dtype, item.shape)).encode() + (b"" if item.dtype.hasobject else item.tobytes())
    if isinstance(item, Path):
        return item.read_bytes() if item.suffix == ".py" and item.is_file() else bytes(item)
    kind = type(item).__name__
    if isinstance(item, _SCALARS) or str(type(item).__module__).startswith(
        ("fractions", "decimal", "numba.core.types")
    ):
        return f"{kind} {item!r}".encode()
    named = (
        isinstance(item, ModuleType | type)
        or (callable(item) and is_library(item))
        or isinstance(item, np.ufunc)
    )
    home = getattr(item, "__module__", "") if is_library(item) else ""
    return f"{kind} {home} {getattr(item, '__name__', '') if named else ''}".encode()
