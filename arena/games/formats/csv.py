"""Matrix games in CSV files."""

import csv
from pathlib import Path

from arena.core.errors import GameError
from arena.games.formats.cells import Kind, Row, game_from_rows
from arena.games.matrix import Game


def read(path: Path, kind: Kind | None = None) -> Game:
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file, skipinitialspace=True)
        try:
            rows = [Row(f"line {reader.line_num}", [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise GameError(f"{path.name}, line {reader.line_num}: {error}") from None
    return game_from_rows(rows, path.name, kind)
