"""Strategies from a user's .py file. The file is code, and runs with the user's rights."""

import contextlib
import runpy
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arena.core.calls import parse_call
from arena.core.errors import StrategyError
from arena.engine.agent import Agent
from arena.engine.base import Strategy
from arena.engine.rule import Rule

_MODULE_NAME = "arena_strategy_file"


def read_strategies(path: Path, wanted: str | None = None) -> list[Strategy]:
    """The file's public `@strategy` functions, machines and classes with `act`, or only `wanted`."""
    found: dict[int, Strategy] = {}
    variables = {}
    for variable, value in _run(path).items():
        is_own_class = isinstance(value, type) and value.__module__ == _MODULE_NAME and hasattr(value, "act")
        if not variable.startswith("_") and (is_own_class or isinstance(value, Strategy)):
            variables[variable] = found.setdefault(id(value), Agent.like(value) if is_own_class else value)
    if not found:
        raise StrategyError(f"{path} holds no strategy; put @arena.strategy above a function of the view")
    if wanted is None:
        return list(found.values())
    name, values, named = parse_call(wanted)
    chosen = (variables | {strategy.name: strategy for strategy in found.values()}).get(name)
    if chosen is None:
        raise StrategyError(f"{path} has no strategy {name!r}; it has {', '.join(variables)}")
    if not values and not named:
        return [chosen]
    if not isinstance(chosen, Rule):
        raise StrategyError(f"{name} in {path} takes no parameters; only a @strategy function does")
    return [chosen(*values, **named)]


def _run(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise StrategyError(f"there is no strategy file {path}; check the name and the folder")
    try:
        with _importable(path.resolve().parent):
            return runpy.run_path(str(path), run_name=_MODULE_NAME)
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        place = f", line {lines[-1]}," if lines else ""
        raise StrategyError(f"{path}{place} failed to load: {type(error).__name__}: {error}") from error


@contextlib.contextmanager
def _importable(folder: Path) -> Iterator[None]:
    """Let the file import its neighbours, afresh each time, so that edits to them are seen."""
    before = set(sys.modules)
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None) or ""
            top = name.partition(".")[0]
            if top != "arena" and (
                Path(file) == folder / f"{top}.py" or Path(file).is_relative_to(folder / top)
            ):
                del sys.modules[name]
