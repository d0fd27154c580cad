"""Compiling a user's function so that it does what Python would do, or raises.

Numba's integers wrap and its indices go unchecked. Here both raise, so that the caller can hand
the work to the interpreter. Plain helper functions are compiled along with their caller.
"""

import operator
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba import types
from numba.core import compiler, compiler_machinery, errors, ir, ir_utils, untyped_passes
from numba.extending import intrinsic, overload

from arena.jit.fingerprint import fingerprint, is_library

GLOBAL_RANDOMNESS = "it draws from random or numpy.random"

_compiled: dict[str, Any] = {}


def faithful(function: Callable[..., Any]) -> Any:
    """A numba dispatcher for `function`, to be called from other compiled code."""
    key = fingerprint(function)
    if key not in _compiled:
        options = {"boundscheck": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        _compiled[key] = numba.njit(pipeline_class=_Pipeline, **options)(_rehomed(function))
    return _compiled[key]


def _rehomed(function: Any) -> FunctionType:
    """A copy in this module, since loading cached code imports the modules that it came from."""
    twin = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__kwdefaults__ = function.__kwdefaults__
    twin.__module__ = __name__
    return twin


def _overflow_checked(instruction: str) -> Any:
    @intrinsic  # type: ignore[untyped-decorator]
    def checked(typing_context: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            result = getattr(builder, f"{instruction}_with_overflow")(*arguments)
            with builder.if_then(builder.extract_value(result, 1), likely=False):
                context.call_conv.return_user_exc(builder, OverflowError, ())
            return builder.extract_value(result, 0)

        return types.int64(types.int64, types.int64), generate

    return checked


_add, _subtract, _multiply = map(_overflow_checked, ("sadd", "ssub", "smul"))


@numba.njit  # type: ignore[untyped-decorator]
def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise OverflowError  # Python's answer is a float
    result = 1
    for _ in range(exponent if abs(base) > 1 else min(exponent, 2 + exponent % 2)):
        result = _multiply(result, base)
    return result


@numba.njit  # type: ignore[untyped-decorator]
def _shift_left(value: int, places: int) -> Any:
    return _multiply(value, _power(2, places))


@numba.njit  # type: ignore[untyped-decorator]
def _shift_right(value: int, places: int) -> int:
    if places < 0:
        raise ValueError
    return value >> min(places, 63)


def _guarded(plain: Any, for_integers: Any) -> Any:
    def operation(left: Any, right: Any) -> None: ...

    @overload(operation, jit_options={"forceinline": True})
    def choose(left, right):  # type: ignore[no-untyped-def]  # numba wants the very signature of the lambdas
        if all(isinstance(side, types.Integer | types.Boolean) for side in (left, right)):
            if types.uint64 in (left, right):
                return None
            return lambda left, right: for_integers(numba.int64(left), numba.int64(right))
        return lambda left, right: plain(left, right)

    return operation


_GUARDS = {
    plain: _guarded(plain, checked)
    for name, checked in [
        ("add", _add),
        ("sub", _subtract),
        ("mul", _multiply),
        ("pow", _power),
        ("lshift", _shift_left),
        ("rshift", _shift_right),
    ]
    for plain in (getattr(operator, name), getattr(operator, f"i{name}"))
}


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _KeepPythonMeaning(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "keep_python_meaning"

    def __init__(self) -> None:
        compiler_machinery.FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        _rewrite(state.func_ir)
        return True


def _rewrite(function_ir: Any) -> None:
    modules: dict[str, ModuleType] = {}
    for block in function_ir.blocks.values():
        body = []
        for statement in block.body:
            value = statement.value if isinstance(statement, ir.Assign) else None
            operation = value.op if isinstance(value, ir.Expr) else None
            constant = None
            if isinstance(value, ir.Global | ir.FreeVar):
                constant = value.value
            elif value is not None and operation == "getattr" and value.value.name in modules:
                constant = getattr(modules[value.value.name], value.attr, None)
            elif value is not None and operation in ("binop", "inplace_binop") and value.fn in _GUARDS:
                guard = block.scope.redefine("$guard", value.loc)
                body.append(ir.Assign(ir.Global("guard", _GUARDS[value.fn], value.loc), guard, value.loc))
                statement.value = ir.Expr.call(guard, [value.lhs, value.rhs], (), value.loc)
            if _is_global_randomness(constant):
                raise errors.TypingError(GLOBAL_RANDOMNESS)
            if isinstance(constant, ModuleType):
                modules[statement.target.name] = constant
            elif (
                isinstance(constant, FunctionType)
                and not is_library(constant)
                and constant not in _GUARDS.values()
            ):
                statement.value = ir.Global(constant.__name__, faithful(constant), statement.loc)
            body.append(statement)
        block.body = body
    function_ir._definitions = ir_utils.build_definitions(function_ir.blocks)


def _is_global_randomness(item: Any) -> bool:
    """Compiled, these would draw from numba's own generators, which no seed of ours reaches."""
    home = item.__name__ if isinstance(item, ModuleType) else type(getattr(item, "__self__", item)).__module__
    return home == "random" or str(home).startswith("numpy.random")


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        # By then comprehensions and inner functions are part of the function's own code.
        pipeline.add_pass_after(_KeepPythonMeaning, untyped_passes.InlineClosureLikes)
        pipeline.finalize()
        return [pipeline]
