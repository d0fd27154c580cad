"""Eight floats at a time, for kernels whose loops the compiler leaves scalar: short ones, or along rows of one array.

`load` gives a value that takes +, -, *, / and `abs`, with another such value or with a plain number.
Rounding is that of ordinary floats. No index is checked, so pad the last axis or do its tail apart.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from arena.jit.kernels import helper

WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@helper
def padded(count: int) -> int:
    return (count + WIDTH - 1) // WIDTH * WIDTH


def _vectors(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """Plain numbers are repeated in every lane."""
    vectors = []
    for kind, value in zip(kinds, values, strict=True):
        vector = value
        if kind != _LANES:
            number, vector = context.cast(builder, value, kind, types.float64), _VECTOR(ir.Undefined)
            for lane in range(WIDTH):
                vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
        vectors.append(vector)
    return vectors


def _lanewise(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: build(
        builder, *_vectors(context, builder, signature.args, values)
    )


def _pointer(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    assert kinds[0].layout == "C" and kinds[0].dtype == types.float64
    array = context.make_array(kinds[0])(context, builder, values[0])
    parts = zip(cgutils.unpack_tuple(builder, values[1]), kinds[1], strict=True)
    index = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kinds[0], array, index), _VECTOR.as_pointer()
    )


@intrinsic  # type: ignore[untyped-decorator]
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """The floats of a C-ordered array from a tuple of indices on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, signature.args, values), align=8)

    return _LANES(array, index), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(typing_context: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (vector,) = _vectors(context, builder, signature.args[2:], values[2:])
        builder.store(vector, _pointer(context, builder, signature.args, values), align=8)
        return context.get_dummy_value()

    return types.void(array, index, lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def repeat(typing_context: Any, number: Any) -> Any:
    return _LANES(number), _lanewise(lambda builder, vector: vector)


@intrinsic  # type: ignore[untyped-decorator]
def count_from(typing_context: Any, first: Any) -> Any:
    """first, first + 1, ..."""
    return _LANES(first), _lanewise(lambda builder, vector: builder.fadd(vector, _VECTOR(list(range(WIDTH)))))


@intrinsic  # type: ignore[untyped-decorator]
def if_less(typing_context: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return _LANES(left, right, then, otherwise), _choice("<")


@intrinsic  # type: ignore[untyped-decorator]
def if_equal(typing_context: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    return _LANES(left, right, then, otherwise), _choice("==")


@intrinsic  # type: ignore[untyped-decorator]
def any_less(typing_context: Any, left: Any, right: Any) -> Any:
    def build(builder: Any, one: Any, other: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", one, other), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", bits, ir.IntType(WIDTH)(0))

    return types.boolean(left, right), _lanewise(build)


def _choice(comparison: str) -> Callable[..., Any]:
    return _lanewise(
        lambda builder, a, b, *choices: builder.select(builder.fcmp_ordered(comparison, a, b), *choices)
    )


def _absolute(builder: Any, vector: Any) -> Any:
    function = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, function, f"llvm.fabs.v{WIDTH}f64"), [vector]
    )


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda context: lambda left, right: _LANES if _LANES in (left, right) else None)
    for kinds in ((_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)):
        lower_builtin(operation, *kinds)(
            _lanewise(lambda builder, *pair: getattr(builder, instruction)(*pair))
        )


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)
type_callable(abs)(lambda context: lambda value: _LANES if value == _LANES else None)
lower_builtin(abs, _Lanes)(_lanewise(_absolute))
