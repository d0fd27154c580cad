"""Raw memory for kernels. A pointer costs no reference count and no test for a negative index.

Nothing here is checked: the caller keeps the arrays alive and the indices in range.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from arena.core.arrays import Array


def address_of(array: Array) -> int:
    assert array.flags.c_contiguous
    return int(array.ctypes.data)


def caster(dtype: Any) -> Any:
    """A compiled function from an address to the record, or the run of numbers, that lies there."""
    dtype = np.dtype(dtype)

    @intrinsic  # type: ignore[untyped-decorator]
    def at(typing_context: Any, address: Any) -> Any:
        element = numba.from_dtype(dtype)
        result = element if dtype.names else types.CPointer(element)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(result))

        return result(types.int64), generate

    return at


ints_at = caster(np.int64)
floats_at = caster(np.float64)
bytes_at = caster(np.uint8)


@intrinsic  # type: ignore[untyped-decorator]
def call(typing_context: Any, function: Any, argument: Any) -> Any:
    """Call the C function `void function(int64)` that lies at an address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [ir.IntType(64)])
        builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), [arguments[1]])
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def take_gil(typing_context: Any) -> Any:
    """Gives what `return_gil` needs."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(context.get_python_api(builder).gil_ensure())

    return types.intc(), generate


@intrinsic  # type: ignore[untyped-decorator]
def return_gil(typing_context: Any, before: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.get_python_api(builder).gil_release(cgutils.alloca_once_value(builder, arguments[0]))
        return context.get_dummy_value()

    return types.void(types.intc), generate
