"""Matrix games in delimited text, or on a sheet of a workbook."""

import functools
from pathlib import Path

from arena.games.cells import Kind, game_from_grid, read_grid
from arena.games.matrix import Game


def read(path: Path, kind: Kind | None = None, sheet: str | None = None) -> Game:
    return read_grid(path, sheet, functools.partial(game_from_grid, name=path.name, kind=kind))
