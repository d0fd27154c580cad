"""From a game to a file."""

import os
from pathlib import Path

from arena.core.errors import GameError
from arena.core.folders import write_atomically
from arena.games.formats import efg, json, nfg
from arena.games.matrix import Game
from arena.games.reading import get_game
from arena.games.tree import GameTree


def write_game(game: object, path: str | os.PathLike[str], *, outcomes: bool = False) -> None:
    """Save a matrix game as .json or .nfg (in its outcome form if `outcomes`), or a tree as .efg. Nothing is lost."""
    found, file = get_game(game), Path(path)
    if isinstance(found, Game) and file.suffix.lower() == ".nfg":
        text = nfg.text(found, outcomes)
    elif isinstance(found, Game) and file.suffix.lower() == ".json":
        text = json.text(found)
    elif isinstance(found, GameTree) and file.suffix.lower() == ".efg":
        text = efg.text(found)
    else:
        raise GameError(
            f"cannot save {found!r} as {file.name}; a matrix game goes in a .nfg or .json, and a tree in a .efg"
        )
    write_atomically(file, text.encode())
