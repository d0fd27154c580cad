"""Strategies by name, and from whatever else a user may enter."""

import functools
import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.core.calls import parse_call
from arena.core.catalogue import Catalogue, import_each_module
from arena.core.errors import StrategyError, UnknownNameError
from arena.engine.agent import Agent
from arena.engine.base import Strategy
from arena.engine.files import entrants_among, run_file
from arena.engine.machine_text import read_machine
from arena.engine.rule import Rule
from arena.jit.fingerprint import by_name, fingerprint, is_library

ENTRY_POINT_GROUP = "arena.strategies"

PlayerLike = Any

_SUFFIXES = (".py", ".machine")
_NAME_IN_FILE = re.compile(r"(.+?\.py):(.+)", re.DOTALL | re.IGNORECASE)
_adapters: dict[str, Callable[[Any], Strategy]] = {}


def _load_plugins() -> Iterator[object]:
    """An entry point is a module or package that registers its strategies, or one strategy."""
    points = entry_points(group=ENTRY_POINT_GROUP)
    for point in sorted(points, key=lambda point: (not point.module.startswith("arena."), point.name)):
        try:
            yield from _load_plugin(point)
        except Exception as error:
            if point.module.startswith("arena."):
                raise
            # One broken package must not take the other names with it.
            warnings.warn(
                f"the plug-in {point.value} failed to load: {error!r}; mend or uninstall it", stacklevel=1
            )


def _load_plugin(point: EntryPoint) -> Iterator[object]:
    loaded = point.load()
    if isinstance(loaded, ModuleType):
        yield from import_each_module(loaded.__name__)
        return
    holder = STRATEGIES.loaded(point.name)
    if holder is not None and holder.source != point.value:
        raise StrategyError(f"the name {point.name} is taken")
    if isinstance(loaded, type):
        factory: Any = loaded
    elif isinstance(player := get(loaded), Rule):
        factory = player
    else:
        factory = lambda: player  # noqa: E731
        factory.__doc__ = vars(player).get("__doc__")
    yield register(point.name, family="plug-in", source=point.value)(factory)


STRATEGIES = Catalogue("strategy", _load_plugins)
register = STRATEGIES.register


def register_adapter(class_name: str, convert: Callable[[Any], Strategy]) -> None:
    """Let `get` take another library's players: `convert` gets an instance of the class with this full name.

    Call it from a module that an entry point loads. The library itself need not be imported.
    """
    _adapters[class_name] = convert


@by_name
def get(player: PlayerLike, /, **parameters: Any) -> Strategy:
    """The strategy for a name in any case, such as "TFT" or "gtft(p=0.2)".

    It also takes a strategy, a function of the view, a class or object with `act`, an Axelrod
    player, a .py or .machine file that holds one strategy, or "file.py:name".
    """
    if _is_file(player):
        found = _from_file(player, parameters)
        if len(found) != 1:
            names = ", ".join(each.name for each in found)
            raise StrategyError(
                f"{player} holds several strategies ({names}); pick one as {player}:{found[0].name}"
            )
        return found[0]
    if isinstance(player, str):
        try:
            built, label = STRATEGIES.build(player, parameters)
        except UnknownNameError:
            if cure := _cure_for_unknown(player):
                raise UnknownNameError(f"no strategy is called {player!r}; {cure}") from None
            raise
        return get(built).renamed(label)
    return _from_object(player, [], parameters)


def built_in_player(player: PlayerLike) -> Strategy | None:
    """For the bare name of one of arena's strategies, the same object every time, so its seating can be remembered."""
    entry = None if _is_file(player) else STRATEGIES.built_in(player)
    return None if entry is None else _kept(entry.name)


_kept = functools.lru_cache(maxsize=1024)(get)


def digest(player: PlayerLike) -> str:
    """A digest of a strategy's name, parameters, and all the code and values that it can reach.

    It is the same in every process of one Python version, and ignores comments and layout.

    >>> digest("TFT") == digest("tft") != digest("grim")
    True
    """
    return fingerprint(get(player))


@by_name
def get_all(players: Iterable[PlayerLike]) -> list[Strategy]:
    """`get` for a roster, in which a file stands for all its strategies. A repeated name becomes name#2."""
    listed = [players] if isinstance(players, str | os.PathLike) else players
    return uniquely_labelled(
        [
            each
            for player in listed
            for each in (_from_file(player, {}) if _is_file(player) else [get(player)])
        ]
    )


def uniquely_labelled(strategies: Sequence[Strategy]) -> list[Strategy]:
    taken = {strategy.name for strategy in strategies}
    copies: Counter[str] = Counter()
    labelled = []
    for strategy in strategies:
        copies[strategy.name] += 1
        while copies[strategy.name] > 1 and f"{strategy.name}#{copies[strategy.name]}" in taken:
            copies[strategy.name] += 1
        number = copies[strategy.name]
        labelled.append(strategy if number == 1 else strategy.renamed(f"{strategy.name}#{number}"))
    return labelled


def _from_object(player: Any, values: Sequence[Any], named: dict[str, Any]) -> Strategy:
    is_class = isinstance(player, type)
    if is_class and _has_act(player):
        return Agent.like(player, *values, **named)
    if isinstance(player, Strategy):
        found = player
    elif _has_act(player):
        found = Agent.like(player)
    elif convert := _adapter_for(player):
        if is_class:
            try:
                instance = player(*values, **named)
            except TypeError as error:
                raise StrategyError(f"{player.__name__} cannot be built: {error}") from error
            return convert(instance)
        found = convert(player)
    elif callable(player) and not is_class:
        found = Rule(player)
    else:
        raise StrategyError(
            f"{player!r:.80} is not a strategy; give a name, a Machine, a function of the view, "
            "or an object with act(view)"
        )
    if not values and not named:
        return found
    if not isinstance(found, Rule):
        raise StrategyError(f"{found.name} takes no parameters; a function or a class does")
    return found(*values, **named)


def _cure_for_unknown(text: str) -> str | None:
    """For a text that was never meant as a name in the catalogue."""
    # Unlike Path's, these tests do not raise for a text that is too long to be a path.
    if os.path.isfile(f"{text}.py"):  # noqa: PTH113
        return f"for the file, write {text}.py"
    if os.path.isdir(text):  # noqa: PTH112
        return f"it is a folder, so name the files in it, as in {Path(text, '*.py')}"
    if os.path.isfile(text):  # noqa: PTH113
        return f"a strategy file ends in {' or '.join(_SUFFIXES)}, and a game goes after --game"
    if "," in text and all(STRATEGIES.find(part) for part in text.split(",") if part.strip()):
        return "give each name by itself, without commas"
    return None


def _has_act(player: object) -> bool:
    return callable(getattr(player, "act", None))


def _adapter_for(player: object) -> Callable[[Any], Strategy] | None:
    lineage = (player if isinstance(player, type) else type(player)).__mro__
    names = [f"{kind.__module__}.{kind.__qualname__}" for kind in lineage if not is_library(kind)]
    if names and _adapters.keys().isdisjoint(names):
        any(not _adapters.keys().isdisjoint(names) for _ in _load_plugins())
    return next((_adapters[name] for name in names if name in _adapters), None)


def _is_file(player: object) -> bool:
    return isinstance(player, os.PathLike) or (
        isinstance(player, str)
        and (player.lower().endswith(_SUFFIXES) or _NAME_IN_FILE.match(player) is not None)
    )


def _from_file(player: str | os.PathLike[str], parameters: dict[str, Any]) -> list[Strategy]:
    picked = _NAME_IN_FILE.match(os.fspath(player))
    path = Path(picked[1] if picked else player).expanduser()
    if not path.is_file():
        raise StrategyError(f"there is no strategy file {path}; check the name and the folder")
    if path.suffix.lower() == ".machine":
        return [_from_object(read_machine(path), [], parameters)]
    if path.suffix.lower() != ".py":
        raise StrategyError(f"{path} is not a strategy file; its name should end in {' or '.join(_SUFFIXES)}")
    variables = run_file(path)
    entrants = entrants_among(variables, lambda item: _has_act(item) or _adapter_for(item) is not None)
    if not picked:
        if not entrants:
            raise StrategyError(f"{path} holds no strategy; put @arena.strategy above a function of the view")
        return [_entered(name, value, [], parameters) for name, value in entrants.items()]
    name, values, named = parse_call(picked[2])
    labels = {
        str(getattr(value, "name", variable)): variable for variable, value in reversed(entrants.items())
    }
    variable = name if name in entrants else labels.get(name, name)
    if variable not in variables:
        raise StrategyError(f"{path} has no strategy {name!r}; it has {', '.join(entrants) or 'none'}")
    return [_entered(variable, variables[variable], values, named | parameters)]


def _entered(variable: str, value: Any, values: Sequence[Any], named: dict[str, Any]) -> Strategy:
    """What has no name of its own goes by its variable's."""
    found = _from_object(value, values, named)
    nameless = found.name in ("<lambda>", "machine", "agent", type(value).__name__)
    return found.renamed(variable) if nameless else found
