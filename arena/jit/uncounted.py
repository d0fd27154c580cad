"""Kernels that keep no count of references."""

from collections.abc import Callable
from typing import Any, TypeVar

from arena.jit.kernels import kernel

_Function = TypeVar("_Function", bound=Callable[..., Any])


def uncounted_kernel(function: _Function) -> _Function:
    """A `kernel` that hands tuples of arrays to its helpers at no cost. None of them can make an array.

    Numba otherwise counts references to each array in each call, which can be most of a short step.
    """
    compiled = kernel(function)
    compiled.targetoptions["_nrt"] = False  # type: ignore[attr-defined]
    return compiled
