"""Strategies by name, and from whatever else a user may enter."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.core.catalogue import Catalogue, import_each_module
from arena.core.errors import StrategyError
from arena.engine.agent import Agent
from arena.engine.base import Strategy
from arena.engine.files import read_strategies
from arena.engine.rule import Rule

ENTRY_POINT_GROUP = "arena.strategies"

PlayerLike = Any


def _load_plugins() -> Iterator[object]:
    """An entry point is a module or package that registers its strategies, or one strategy."""
    points = entry_points(group=ENTRY_POINT_GROUP)
    for point in sorted(points, key=lambda point: (not point.module.startswith("arena."), point.name)):
        try:
            loaded = point.load()
        except Exception as error:
            raise StrategyError(
                f"the plug-in {point.value} failed to load: {error!r}; mend or uninstall it"
            ) from error
        if isinstance(loaded, ModuleType):
            yield from import_each_module(loaded.__name__)
        else:
            player = get(loaded)
            yield STRATEGIES.register(point.name, family="plug-in")(
                player if isinstance(player, Rule) else lambda player=player: player
            )


STRATEGIES = Catalogue("strategy", _load_plugins)
register = STRATEGIES.register


def get(player: PlayerLike, /, **parameters: Any) -> Strategy:
    """The strategy for a name in any case, such as "TFT" or "gtft(p=0.2)".

    It also takes a strategy, a function of the view, a class or object with `act`, a file that
    holds one strategy, or "file.py:name".
    """
    if _is_file(player):
        found = _from_file(player)
        if len(found) != 1:
            names = ", ".join(each.name for each in found)
            raise StrategyError(
                f"{player} holds several strategies ({names}); pick one as {player}:{found[0].name}"
            )
        return found[0]
    if isinstance(player, str):
        built, label = STRATEGIES.build(player, parameters)
        return get(built).renamed(label)
    if isinstance(player, Strategy):
        return player
    if hasattr(player, "act"):
        return Agent.like(player)
    if callable(player) and not isinstance(player, type):
        return Rule(player)
    raise StrategyError(
        f"{player!r:.80} is not a strategy; give a name, a Machine, a function of the view, or an object with act(view)"
    )


def get_all(players: Iterable[PlayerLike]) -> list[Strategy]:
    """`get` for a roster, in which a file stands for all its strategies. A repeated name becomes name#2."""
    listed = [players] if isinstance(players, str | os.PathLike) else players
    return uniquely_labelled(
        [each for player in listed for each in (_from_file(player) if _is_file(player) else [get(player)])]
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


def _is_file(player: object) -> bool:
    return isinstance(player, os.PathLike) or (
        isinstance(player, str) and (player.endswith(".py") or ".py:" in player)
    )


def _from_file(player: str | os.PathLike[str]) -> list[Strategy]:
    path, colon, wanted = os.fspath(player).partition(".py:")
    return read_strategies(Path(path + ".py" * bool(colon)), wanted or None)
