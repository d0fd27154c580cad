"""The spec that repeats a run."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.core.arrays import Ints
from arena.core.errors import ArenaError
from arena.games.matrix import Game
from arena.games.reading import as_stochastic_game
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame
from arena.tournaments.storage.games import game_digest

if TYPE_CHECKING:
    from arena.tournaments.result import TournamentResult

# The writer gives every number a line, which hides the shape of a matrix.
_ROW = re.compile(r'\[\n((?: +"?[-\d./e]+"?,\n)+) *\]')
_DEFAULTS = {"turns": None, "continuation": None, "noise": 0, "discount": 1, "restart": False}


def spec_text(spec: Mapping[str, Any]) -> str:
    """A spec as the text of a TOML file, which `arena tournament` runs.

    >>> print(spec_text({"game": "chicken", "noise": 0.05}))
    game = "chicken"
    noise = 0.05
    """
    import tomli_w

    return _ROW.sub(lambda row: f"[{' '.join(row[1].split()).rstrip(',')}]", tomli_w.dumps(spec))


def spec_of(result: TournamentResult) -> dict[str, Any]:
    spec = _players(result) | {"game": game_entry(result.game, result.matrix_game, result.game_source)}
    spec |= {key: value for key, value in asdict(result.conditions).items() if value != _DEFAULTS[key]}
    if result.schedule.format == "round-robin":
        spec["self_play"] = result.self_play
    if result.long_run:
        del spec["turns"]
        return spec | {"long_run": True}
    if result.method == "exact":
        return spec | {"exact": True}
    return spec | {"repetitions": result.repetitions, "seed": result.seed}


def game_entry(game: StochasticGame, matrix: Game | None, source: str) -> Any:
    """A game's name if that makes it again; else a matrix in full; else its file."""
    if _is_named(game):
        return game.name
    if matrix is None:
        return str(Path(source).resolve()) if os.path.isfile(source) else source or f"<{game.name}>"  # noqa: PTH113
    labels = {key: np.array(value, object).tolist() for key, value in matrix.labelling.items() if value}
    labels["actions"] = [list(own) for own in matrix.actions]
    return labels | {"payoffs": np.vectorize(_number, otypes=[object])(matrix.exact).tolist()}


def _number(value: Fraction) -> int | str:
    return int(value) if value.denominator == 1 and abs(value) < 2**53 else str(value)


def _is_named(game: StochasticGame) -> bool:
    try:
        known = GAMES.find(game.name.partition("(")[0]) is not None
        return known and game_digest(as_stochastic_game(game.name)) == game_digest(game)
    except ArenaError:
        return False


def _sources(result: TournamentResult, roster: Ints) -> list[str]:
    sources: list[str] = []
    for at in roster:
        record, whole = result.records[at], result.origins[at].roster if result.origins else ""
        if not whole or sources[-1:] != [whole]:
            sources.append(whole or record.source or f"<{record.name}>")
    return sources


def _players(result: TournamentResult) -> dict[str, Any]:
    schedule = result.schedule
    rosters = [_sources(result, roster) for roster in schedule.rosters]
    if schedule.format == "seats":
        return {"seats": rosters}
    spec: dict[str, Any] = dict(zip(("players", "against"), rosters, strict=False))
    if schedule.format in ("graph", "groups"):
        places = np.argsort(schedule.rosters[0])[schedule.pairings].tolist()
        graph = {"edges": places, "directed": not schedule.mirrored}
        spec[schedule.format] = graph if schedule.format == "graph" else places
    return spec
