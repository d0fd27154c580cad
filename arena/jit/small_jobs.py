"""Textbook-sized jobs run a kernel's own source in the interpreter, instead of waiting for the compiler."""

import functools
import types
from collections import Counter
from typing import Any

import numpy as np

from arena.jit.kernels import is_compiled

# A fraction of the time that a kernel takes to compile.
PATIENCE_SECONDS = 1.0
_spent: Counter[Any] = Counter()


def run(kernel: Any, *arguments: Any, seconds: float) -> Any:
    """Call `kernel`, compiling it only once the interpreter's estimated `seconds` add up to more than a moment."""
    _spent[kernel] += seconds  # type: ignore[assignment]
    if kernel.overloads or _spent[kernel] > PATIENCE_SECONDS or is_compiled(kernel, *arguments):
        return kernel(*arguments)
    with np.errstate(all="ignore"):
        return interpreted(kernel)(*arguments)


@functools.cache
def interpreted(kernel: Any) -> Any:
    """The function behind `kernel`, with the kernels and helpers that it calls interpreted too."""
    source = kernel.py_func
    called = {name: source.__globals__.get(name) for name in source.__code__.co_names}
    swapped = {name: interpreted(each) for name, each in called.items() if hasattr(each, "py_func")}
    return types.FunctionType(source.__code__, source.__globals__ | swapped)
