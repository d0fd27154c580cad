"""Tests on a move that are valid Python but never true, so that a player would quietly ignore its opponent."""

import dis
import functools
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FunctionType

from arena.core.errors import StrategyError
from arena.engine.perspective import Move
from arena.jit.fingerprint import captured_by, codes_in

_HISTORIES = ("mine", "theirs", "intended")
_IDENTITY = "compares a move by `is`, but moves are numbers; use == or !="
_TEXT = "compares a move with text, but moves are numbers; use arena.C, arena.D or the action's number"


def refuse_slips(name: str, functions: Iterable[FunctionType]) -> None:
    for function in functions:
        roles = frozenset(key for key, value in captured_by(function) if type(value) is Move)
        for code in codes_in(function.__code__):
            if found := _first_slip(code, roles):
                step, fault = found
                line = step.positions and step.positions.lineno
                raise StrategyError(f"{name}, in line {line} of {Path(code.co_filename).name}, {fault}")


@functools.lru_cache(maxsize=1024)
def _first_slip(code: CodeType, roles: frozenset[str]) -> tuple[dis.Instruction, str] | None:
    steps = list(dis.get_instructions(code))
    for place, step in enumerate(steps):
        if step.opname == "IS_OP" and _loads_role(steps[place - 2], steps[place - 1], roles):
            return step, _IDENTITY
        is_text = step.opname == "COMPARE_OP" and isinstance(steps[place - 1].argval, str)
        if is_text and steps[place - 1].opname == "LOAD_CONST" and _loads_move(steps[: place - 1][-4:]):
            return step, _TEXT
    return None


def _loads_role(before: dis.Instruction, step: dis.Instruction, roles: frozenset[str]) -> bool:
    """`D` or `arena.D`, but not another library's `Action.D`."""
    is_ours = step.opname == "LOAD_ATTR" and before.argval == "arena"
    return (is_ours or step.opname in ("LOAD_GLOBAL", "LOAD_DEREF")) and step.argval in roles


def _loads_move(steps: list[dis.Instruction]) -> bool:
    """Whether four steps read as `view.theirs[index]`. An object's own `self.theirs` may well hold text."""
    return (
        len(steps) == 4
        and steps[0].argval == "view"
        and steps[1].argval in _HISTORIES
        and steps[3].argrepr == "[]"
    )
