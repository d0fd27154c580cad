"""From names, rosters, files and objects to entrants, and where each came from."""

import difflib
import functools
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.core.calls import parse_call
from arena.core.errors import InputError, UnknownNameError
from arena.engine.base import Strategy
from arena.engine.registry import STRATEGIES, PlayerLike, built_in_player, get
from arena.games.reading import DEFAULT_GAME
from arena.games.stochastic import StochasticGame
from arena.strategies.rosters import FROM_AXELROD, LISTED, ROSTERS, roster, roster_key, roster_names
from arena.tournaments.running.loading import load_file

_FILTERS: dict[str, Any] = {"machine": bool, "deterministic": bool, "max_states": int, "exclude": str | tuple}


@dataclass(frozen=True)
class Origin:
    """What was written to enter a player: a name, or a file with its digest. An object has no `text`."""

    text: str = ""
    file_digest: str = ""
    built_in: bool = False
    roster: str = ""  # for a member that has no name of its own in the catalogue


def split_file(player: object) -> tuple[str, str] | None:
    """The file that a player is given by, and the ":name" after it; None for a name or an object."""
    if not isinstance(player, str | os.PathLike):
        return None
    found = re.fullmatch(r"(.*\.py)(:.*)|(.*\.(?:py|machine))", os.fspath(player), re.IGNORECASE)
    return (os.path.expanduser(found[1] or found[3]), found[2] or "") if found else None  # noqa: PTH111


def enlist(
    players: Iterable[PlayerLike] | PlayerLike, game: StochasticGame, timeout: float | None = None
) -> list[tuple[Strategy, Origin]]:
    """The strategies that a roster stands for, not yet told apart by their labels."""
    listed = [players] if isinstance(players, str) or not isinstance(players, Iterable) else players
    one = functools.partial(_enlist_one, game=game, timeout=timeout)
    once = functools.cache(one)  # a graph may hold thousands of one name
    return [entry for player in listed for entry in (once if isinstance(player, str) else one)(player)]


def _enlist_one(
    player: PlayerLike, game: StochasticGame, timeout: float | None
) -> list[tuple[Strategy, Origin]]:
    if file := split_file(player):
        strategies, digest = load_file(Path(file[0]), file[1], timeout)
        path = Path(file[0]).resolve()
        picks = [file[1]] if len(strategies) == 1 else [f":{each.name}" for each in strategies]
        return [(each, Origin(f"{path}{pick}", digest)) for each, pick in zip(strategies, picks, strict=True)]
    if isinstance(player, str):
        name = player.partition("(")[0]
        # A name that is not found loads the whole catalogue, which a listed roster does not need.
        entry = None if roster_key(name) in ROSTERS else STRATEGIES.find(name) or STRATEGIES.find(player)
        if entry is None and (members := _roster(player, game)) is not None:
            return members
        if kept := built_in_player(player):
            return [(kept, Origin(kept.name, built_in=True))]
        strategy = get(player)
        return [(strategy, Origin(strategy.name))]
    return [(get(player), Origin())]


def _roster(text: str, game: StochasticGame) -> list[tuple[Strategy, Origin]] | None:
    """The members of "classic", "all(max_states=4)" or "roster(prober)"; None if it is no roster."""
    name, values, filters = parse_call(text)
    key = roster_key(name)
    if key == "roster" and len(values) == 1:
        key = roster_key(values.pop())
    elif key not in ROSTERS and key not in (known := roster_names()):
        near = difflib.get_close_matches(key, known, n=1, cutoff=0.85)
        if near:
            raise UnknownNameError(
                f"no strategy or roster is called {name!r}; did you mean the roster {near[0]}?"
            )
        return None
    if values or not all(isinstance(value, _FILTERS.get(kind, ())) for kind, value in filters.items()):
        raise InputError(
            f"{text}: a roster takes only {', '.join(_FILTERS)}, as in all(machine=true, exclude=[tft])"
        )
    # A roster of the literature is entered whole, or refused; the others mean "all that can play".
    whole = key in LISTED or game.name == DEFAULT_GAME
    members = roster(key, game=None if whole and not filters else game, **filters)
    if key in FROM_AXELROD:
        return [(each, Origin(roster=text)) for each in members]
    return [(each, Origin(each.name)) for each in members]
