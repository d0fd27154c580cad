"""The decorators for all of arena's compiled code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from arena.jit.cache import CodeCache
from arena.jit.fingerprint import fingerprint

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Dividing by zero gives inf or nan, as in numpy: a test on every division blocks vectorising.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile on first call, release the GIL, and cache under a fingerprint of all reachable code.

    The fingerprint sees other kernels, helpers, intrinsics and constants, but not the body of a
    numba `@overload`.
    """
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = CodeCache(lambda: fingerprint(dispatcher, function.__module__, function.__qualname__))
    return cast(_Function, dispatcher)


def helper(function: _Function) -> _Function:
    """A piece of a kernel, inlined into its callers. It compiles faster as Python cannot call it.

    From Python, call its `py_func`.
    """
    return cast(_Function, numba.njit(**_OPTIONS, forceinline=True, no_cpython_wrapper=True)(function))
