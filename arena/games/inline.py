"""Matrix games typed on one line."""

import re

from arena.core.errors import GameError
from arena.core.tables import Row
from arena.games.cells import Kind, game_from_grid
from arena.games.grid import find_grid
from arena.games.matrix import Game


def parse_game(text: str, *, kind: Kind | None = None) -> Game:
    """Rows end at semicolons or line ends, cells at spaces, and a comma joins two payoffs.

    >>> parse_game("3,3 0,5; 5,0 1,1").is_symmetric
    True
    """
    tight = re.sub(r" ?([,/]) ?", r"\1", re.sub(r"[^\S\n]+", " ", text))
    lines = re.split(r"[;\n]", re.sub(r"\),?\(", ") (", tight))
    rows = [Row(f"row {number}", line.split()) for number, line in enumerate(lines, 1)]
    if kind in ("symmetric", "zero-sum") and "," in text:
        raise GameError(
            f'a {kind} game takes one payoff in each cell, with spaces between, as in "3 0; 5 1.5"'
        )
    return game_from_grid(find_grid(rows, "the inline game"), " ", name="inline game", kind=kind)
