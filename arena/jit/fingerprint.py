"""A digest of everything that can change what a function does.

Numba's own cache looks at one file's time stamp, so it misses an edit to a helper in another
file or to a global. This walks the code instead: helpers, globals, closures and defaults.
"""

import contextlib
import functools
import hashlib
import inspect
import sys
import sysconfig
import types
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from arena.core.catalogue import Catalogue

_LIBRARY_FOLDERS = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_NUMERIC_LIBRARIES = frozenset({"numpy", "numba", "llvmlite", "scipy", "pandas", "sklearn", "torch"})
_SCALARS = (type(None), bool, int, float, complex, str, bytes, np.generic, np.dtype, range)
_GLOBAL_GENERATORS = (("random", "_inst"), ("numpy.random.mtrand", "_rand"))
_STARRED = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
# What Python notes on a class for its own use, some of it only once an instance has been copied.
_BOOKKEEPING = frozenset({"_abc_impl", "__slotnames__", "__firstlineno__", "__module__"}) | {
    "__annotations__",
    "__annotate_func__",
    "__annotations_cache__",
}
_LAZY_IMPORT = getattr(types, "LazyImportType", ())  # from Python 3.15

_by_name: dict[int, object] = {}


def fingerprint(*roots: object) -> str:
    """A hex digest that changes with any code or value that `roots` can reach.

    It is the same in every process of one Python version. Comments, line numbers and file names do not count.
    """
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


def by_name[Item](item: Item) -> Item:
    """Mark a function or class that counts by its name alone, as what it reaches changes while arena runs."""
    _by_name[id(item)] = item
    return item


def is_installed(module: object) -> bool:
    """Whether a module lies among Python's own or the installed packages."""
    return str(getattr(module, "__file__", None)).startswith(_LIBRARY_FOLDERS)


def is_foreign_kernel(item: object) -> bool:
    """Whether a function was given to numba by someone other than arena."""
    return hasattr(item, "py_func") and not str(item.py_func.__module__).startswith("arena.")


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
    if id(item) in _by_name:
        return [item.__qualname__]
    if isinstance(item, FunctionType):
        return [] if is_library(item) else _function_parts(item)
    if isinstance(item, CodeType):
        return [*item.co_consts, *item.co_names, *item.co_varnames]
    if isinstance(item, MethodType):
        return [item.__func__, item.__self__]
    if isinstance(item, functools.partial):
        return [item.func, item.args, item.keywords]
    if isinstance(item, property):
        return [item.fget, item.fset]
    if isinstance(item, functools.cached_property):
        return [item.func]
    if isinstance(item, tuple | list):
        return [*item, *getattr(item, "_fields", ())]
    if isinstance(item, set | frozenset):
        return sorted(item, key=lambda part: repr(part) if isinstance(part, _SCALARS) else fingerprint(part))
    if isinstance(item, dict):
        return list(item.items())
    # A catalogue fills as names are looked up.
    if isinstance(item, ModuleType | Catalogue | Path):
        return []
    if isinstance(item, np.ndarray):
        return list(item.flat) if item.dtype.hasobject else []
    if isinstance(item, type):
        members = (
            [] if is_library(item) else [pair for pair in vars(item).items() if pair[0] not in _BOOKKEEPING]
        )
        return [*members, *item.__bases__]
    if hasattr(item, "py_func"):
        return [item.py_func, getattr(item, "targetoptions", None)]
    if "__wrapped__" in getattr(item, "__dict__", ()) or isinstance(item, staticmethod | classmethod):
        return [item.__wrapped__]
    return _library_state(item) if is_library(type(item)) else _object_parts(item)


def _object_parts(item: Any) -> list[Any]:
    kind = type(item)
    state = object.__getstate__(item)
    fields, slots = state if isinstance(state, tuple) else (state, None)
    kept = [
        (name, value)
        for name, value in {**(fields or {}), **(slots or {})}.items()
        if not isinstance(getattr(kind, name, None), functools.cached_property)
    ]
    return [kind, *kept]


def _library_state(item: Any) -> list[Any]:
    """What pickle would keep of a deque, a generator of random numbers, a DataFrame or a fitted model."""
    if str(type(item).__module__).startswith(("numba", "llvmlite")):
        return []
    # Every match seeds the two global generators, so their state is nobody's.
    if any(item is getattr(sys.modules.get(home), name, None) for home, name in _GLOBAL_GENERATORS):
        return []
    with contextlib.suppress(
        Exception
    ):  # each library has its own way to say that an object cannot be pickled
        recipe = item.__reduce_ex__(4)
        if not isinstance(recipe, str):
            return [*recipe[1:3], *(list(items) for items in recipe[3:5] if items is not None)]
    return []


def captured_by(function: FunctionType) -> list[tuple[str, Any]]:
    """The globals and captured variables that a function names, and what it takes from modules among them."""
    names = sorted({name for code in codes_in(function.__code__) for name in code.co_names})
    captured = [(name, _global(function.__globals__, name)) for name in names if name in function.__globals__]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # not yet assigned
            captured.append((name, cell.cell_contents))
    modules = [value for _, value in captured if isinstance(value, ModuleType)]
    for module in modules:
        for name in names:
            # Reading a library's lazy or deprecated attribute would import or warn.
            if name in vars(module) or (module.__name__ == "arena" and name in module.__all__):
                value = getattr(module, name)
                # Such as sys.modules, which differs from one process to the next.
                if not (module.__name__ in ("sys", "os") and isinstance(value, Mapping | list)):
                    captured.append((name, value))
                if isinstance(value, ModuleType) and value not in modules:
                    modules.append(value)
    return captured


def _global(variables: dict[str, Any], name: str) -> Any:
    """A lazy import is carried out, as on first use. Until then its code is hidden from us and from numba."""
    if isinstance(variables[name], _LAZY_IMPORT):
        with contextlib.suppress(ImportError):  # the function may never get there
            variables[name] = variables[name].resolve()
    return variables[name]


def _function_parts(function: FunctionType) -> list[Any]:
    own = [function.__code__, function.__defaults__, function.__kwdefaults__, *vars(function).items()]
    return [*own, *captured_by(function)]


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of its comprehensions and inner functions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def _describe(item: Any) -> bytes:
    if isinstance(item, CodeType):
        return (
            item.co_code
            + item.co_exceptiontable
            + repr(
                (item.co_argcount, item.co_kwonlyargcount, item.co_flags & _STARRED, item.co_freevars)
            ).encode()
        )
    if isinstance(item, np.ndarray):
        return repr((item.dtype, item.shape, item.flags.c_contiguous)).encode() + (
            b"" if item.dtype.hasobject else item.tobytes()
        )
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
