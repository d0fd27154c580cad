"""Strategies from a user's .py file. The file is code, and runs with the user's rights."""

import contextlib
import dis
import inspect
import logging
import pkgutil
import runpy
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from arena.core.errors import StrategyError
from arena.core.signatures import signature_of
from arena.engine.base import Strategy

PATIENCE_SECONDS = 10.0
_MODULE_NAME = "arena_strategy_file"


def run_file(path: Path) -> dict[str, Any]:
    """The variables that a file defines."""
    folder = path.resolve().parent
    try:
        with _importable(folder), _loading_at_once(folder), _named_if_slow(path):
            variables = runpy.run_path(str(path), run_name=_MODULE_NAME)
    except (Exception, SystemExit) as error:
        lines = _lines_in(path, traceback.walk_tb(error.__traceback__))
        place = f", line {lines[-1]}," if lines else ""
        raise StrategyError(f"{path}{place} failed to load: {type(error).__name__}: {error}") from error
    return variables


def _lines_in(path: Path, frames: Iterator[tuple[FrameType, int]]) -> list[int]:
    return [line for frame, line in frames if frame.f_code.co_filename == str(path)]


def entrants_among(variables: dict[str, Any], is_player: Callable[[Any], bool]) -> dict[str, Any]:
    """The public strategies, the players whose class the file defines, and those classes that can play.

    A class is left out if it is only a base for others, or if the file enters instances of it.
    """
    public = {name: value for name, value in variables.items() if not name.startswith("_")}
    instances = [value for value in public.values() if _is_own(type(value)) and is_player(value)]
    found: dict[int, tuple[str, Any]] = {}
    for name, value in public.items():
        if _is_own(value):
            wanted = (
                is_player(value)
                and not _is_base(value)
                and not any(type(each) is value for each in instances)
            )
        else:
            wanted = isinstance(value, Strategy) or any(value is each for each in instances)
        if wanted:
            found.setdefault(id(value), (name, value))
    return dict(found.values())


def _is_own(kind: object) -> bool:
    return isinstance(kind, type) and kind.__module__ == _MODULE_NAME


def _is_base(kind: type) -> bool:
    """Whether a class is abstract, or has subclasses and cannot play without what they add."""
    if inspect.isabstract(kind) or getattr(kind, "_is_protocol", False):
        return True
    children: list[type] = kind.__subclasses__()
    if not children:
        return False
    methods = [method.__code__ for _, method in inspect.getmembers(kind, inspect.isfunction)]
    names = {name for code in methods for name in code.co_names}
    added = {name for child in children for name in vars(child)} - set(dir(kind))
    steps = [step for code in methods if code.co_name == "__init__" for step in dis.get_instructions(code)]
    added -= {step.argval for step in steps if step.opname == "STORE_ATTR"}
    act = getattr(getattr(kind, "act", None), "__code__", None)
    needs = [
        each
        for each in signature_of(kind).parameters.values()
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    is_blank = act is not None and not act.co_names and not _loads_a_number(act)
    return bool("NotImplementedError" in names or names & added or needs or is_blank)


def _loads_a_number(code: CodeType) -> bool:
    """Small integers are not among a function's constants."""
    return any("LOAD" in step.opname and isinstance(step.argval, int) for step in dis.get_instructions(code))


@contextlib.contextmanager
def _named_if_slow(path: Path) -> Iterator[None]:
    """Say where a file is stuck. It is not stopped, since it may be training a model."""
    loader = threading.get_ident()

    def report() -> None:
        for line in _lines_in(path, traceback.walk_stack(sys._current_frames()[loader]))[:1]:
            logging.getLogger("arena").warning(
                "%s is still loading after %g s, at line %s; if it hangs, press Ctrl-C",
                path,
                PATIENCE_SECONDS,
                line,
            )

    timer = threading.Timer(PATIENCE_SECONDS, report)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


@contextlib.contextmanager
def _importable(folder: Path) -> Iterator[None]:
    """Let the file import its neighbours as a script would, but afresh each time, so that edits are seen."""
    before, writes = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.path_importer_cache.pop(str(folder), None)
    # A .pyc file passes for current after an edit of the same length within the same second.
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes
        with contextlib.suppress(ValueError):
            sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            top = name.partition(".")[0]
            if top != "arena" and (file == folder / f"{top}.py" or file.is_relative_to(folder / top)):
                del sys.modules[name]


@contextlib.contextmanager
def _loading_at_once(folder: Path) -> Iterator[None]:
    """A `lazy import` of a neighbour cannot wait, since the folder is then off the path."""
    with contextlib.ExitStack() as undo:
        if sys.version_info >= (3, 15):
            undo.callback(sys.set_lazy_imports_filter, sys.get_lazy_imports_filter())
            neighbours = {module.name for module in pkgutil.iter_modules([str(folder)])} - {"arena"}
            sys.set_lazy_imports_filter(
                lambda importer, name, names: name.partition(".")[0] not in neighbours
            )
        yield
