"""The decorators for all of arena's compiled code."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import numba
import numpy as np
from numba.core.registry import CPUDispatcher

from arena.jit.cache import CodeCache
from arena.jit.fingerprint import fingerprint
from arena.jit.linking import linked_once

# Dividing by zero gives inf or nan, as in numpy: a test on every division blocks vectorising.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_COMPILABLE = (int, float, tuple, np.ndarray, np.generic)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first call, release the GIL, and cache under a fingerprint of all reachable code.

    The fingerprint sees other kernels, helpers, intrinsics and constants, but not the body of a
    numba `@overload`.
    """
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher.__class__ = _Kernel
    dispatcher._cache = CodeCache(lambda: fingerprint(dispatcher, function.__module__, function.__qualname__))
    return cast(Function, dispatcher)


def uncounted_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A `kernel` that hands tuples of arrays to its helpers at no cost. None of them may make or return one.

    Numba otherwise counts references to each array in each call, which can be most of a short step.
    """
    compiled = kernel(function)
    compiled.targetoptions["_nrt"] = False  # type: ignore[attr-defined]
    return compiled


def is_compiled(function: Any, *arguments: Any) -> bool:
    """Whether a kernel can run on such arguments without waiting for the compiler."""
    signature = tuple(map(numba.typeof, arguments))
    return signature in function.overloads or bool(function._cache.holds(signature, function.targetctx))


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """A piece of a kernel, inlined into its callers. It compiles faster, having no wrapper for Python."""
    dispatcher = numba.njit(**_OPTIONS, forceinline=True, no_cpython_wrapper=True)(function)
    dispatcher.__class__ = _Helper
    return cast(Function, dispatcher)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def compile(self, signature: Any) -> Any:
        with linked_once():
            return super().compile(signature)

    def get_call_template(self, values: Any, named: Any) -> Any:
        # Numba would compile a copy for each constant that callers pass, which inlining makes anyway.
        plain = numba.types.unliteral
        return super().get_call_template(
            tuple(map(plain, values)), {name: plain(kind) for name, kind in named.items()}
        )


class _Helper(_Kernel):
    """Python calls a helper when a rule that uses it is interpreted. Without a wrapper that would crash."""

    def __call__(self, *values: Any, **named: Any) -> Any:
        plain = all(isinstance(value, _COMPILABLE) for value in (*values, *named.values()))
        return (self._as_kernel if plain else self.py_func)(*values, **named)

    @cached_property
    def _as_kernel(self) -> Any:
        return kernel(self.py_func)
