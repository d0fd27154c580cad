"""From a table of text cells to a two-player game. Where a table has two meanings, it asks."""

import functools
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeVar

from arena.core.arguments import one_of
from arena.core.errors import GameError, InputError
from arena.core.exact import MINUS_SIGNS, exact, is_number
from arena.core.tables import WORKBOOK, readings
from arena.games.grid import Grid, find_grid
from arena.games.matrix import Game

Kind = Literal["pairs", "symmetric", "zero-sum"]

_Result = TypeVar("_Result")

KINDS = ("pairs", "symmetric", "zero-sum")
_WHICH_KIND = "--kind symmetric or --kind zero-sum (kind= in Python)"
_SHORT_NUMBER = re.compile(r"-?\d{1,9}(\.\d{1,6})?", re.ASCII)
_ONE_OR_TWO = re.compile(rf"[-+{MINUS_SIGNS}]?\d+,\d+")
_THOUSANDS = re.compile(rf"[-+{MINUS_SIGNS}]?[1-9]\d{{0,2}}([.,])\d{{3}}")


def read_grid(path: Path, sheet: str | None, interpret: Callable[[Grid, str], _Result]) -> _Result:
    """`interpret(grid, delimiter)` under the first delimiter for which the file makes sense."""
    complaints: list[GameError] = []
    unsplit = []
    for table in readings(path, sheet):
        try:
            grid = find_grid(table.rows, path.name)
            if len(grid.rows[0].cells) == 1 and grid.row_labels is None:
                unsplit.append((grid, table.delimiter))  # the delimiter may only be punctuation in a title
            elif table.delimiter != " " or not any(cell[-1] in ",;" for cell in grid.rows[0].cells if cell):
                return interpret(grid, table.delimiter)
        except GameError as error:
            complaints.append(error)
    if complaints or not unsplit:
        raise complaints[0] if complaints else GameError(f"{path.name} has no clear delimiter; use commas")
    return interpret(*unsplit[0])


def game_from_grid(grid: Grid, delimiter: str, *, name: str, kind: Kind | None) -> Game:
    """`kind` says whether a cell holds both payoffs, and if not, how to complete the one matrix."""
    cells = {cell for row in grid.rows for cell in row.cells}
    # Those who write decimal commas separate cells with semicolons or tabs.
    comma_may_be_decimal = delimiter not in (",", " ", WORKBOOK)
    if kind is None:
        numbers = sum(map(is_number, cells))
        pairs = numbers == 0 or (not comma_may_be_decimal and 2 * numbers < len(cells))
    else:
        pairs = one_of(kind, "kind", KINDS) == "pairs"
    if not pairs:
        matrix, (rows, columns) = single_matrix(grid, name), grid.actions
        if kind == "symmetric" and rows and columns and sorted(rows) == sorted(columns):
            order = [columns.index(label) for label in rows]
            matrix, columns = [[row[column] for column in order] for row in matrix], rows
        return completed(matrix, kind, actions=[rows, columns], name=name)
    both = _converted(grid, name, _pair)
    tables = [[[cell[seat] for cell in row] for row in both] for seat in (0, 1)]
    game = Game(*tables, actions=grid.actions, name=name)
    # Decimals would hardly spell a symmetric game by accident, unless all were like 1,1.
    telling = game.is_symmetric and tables[0] != tables[1]
    if kind is None and comma_may_be_decimal and not telling and all(map(_ONE_OR_TWO.fullmatch, cells)):
        raise GameError(
            f"{name}, {grid.rows[0].place}: {grid.rows[0].cells[0]!r} could be two payoffs or one with a decimal "
            f"comma; give --kind pairs for two, or {_WHICH_KIND} for one"
        )
    return game


def completed(matrix: Any, kind: Kind | None, **labelling: Any) -> Game:
    """The game of which `matrix` is the row player's half."""
    if kind not in ("symmetric", "zero-sum"):
        raise GameError(
            f"{labelling['name']} has one payoff in each cell, so it could be symmetric or zero-sum; say which with "
            f'{_WHICH_KIND}, or write both payoffs, as in "3,0"'
        )
    return (Game.symmetric if kind == "symmetric" else Game.zero_sum)(matrix, **labelling)


def single_matrix(grid: Grid, name: str) -> list[list[Any]]:
    """One payoff from each cell, in which a comma is a decimal mark."""
    cells = {cell for row in grid.rows for cell in row.cells}
    with_comma = sorted(cell for cell in cells if _ONE_OR_TWO.fullmatch(cell))
    if with_comma:
        with_point = sorted(cell for cell in cells if "." in cell)
        doubtful = with_point or (with_comma if all(map(_THOUSANDS.fullmatch, with_comma)) else [])
        if doubtful:
            raise GameError(
                f"{name}: in {' and '.join(map(repr, dict.fromkeys([with_comma[0], doubtful[0]])))} a mark could stand "
                "for decimals or for thousands; use one decimal mark, and no separator for thousands"
            )
    return _converted(grid, name, _number)


def _converted(grid: Grid, name: str, convert: Any) -> list[list[Any]]:
    known = functools.cache(convert)
    table = []
    for row in grid.rows:
        try:
            table.append([known(cell) for cell in row.cells])
        except InputError as error:
            raise GameError(f"{name}, {row.place}: {error}") from None
    return table


def _number(text: str) -> int | float | Fraction:
    short = _SHORT_NUMBER.fullmatch(text)
    if short:
        return float(text) if short[1] else int(text)  # 15 digits survive the trip through a float
    if not text:
        raise InputError("a cell is empty; give it a payoff")
    return exact(text.replace(",", ".") if is_number(text.replace(",", ".")) else text, "a payoff")


def _pair(cell: str) -> tuple[Any, ...]:
    inside = cell[1:-1].strip() if cell[:1] + cell[-1:] in ("()", "[]") else cell
    # The first of these that makes two parts; with any but the last, a comma can be a decimal mark.
    for separator in (r"[;|]", r",\s", rf"(?<=[\d.])\s+(?=[-+{MINUS_SIGNS}]?[\d.])", r","):
        parts = [part.strip() for part in re.split(separator, inside)]
        if len(parts) == 2:
            if re.match(r"0\d", parts[1]):
                raise InputError(
                    f"{cell!r} looks like one number; give --kind and no separator for thousands, "
                    "or two payoffs, as in 3,0"
                )
            return tuple(map(_number, parts))
    raise InputError(f"the cell {cell!r} does not hold two payoffs; write them as 3,0 or (3, 0) or 3;0")
