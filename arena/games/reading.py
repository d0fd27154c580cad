"""From a name, a file or inline text to a game."""

import functools
import os
import pkgutil
import re
from collections.abc import Container, Mapping
from importlib import import_module
from typing import Any

from arena.core.errors import GameError
from arena.core.signatures import signature_of
from arena.core.tables import split_sheet
from arena.games import formats
from arena.games.inline import parse_game
from arena.games.matrix import Game
from arena.games.pairs_of_files import read_pair
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame

GameLike = Game | StochasticGame | str | os.PathLike[str]

DEFAULT_GAME = "prisoners-dilemma"


def read_game(
    path: str | os.PathLike[str], second: str | os.PathLike[str] | None = None, **options: Any
) -> Any:
    """The game in a file, or in two files that hold the row and the column player's payoffs.

    The file's ending chooses the format; any other is read as a table. "book.xlsx:Sheet" names a
    sheet. For a table, `kind` is "pairs", "symmetric" or "zero-sum", where the cells leave it open.
    """
    options = _given(options)
    if second is not None:
        _refuse_options(options, "a file for each player")
        return read_pair(os.fspath(path), os.fspath(second))
    file, sheet = split_sheet(os.fspath(path))
    if file.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
        raise GameError(f"{file.name} is a kind of workbook that arena does not read; save it as .xlsx")
    readers = {f".{module.name}": module.name for module in pkgutil.iter_modules(formats.__path__)}
    read = import_module(f"{formats.__name__}.{readers.get(file.suffix.lower(), 'csv')}").read
    options |= {"sheet": sheet} if sheet else {}
    _refuse_options(options, file.name, but=signature_of(read).parameters)
    return read(file, **options)


def get_game(game: object, **options: Any) -> Any:
    """A game as it is, or by name such as "donation(benefit=4)", by file, or as inline text.

    Two files are written "row.csv,column.csv". `options` go to the reader of a file or of inline text.
    """
    if isinstance(game, os.PathLike):
        return read_game(game, **options)
    if not isinstance(game, str):
        return game
    if GAMES.find(game.partition("(")[0]) is None:
        if os.path.isfile(game):  # noqa: PTH113 (a Path raises on text too long to be a file's name)
            return read_game(game, **options)
        if re.search(r"\.[A-Za-z]+$|\.xlsx:", game):
            return read_game(
                *re.split(r"(?<=\.[A-Za-z]{3})[,+]|(?<=\.xlsx)[,+]", game, maxsplit=1), **options
            )
        if re.match(r"\s*[-−+(\[.\d]", game) or ";" in game:
            return parse_game(game, **options)
    built, label = GAMES.build(game)
    _refuse_options(_given(options), label)
    return built.renamed(label)


def as_matrix_game(game: GameLike, *, players: int | None = None) -> Game:
    """`get_game`, for a caller that needs a matrix game, perhaps with a given number of players."""
    found = get_game(game)
    if not isinstance(found, Game):
        raise GameError(f"this needs a matrix game, not {_describe(found)}")
    if players not in (None, found.player_count):
        raise GameError(f"this needs a game of {players} players; {found.name} has {found.player_count}")
    return found


def as_stochastic_game(game: GameLike) -> StochasticGame:
    """`get_game`, with a matrix game turned into its repeated game."""
    found = get_game(game)
    if isinstance(found, Game):
        return StochasticGame.repeated(found)
    if not isinstance(found, StochasticGame):
        raise GameError(f"this needs a matrix game or a stochastic game, not {_describe(found)}")
    return found


def both_forms(game: GameLike) -> tuple[StochasticGame, Game | None]:
    """The game as the engine plays it, and its matrix game if it has one. A built-in one is made only once."""
    if entry := GAMES.built_in(game):
        return _built_in_forms(entry.name)
    return _forms(game)


def _forms(game: GameLike) -> tuple[StochasticGame, Game | None]:
    found = get_game(game)
    return as_stochastic_game(found), found if isinstance(found, Game) else None


_built_in_forms = functools.lru_cache(maxsize=8)(_forms)


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {option: value for option, value in options.items() if value is not None}


def _refuse_options(options: Mapping[str, Any], source: str, but: Container[str] = ()) -> None:
    for option in options:
        if option not in but:
            raise GameError(f"{source} needs no {option}; leave it out")


def _describe(found: object) -> str:
    if hasattr(found, "players"):
        return repr(found)
    return f"a {type(found).__name__}; give a name, a file or arena.Game(A, B)"
