"""Why a function is left to the interpreter, in words that name the line and the cure."""

import dis
import inspect
import re
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from arena.jit.fingerprint import is_library

# Up to here every integer is also a float, so it does no harm that numba turns one into the other.
LARGEST_INTEGER = 2**53

_HAS_DEFAULTS = 0b11
_STATEMENTS = {
    "PUSH_EXC_INFO": "has a try or with block; test for the case with `if`",
    "STORE_GLOBAL": "assigns to a global; keep state in view.memory",
    "DELETE_FAST": "deletes a variable; leave that out",
    "DELETE_SUBSCR": "deletes an item; use pop",
    "IMPORT_NAME": "imports inside the function; move the import to the top of the file",
    "YIELD_VALUE": "makes a generator; put square brackets round it, as in sum([...])",
    "LOAD_BUILD_CLASS": "defines a class",
    **dict.fromkeys(["BUILD_MAP", "BUILD_SET"], "makes a dict or set; use a tuple or an array"),
}


class RefusalError(Exception):
    """Compiled code would not, or might not, do what Python does."""

    @classmethod
    def at(cls, file: str, line: int | None, what: str) -> RefusalError:
        # A notebook's cell or the REPL has no file name that its author would know.
        known = not file.startswith("<") and "ipykernel" not in file
        return cls(f"line {line}{f' of {Path(file).name}' * known} {what}")


def screen_code(code: CodeType) -> None:
    """Refuse statements that numba lacks, or that would hide one of our checks from us."""
    if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        what = "takes *args or **kwargs, as a decorator's wrapper does; name the arguments"
        raise RefusalError.at(code.co_filename, code.co_firstlineno, what)
    line = code.co_firstlineno
    for step in dis.get_instructions(code):
        if step.opname in _STATEMENTS:
            raise RefusalError.at(code.co_filename, line, _STATEMENTS[step.opname])
        # Numba's inlining of an inner function overlooks arguments that are passed by name.
        if step.opname == "SET_FUNCTION_ATTRIBUTE" and (step.arg or 0) & _HAS_DEFAULTS:
            raise RefusalError.at(
                code.co_filename,
                line,
                "defines an inner function with defaults; move it to the top of the file",
            )
        line = (step.positions and step.positions.lineno) or line
    for constant in code.co_consts:
        if isinstance(constant, CodeType) and constant.co_name != "__annotate__":
            screen_code(constant)


def fault_of_constant(name: str, value: Any) -> str | None:
    """What is wrong with a literal, a global or a captured value, if anything."""
    if is_global_randomness(value):
        return "draws from random or numpy.random; view.random() compiles"
    if value is print:
        return "prints; take the print out when you are done with it"
    if isinstance(value, int | np.integer) and abs(int(value)) > LARGEST_INTEGER:
        return "uses an integer beyond 2**53; for a bound, use math.inf"
    if isinstance(value, tuple):
        return next(filter(None, (fault_of_constant(name, item) for item in value)), None)
    if isinstance(value, list | dict | set | frozenset):
        return f"reads {name}, a {type(value).__name__}; a tuple or a numpy array compiles"
    if isinstance(value, np.ndarray) and type(value) is not np.ndarray:
        return f"reads {name}, a {type(value).__name__}; a plain numpy array compiles"
    plain = isinstance(value, int | float | str | slice | np.ndarray | np.generic | FunctionType | ModuleType)
    if (
        plain
        or isinstance(value, CodeType)
        or value is None
        or hasattr(value, "py_func")
        or (callable(value) and is_library(value))
    ):
        return None
    if isinstance(value, np.ufunc | np.dtype) or (
        isinstance(value, type) and issubclass(value, Exception | tuple)
    ):
        return None
    return f"uses {name}, which is not a number, a tuple, an array or a plain function"


def is_global_randomness(item: Any) -> bool:
    """Compiled, these would draw from numba's own generators, which no seed of ours reaches."""
    home = item.__name__ if isinstance(item, ModuleType) else type(getattr(item, "__self__", item)).__module__
    return home == "random" or str(home).startswith("numpy.random")


_COMPLAINTS = [
    (r"Unknown attribute '(\w+)' of type View", "reads view.{}, which does not exist"),
    (r"Unknown attribute 'tolist'", "uses .tolist(); list(...) compiles"),
    (r"Untyped global name 'reversed'", "uses reversed; [::-1] compiles"),
    (r"Unknown attribute '(\w+)'", "uses .{}, which does not compile there"),
    (r"NameError: name '(\w+)'", "uses {}, which is not defined"),
    (r"Untyped global name '(\w+)'", "uses {}, which does not compile"),
    (r"Use of unsupported NumPy function '([\w.]+)'", "calls {}, which does not compile; write the loop"),
    (r"Cannot unify .* for '([A-Za-z_]\w*)", "gives {} values of different kinds; use a variable for each"),
    (r"Can't unify return type", "returns values of different kinds; return an action's number every time"),
    (
        r"Cannot infer the type of variable|imprecise",
        "has a list that is always empty; test its length instead",
    ),
    (r">>> setitem\(readonly", "writes to a read-only array; keep state in view.memory"),
    (r">>> [gs]etitem\(", "has an index that does not compile; use a whole number or a slice"),
    (r">>> (?:npy_)?(\w+)\(", "applies {} to values for which it does not compile"),
]


def plain_words(error: Exception) -> str:
    """One of numba's errors, as what a line does."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    for pattern, words in _COMPLAINTS:
        if found := re.search(pattern, text):
            return words.format(*found.groups())
    return "does something that numba cannot compile"
