"""From a name, a file or inline text to a game."""

import os
import pkgutil
import re
from importlib import import_module
from pathlib import Path
from typing import Any

from arena.core.errors import GameError
from arena.games import formats
from arena.games.inline import parse_game
from arena.games.matrix import Game
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame

GameLike = Game | StochasticGame | str | os.PathLike[str]

DEFAULT_GAME = "prisoners-dilemma"


def read_game(path: str | os.PathLike[str], **options: Any) -> Any:
    """The game in a file. The file's ending chooses the format; any other ending is read as CSV."""
    file = Path(path)
    readers = {f".{module.name}": module.name for module in pkgutil.iter_modules(formats.__path__)}
    module = import_module(f"{formats.__name__}.{readers.get(file.suffix.lower(), 'csv')}")
    try:
        return module.read(file, **options)
    except OSError as error:
        raise GameError(f"cannot read the game file {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise GameError(f"{file} is not UTF-8 text; save it as CSV UTF-8") from None


def get_game(game: object, **options: Any) -> Any:
    """A game as it is, or by name such as "donation(benefit=4)", by file, or as inline text.

    `options` go to the reader of a file or of inline text.
    """
    if isinstance(game, os.PathLike):
        return read_game(game, **options)
    if not isinstance(game, str):
        return game
    if GAMES.find(game.partition("(")[0]) is None:
        if os.path.isfile(game) or re.search(r"\.[A-Za-z]+$", game):  # noqa: PTH113 (Path raises on long text)
            return read_game(game, **options)
        if re.match(r"\s*[-−+(\[.\d]", game) or ";" in game:
            return parse_game(game, **options)
    built, label = GAMES.build(game)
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


def _describe(found: object) -> str:
    if hasattr(found, "players"):
        return repr(found)
    return f"a {type(found).__name__}; give a name, a file or arena.Game(A, B)"
