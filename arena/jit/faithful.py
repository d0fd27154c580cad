"""Compiling a user's function so that it does what Python would do, or raises.

The interpreter defines what a function does. So compiling may be refused (`RefusalError`), and
compiled code may raise whenever it is unsure: either way the caller hands the work to Python.
Plain helper functions are compiled along with their caller.
"""

import operator
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import compiler, compiler_machinery, errors, ir, ir_utils, typed_passes, untyped_passes

from arena.jit.fingerprint import fingerprint, is_library, reachable
from arena.jit.flow import made_by_numpy, require_bound_locals
from arena.jit.guards import GuardedLowering
from arena.jit.inlining import InlineInnerFunctions
from arena.jit.refusals import RefusalError, fault_of_constant, plain_words, screen_code
from arena.jit.stand_ins import PLAIN_STAND_INS

_OPTIONS = {
    "boundscheck": True,
    "error_model": "python",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}

_dispatchers: dict[tuple[Any, ...], tuple[Any, list[Any]]] = {}
# The functions being compiled, outermost first. Numba's compiler lock guards it.
_callers: list[Any] = []


def faithful(function: FunctionType, *, numpy_arguments: bool = False) -> Any:
    """A numba dispatcher for `function`, to be called from other compiled code.

    `numpy_arguments` says that Python would pass it numpy's own numbers, which have their own arithmetic.
    """
    # A dispatcher reads its globals anew for each signature, so an equal function cannot stand in.
    sources = [item for item in reachable(function) if isinstance(item, FunctionType | np.ndarray)]
    key = (fingerprint(function), numpy_arguments, *map(id, sources))
    if key not in _dispatchers:
        twin = _positional(function)
        # Loading cached code imports the modules that it came from, and a user's file is not one.
        twin.__module__ = __name__
        vars(twin)["numpy_arguments"] = numpy_arguments
        _dispatchers[key] = numba.njit(pipeline_class=_Pipeline, **_OPTIONS)(twin), sources
    return _dispatchers[key][0]


def _positional(function: FunctionType) -> FunctionType:
    """A copy without keyword-only parameters, whose defaults numba mistakes."""
    code, named = function.__code__, function.__kwdefaults__ or {}
    count = code.co_argcount + code.co_kwonlyargcount
    defaults = list(function.__defaults__ or ())
    for name in code.co_varnames[code.co_argcount : count]:
        defaults = [*defaults, named[name]] if name in named else []
    code = code.replace(co_argcount=count, co_kwonlyargcount=0)
    return FunctionType(code, function.__globals__, None, tuple(defaults), function.__closure__)


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        code = function.__code__
        screen_code(code)
        place = code.co_filename, code.co_firstlineno
        if fault := fault_of_constant("a default", function.__defaults__):
            raise RefusalError.at(*place, fault)
        _callers.append(code)
        try:
            return super().compile_extra(function)
        except (RefusalError, MemoryError):
            raise
        except Exception as error:  # numba has no one class for what it cannot compile
            line = _line_of(error, code.co_filename) or code.co_firstlineno
            raise RefusalError.at(code.co_filename, line, plain_words(error)) from error
        finally:
            _callers.pop()

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_Screen, untyped_passes.InlineClosureLikes)
        ours = {
            untyped_passes.InlineClosureLikes: InlineInnerFunctions,
            typed_passes.NativeLowering: GuardedLowering,
        }
        pipeline.passes = [
            (ours.get(step, step), description)
            for step, description in pipeline.passes
            # Fused array expressions would slip past the guards.
            if step is not typed_passes.NopythonRewrites
        ]
        pipeline.finalize()
        return [pipeline]


def _line_of(error: Exception, file: str) -> int | None:
    place = getattr(error, "loc", None)
    if place is not None and place.filename == file:
        return int(place.line)
    line = str(error).partition(f'{file.rpartition("/")[2]}", line ')[2].partition(":")[0]
    return int(line) if isinstance(error, errors.NumbaError) and line.isdigit() else None


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _Screen(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """Checks what the function captures, and brings its helpers under the same rules."""

    _name = "arena_screen"

    def __init__(self) -> None:
        compiler_machinery.FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        steps = [step for block in code.blocks.values() for step in block.find_insts(ir.Assign)]
        constants = _constants(steps)
        numpy = made_by_numpy(code, constants, state.func_id.func.numpy_arguments)
        state.metadata["made_by_numpy"] = numpy
        for step in steps:
            constant: Any = constants.get(step.target.name)
            if fault := _fault(step, constants):
                raise RefusalError.at(step.loc.filename, step.loc.line, fault)
            constant = PLAIN_STAND_INS.get(id(constant), constant)
            if _is_plain(constant) and not isinstance(step.value, ir.Var):
                step.value = ir.Global(
                    constant.__name__, faithful(constant, numpy_arguments=bool(numpy)), step.loc
                )
        require_bound_locals(code)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True


def _is_plain(item: Any) -> bool:
    return isinstance(item, FunctionType) and not is_library(item)


def _constants(steps: list[Any]) -> dict[str, Any]:
    """The variables that hold a literal, a global, a captured value or a module's attribute."""
    found: dict[str, Any] = {}
    for step in steps:
        value = step.value
        if isinstance(value, ir.Const | ir.Global | ir.FreeVar):
            if value.value is not ir.UNDEFINED and (step.target.is_temp or not isinstance(value, ir.Const)):
                found[step.target.name] = value.value
        elif isinstance(value, ir.Var) and isinstance(found.get(value.name), ModuleType):
            found[step.target.name] = found[value.name]
        elif getattr(value, "op", None) == "getattr" and isinstance(found.get(value.value.name), ModuleType):
            found[step.target.name] = getattr(found[value.value.name], value.attr, None)
    return found


def _fault(step: Any, constants: dict[str, Any]) -> str | None:
    value = step.value
    if isinstance(value, ir.Const):
        return fault_of_constant("a constant", value.value)
    if step.target.name in constants:
        name = value.attr if isinstance(value, ir.Expr) else value.name
        constant = constants[step.target.name]
        if _is_plain(constant) and any(
            constant.__code__.co_code == code.co_code and constant.__code__.co_qualname == code.co_qualname
            for code in _callers
        ):
            return f"calls {name} from within itself; write a loop"
        return fault_of_constant(name, constant)
    if getattr(value, "op", None) == "make_function":
        return "passes a lambda or an inner function on; write the loop, or define it at the top of the file"
    is_identity = getattr(value, "op", None) == "binop" and value.fn in (operator.is_, operator.is_not)
    if is_identity and all(constants.get(side.name, side) is not None for side in (value.lhs, value.rhs)):
        return "compares with `is`; use =="
    return None
