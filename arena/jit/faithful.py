"""Compiling a user's function so that it does what Python would do, or raises.

The interpreter defines what a function does. So compiling may be refused (`RefusalError`), and
compiled code may raise whenever it is unsure: either way the caller hands the work to Python.
Plain helper functions are compiled along with their caller.
"""

import operator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import compiler, compiler_machinery, errors, ir, ir_utils, typed_passes, untyped_passes

from arena.jit.fingerprint import fingerprint, is_library, reachable
from arena.jit.flow import Constant, made_by_numpy, require_bound_locals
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
    screen_code(function.__code__)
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
    code = _without_handlers(code).replace(co_argcount=count, co_kwonlyargcount=0)
    return FunctionType(code, function.__globals__, None, tuple(defaults), function.__closure__)


def _without_handlers(code: CodeType) -> CodeType:
    """With try refused, handlers only tidy up after a comprehension. Numba takes one with an `if` for a try."""
    constants = tuple(
        _without_handlers(each) if isinstance(each, CodeType) else each for each in code.co_consts
    )
    return code.replace(co_exceptiontable=b"", co_consts=constants)


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        code = function.__code__
        place = code.co_filename, code.co_firstlineno
        if fault := fault_of_constant("a default", function.__defaults__):
            raise RefusalError.at(*place, fault)
        _callers.append(code)
        try:
            return super().compile_extra(function)
        except RefusalError, MemoryError:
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
        constants = _constants(code)
        numpy = state.metadata["made_by_numpy"] = made_by_numpy(
            code, constants, state.func_id.func.numpy_arguments
        )
        for step, name, value in constants:
            _refuse(step, _fault_of_recursion(name, value) or fault_of_constant(name, value))
            function: Any = PLAIN_STAND_INS.get(id(value), value)
            if _is_plain(function):
                step.value = ir.Global(name, faithful(function, numpy_arguments=bool(numpy)), step.loc)
        nones = {step.target.name for step, _, value in constants if value is None}
        for step in _assignments(code):
            _refuse(step, _fault_of_expression(step.value, nones))
        require_bound_locals(code)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True


def _refuse(step: Any, fault: str | None) -> None:
    if fault:
        raise RefusalError.at(step.loc.filename, step.loc.line, fault)


def _is_plain(item: Any) -> bool:
    return isinstance(item, FunctionType) and not is_library(item)


def _assignments(code: Any) -> list[Any]:
    return [step for block in code.blocks.values() for step in block.find_insts(ir.Assign)]


def _constants(code: Any) -> list[Constant]:
    """The steps that load a literal, a global, a captured value or a module's attribute."""
    found = []
    modules: dict[str, ModuleType] = {}
    for step in _assignments(code):
        source = step.value
        if isinstance(source, ir.Const | ir.Global | ir.FreeVar) and source.value is not ir.UNDEFINED:
            name, value = getattr(source, "name", "a constant"), source.value
        elif isinstance(source, ir.Var) and source.name in modules:
            name, value = source.name, modules[source.name]
        elif getattr(source, "op", None) == "getattr" and source.value.name in modules:
            name, value = source.attr, getattr(modules[source.value.name], source.attr, None)
        else:
            continue
        found.append((step, name, value))
        if isinstance(value, ModuleType):
            modules[step.target.name] = value
    return found


def _fault_of_recursion(name: str, value: Any) -> str | None:
    """Compiled code has no limit on depth, and would crash where Python raises."""
    if _is_plain(value) and _positional(value).__code__ in _callers:
        return f"calls {name} from within itself; write a loop"
    return None


def _fault_of_expression(value: Any, nones: set[str]) -> str | None:
    step = getattr(value, "op", None)
    if step == "make_function":
        return "passes a lambda or an inner function on; write the loop, or define it at the top of the file"
    if (
        step == "binop"
        and value.fn in (operator.is_, operator.is_not)
        and nones.isdisjoint([value.lhs.name, value.rhs.name])
    ):
        return "compares with `is`; use =="
    return None
