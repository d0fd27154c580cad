"""Matrix games typed on one line."""

import re

from arena.games.formats.cells import Kind, Row, game_from_rows
from arena.games.matrix import Game


def parse_game(text: str, kind: Kind | None = None) -> Game:
    """Rows end at semicolons or line ends, cells at spaces, and a comma joins two payoffs.

    >>> parse_game("3,3 0,5; 5,0 1,1").is_symmetric
    True
    """
    lines = re.split(r"[;\n]", re.sub(r"\s*,\s*", ",", re.sub(r"\)\s*,?\s*\(", ") (", text)))
    rows = [Row(f"row {number}", line.split()) for number, line in enumerate(lines, 1)]
    return game_from_rows(rows, "the inline game", kind).renamed("inline game")
