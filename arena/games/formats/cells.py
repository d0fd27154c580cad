"""From a grid of text cells, with or without labels, to a two-player game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from arena.core.arguments import one_of
from arena.core.errors import GameError, InputError
from arena.core.exact import exact, is_number
from arena.games.matrix import Game

Kind = Literal["symmetric", "zero-sum"]

_NOT_FINITE = {"nan", "inf", "-inf", "infinity", "n/a", "#n/a"}


@dataclass(frozen=True)
class Row:
    place: str
    cells: list[str]


def game_from_rows(rows: Sequence[Row], name: str, kind: Kind | None) -> Game:
    """`kind` says how to complete a matrix that has one payoff in each cell."""
    body, actions = _without_labels(rows, name)
    for row in body:
        if len(row.cells) != len(body[0].cells):
            raise GameError(
                f"{name} is ragged: {row.place} has {len(row.cells)} cells and {body[0].place} has "
                f"{len(body[0].cells)}; give every row the same number"
            )
    width = len(_numbers_in(body[0].cells[0]))
    cells = [[_payoffs(cell, width, f"{name}, {row.place}") for cell in row.cells] for row in body]
    tables = [[[cell[player] for cell in row] for row in cells] for player in range(width)]
    if width == 2 and kind is None:
        return Game(*tables, actions=actions, name=name)
    if width != 1:
        raise GameError(f"{name} has {width} payoffs in a cell; give two, as in 3,0, or one with --kind")
    if kind is None:
        raise GameError(
            f"{name} has one payoff in each cell, so it could be symmetric or zero-sum; say which with "
            '--kind symmetric or --kind zero-sum (kind= in Python), or write both payoffs, as in "3,0"'
        )
    complete = (
        Game.symmetric if one_of(kind, "kind", ["symmetric", "zero-sum"]) == "symmetric" else Game.zero_sum
    )
    return complete(tables[0], actions=actions, name=name)


def _numbers_in(cell: str) -> list[str]:
    inside = cell.strip().strip("()[]").strip()
    return [inside] if is_number(inside) else re.split(r"\s*[,;]\s*|\s+", inside)


def _holds_payoffs(cell: str) -> bool:
    return all(is_number(part) or part.casefold() in _NOT_FINITE for part in _numbers_in(cell))


def _payoffs(cell: str, width: int, place: str) -> list[Fraction]:
    parts = _numbers_in(cell)
    if len(parts) != width:
        raise GameError(f"{place}: the cell {cell!r} does not hold {width} payoffs, as the first cell does")
    try:
        return [exact(part, f"{place}: a payoff in {cell!r}") for part in parts]
    except InputError as error:
        raise GameError(str(error)) from None


def _without_labels(rows: Sequence[Row], name: str) -> tuple[list[Row], list[list[str] | None]]:
    """The rows of payoffs, and the labels of the rows and of the columns where there are any."""
    body = [row for row in rows if any(row.cells)]
    if not any(_holds_payoffs(cell) for row in body for cell in row.cells):
        raise GameError(f'{name} holds no payoffs; write a row for each action, with cells such as "3,0"')
    width = max(max(i for i, cell in enumerate(row.cells) if cell) for row in body) + 1
    body = [Row(row.place, row.cells[:width]) for row in body]
    header = None
    while not any(map(_holds_payoffs, body[0].cells)):
        header = body.pop(0)
    if len(body) > 1 and not body[0].cells[0] and all(row.cells[0] for row in body[1:]):
        header = body.pop(0)  # an empty corner marks labels that are themselves numbers
    labelled = not any(_holds_payoffs(row.cells[0]) for row in body) or (
        header is not None and not header.cells[0] and all(header.cells[1:]) and len(header.cells) > 1
    )
    row_labels = [row.cells[0] for row in body] if labelled else None
    body = [Row(row.place, row.cells[labelled:]) for row in body]
    columns = len(body[0].cells)
    if header is None or (columns > 1 and not any(header.cells[1:])):
        return body, [row_labels, row_labels if len(body) == columns else None]
    column_labels = header.cells[labelled and (len(header.cells) > columns or not header.cells[0]) :]
    if len(column_labels) != columns:
        raise GameError(
            f"{name}: {header.place} names {len(column_labels)} columns but {body[0].place} has {columns} cells; "
            'give one cell for each column, and put quotes around a pair of payoffs, as in "3,0"'
        )
    return body, [row_labels or (column_labels if len(body) == columns else None), column_labels]
