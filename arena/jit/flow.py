"""Two questions about how values flow through a function, asked of numba's untyped form of it."""

from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core import analysis, ir
from numba.extending import intrinsic

from arena.jit.fingerprint import reachable

# A step that loads a constant, with the constant's name and value.
Constant = tuple[Any, str, Any]
_GIVE_PLAIN_NUMBERS = (int, float, bool, len, range)
# These give numpy's numbers even on the view's arrays.
_NUMPY_METHODS = frozenset({"all", "any", "argmax", "argmin", "mean", "nonzero", "std", "var"})
_STORING_METHODS = frozenset({"append", "extend", "insert"})


def made_by_numpy(code: Any, constants: list[Constant], arguments: bool) -> set[str]:
    """The variables that, in Python, might hold numpy's own arrays and numbers."""
    found = {step.target.name for step, _, value in constants if _is_numpy(value)}
    plain = {
        step.target.name for step, _, value in constants if any(value is each for each in _GIVE_PLAIN_NUMBERS)
    }
    links = []
    stores: dict[str, str] = {}
    for block in code.blocks.values():
        for step in block.find_insts((ir.Assign, ir.SetItem)):
            value, used = step.value, {variable.name for variable in step.list_vars()}
            kind = getattr(value, "op", None)
            if (isinstance(value, ir.Arg) and arguments) or (
                kind == "getattr" and value.attr in _NUMPY_METHODS
            ):
                found.add(step.target.name)
            if kind == "getattr" and value.attr in _STORING_METHODS:
                stores[step.target.name] = value.value.name
            if kind == "call" and value.func.name in stores:
                links.append((used, stores[value.func.name]))
            if kind != "call" or value.func.name not in plain:
                links.append((used, step.target.name))
    size = -1
    while size < len(found):
        size = len(found)
        found |= {target for used, target in links if not found.isdisjoint(used)}
    return found


def _is_numpy(value: Any) -> bool:
    """Whether a constant is numpy's or holds something that is, as a helper or a tuple may."""
    for item in reachable(value):
        if isinstance(item, CodeType) and not _NUMPY_METHODS.isdisjoint(item.co_names):
            return True
        home = item.__name__ if isinstance(item, ModuleType) else str(getattr(item, "__module__", ""))
        if isinstance(item, np.ndarray | np.generic | np.ufunc) or home.partition(".")[0] == "numpy":
            return True
    return False


@intrinsic  # type: ignore[untyped-decorator]
def require(typing_context: Any, condition: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.if_then(builder.not_(arguments[0]), likely=False):
            context.call_conv.return_user_exc(builder, UnboundLocalError, ())
        return context.get_dummy_value()

    return types.void(types.boolean), generate


def require_bound_locals(code: Any) -> None:
    """Make it raise to read a variable that has no value yet. Numba would read zero."""
    doubts = _doubtful_reads(code)
    first = code.blocks[min(code.blocks)]
    flags = {
        name: first.scope.redefine("arena_bound", first.loc) for names in doubts.values() for name in names
    }

    def mark(name: str, bound: bool, place: Any) -> Any:
        return ir.Assign(ir.Const(bound, place), flags[name], place)

    for block in code.blocks.values():
        body = [mark(name, False, block.loc) for name in flags] if block is first else []
        for step in block.body:
            for name in doubts.get(id(step), ()):
                check, result = (block.scope.redefine("$require", step.loc) for _ in range(2))
                body.append(ir.Assign(ir.Global("require", require, step.loc), check, step.loc))
                body.append(ir.Assign(ir.Expr.call(check, [flags[name]], (), step.loc), result, step.loc))
            body.append(step)
            if isinstance(step, ir.Assign) and step.target.name in flags:
                body.append(mark(step.target.name, True, step.loc))
        block.body = body


def _doubtful_reads(code: Any) -> dict[int, list[str]]:
    """For the id of each step, the variables that it reads and that some path leaves unassigned."""
    graph = analysis.compute_cfg_from_blocks(code.blocks)
    assigned = {
        label: {step.target.name for step in block.find_insts(ir.Assign)}
        for label, block in code.blocks.items()
    }
    everything = set().union(*assigned.values())
    bound = {label: everything if list(graph.predecessors(label)) else set() for label in graph.nodes()}
    earlier = None
    while bound != earlier:
        earlier = dict(bound)
        for label in sorted(bound):
            for source, _ in graph.predecessors(label):
                bound[label] = bound[label] & (bound[source] | assigned[source])
    doubts = {}
    for label, on_entry in bound.items():
        known = set(on_entry)
        for step in code.blocks[label].body:
            doubts[id(step)] = sorted(
                {each.name for each in variables_read(step) if not each.is_temp} - known
            )
            if isinstance(step, ir.Assign):
                known.add(step.target.name)
    return doubts


def variables_read(step: Any) -> list[Any]:
    if not isinstance(step, ir.Assign):
        return [] if isinstance(step, ir.Del) else list(step.list_vars())
    if isinstance(step.value, ir.Expr):
        return list(step.value.list_vars())
    return [step.value] if isinstance(step.value, ir.Var) else []
