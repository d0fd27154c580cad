"""From a table of text cells to a two-player game. Where a table has two meanings, it asks."""

import functools
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from arena.core.arguments import one_of
from arena.core.errors import GameError, InputError
from arena.core.exact import MINUS_SIGNS, is_number
from arena.core.tables import WORKBOOK, Row, readings
from arena.games.grid import Grid, find_grid
from arena.games.matrix import Game, plain_number

Kind = Literal["pairs", "symmetric", "zero-sum"]


KINDS = ("pairs", "symmetric", "zero-sum")
_WHICH_KIND = "--kind symmetric or --kind zero-sum (kind= in Python)"
# Those who write decimal commas separate cells with these.
_WITH_DECIMAL_COMMAS = (";", "\t")
_ONE_OR_TWO = re.compile(rf"[-+{MINUS_SIGNS}]?\d+,\d+")
_THOUSANDS = re.compile(rf"[-+{MINUS_SIGNS}]?[1-9]\d{{0,2}}[.,\s]\d{{3}}")
_LONG_DECIMAL = re.compile(r"-?(?=.{17,22}$)\d+\.\d+", re.ASCII)
# The first of these that makes two parts is taken; with any but the last, a comma can be a decimal mark.
_BETWEEN_PAYOFFS = [
    re.compile(pattern) for pattern in (r"[;|]", r",\s", rf"(?<=[\d.])\s+(?=[-+{MINUS_SIGNS}]?[\d.])", r",")
]


def read_grid[Result](path: Path, sheet: str | None, interpret: Callable[[Grid, str], Result]) -> Result:
    """`interpret(grid, delimiter)` under the first delimiter for which the file makes sense."""
    complaints: list[GameError] = []
    unsplit = []
    for table in readings(path, sheet):
        try:
            grid = find_grid(table.rows, path.name)
            _refuse_column_numbers(grid, path.name)
            if len(grid.rows[0].cells) == 1 and grid.row_labels is None:
                unsplit.append((grid, table.delimiter))  # the delimiter may only be punctuation in a title
            elif table.delimiter != " " or not any(cell[-1] in ",;" for cell in grid.rows[0].cells if cell):
                return interpret(grid, table.delimiter)
        except GameError as error:
            complaints.append(error)
    if complaints or not unsplit:
        raise complaints[0] if complaints else GameError(f"{path.name} has no clear delimiter; use commas")
    return interpret(*unsplit[0])


def _refuse_column_numbers(grid: Grid, name: str) -> None:
    """Pandas heads a table with 0, 1, 2. Suspect it if the row is long, or one too many for a square."""
    top = grid.rows[0].cells
    counts = len(top) > 1 and not any(grid.actions) and top == list(map(str, range(len(top))))
    if counts and (len(grid.rows) == len(top) + 1 or len(top) > 4):
        raise GameError(
            f"{name}: {grid.rows[0].place} could be payoffs, or the column numbers that pandas writes; "
            "delete it, or for payoffs write its 0 as 0.0"
        )


def game_from_grid(grid: Grid, delimiter: str, *, name: str, kind: Kind | None) -> Game:
    """`kind` says whether a cell holds both payoffs, and if not, how to complete the one matrix."""
    cells = {cell for row in grid.rows for cell in row.cells}
    comma_may_be_decimal = delimiter in _WITH_DECIMAL_COMMAS
    if kind is None:
        numbers = sum(map(is_number, cells))
        pairs = numbers == 0 or (not comma_may_be_decimal and 2 * numbers < len(cells))
    else:
        pairs = one_of(kind, "kind", KINDS) == "pairs"
    if not pairs:
        matrix, (rows, columns) = single_matrix(grid, delimiter, name), grid.actions
        if kind == "symmetric" and rows and columns and sorted(rows) == sorted(columns):
            order = [columns.index(label) for label in rows]
            matrix, columns = [[row[column] for column in order] for row in matrix], rows
        return completed(matrix, kind, actions=[rows, columns], name=name)
    tables = _both_matrices(grid, delimiter, name)
    game = Game(*tables, actions=grid.actions, name=name)
    thousands = delimiter != " " and all(map(_THOUSANDS.fullmatch, cells))
    doubt = thousands or (comma_may_be_decimal and all(map(_ONE_OR_TWO.fullmatch, cells)))
    # Single numbers would hardly spell a symmetric game by accident, unless all were like 1,1.
    if kind is None and doubt and not (game.is_symmetric and tables[0] != tables[1]):
        mark = "separator for thousands" if thousands else "decimal comma"
        raise GameError(
            f"{name}, {grid.rows[0].place}: {grid.rows[0].cells[0]!r} could be two payoffs or one with a {mark}; "
            f"give --kind pairs for two, or {_WHICH_KIND} for one"
        )
    return game


def completed(matrix: Any, kind: Kind | None, **labelling: Any) -> Game:
    """The game of which `matrix` is the row player's half."""
    if kind not in ("symmetric", "zero-sum"):
        raise GameError(
            f"{labelling['name']} has one payoff in each cell, so it could be symmetric or zero-sum; say which with "
            f"{_WHICH_KIND}, or write both payoffs, as in (3, 0), or add a file for the column player"
        )
    return (Game.symmetric if kind == "symmetric" else Game.zero_sum)(matrix, **labelling)


def single_matrix(grid: Grid, delimiter: str, name: str) -> list[list[Any]]:
    """One payoff from each cell, in which a comma is a decimal mark."""
    _check_marks({cell for row in grid.rows for cell in row.cells}, delimiter, name)
    return _converted(grid.rows, name, _number_reader(delimiter))


def _both_matrices(grid: Grid, delimiter: str, name: str) -> list[list[list[Any]]]:
    pairs = _converted(grid.rows, name, _halves)
    _check_marks({half for row in pairs for pair in row for half in pair}, delimiter, name)
    places = [row.place for row in grid.rows]
    halves = ([[pair[seat] for pair in row] for row in pairs] for seat in (0, 1))
    return [_converted(map(Row, places, own, strict=True), name, _number_reader(delimiter)) for own in halves]


def _check_marks(numbers: set[str], delimiter: str, name: str) -> None:
    """Refuse numbers in which a point or a comma may stand for thousands."""
    with_comma, with_point = ([number for number in numbers if mark in number] for mark in ",.")
    unusual = with_comma or (with_point if delimiter in _WITH_DECIMAL_COMMAS else [])
    if (with_comma and with_point) or (unusual and all(map(_THOUSANDS.fullmatch, unusual))):
        examples = dict.fromkeys(repr(min(marked)) for marked in (with_comma, with_point) if marked)
        raise GameError(
            f"{name}: in {' and '.join(examples)} a mark could stand for decimals or for thousands; "
            "use one decimal mark and no separator for thousands, or give the workbook itself (.xlsx)"
        )


def _converted(rows: Iterable[Row], name: str, convert: Callable[[str], Any]) -> list[list[Any]]:
    known = functools.cache(convert)
    table = []
    for row in rows:
        try:
            table.append([known(cell) for cell in row.cells])
        except InputError as error:
            raise GameError(f"{name}, {row.place}: {error}") from None
    return table


def _number_reader(delimiter: str) -> Callable[[str], Any]:
    return _as_shown if delimiter == WORKBOOK else _number


def _as_shown(text: str) -> int | float | Fraction:
    """A spreadsheet shows and compares 15 digits. Those beyond are the noise of formulas, and would break ties."""
    return float(f"{float(text):.15g}") if _LONG_DECIMAL.fullmatch(text) else _number(text)


def _number(text: str) -> int | float | Fraction:
    if not text:
        raise InputError("a cell is empty; give it a payoff")
    pointed = text.replace(",", ".")
    return plain_number(pointed if "," not in text or is_number(pointed) else text)


def _halves(cell: str) -> list[str]:
    inside = cell[1:-1].strip() if cell[:1] + cell[-1:] in ("()", "[]") else cell
    for separator in _BETWEEN_PAYOFFS:
        parts = separator.split(inside)
        if len(parts) == 2:
            first, second = map(str.strip, parts)
            if second[:1] == "0" and second[1:2].isdigit():
                raise InputError(
                    f"{cell!r} looks like one number; give --kind and no separator for thousands, "
                    "or two payoffs, as in 3,0"
                )
            return [first, second]
    raise InputError(
        f"the cell {cell!r} does not hold two payoffs; write them as (3, 0) or 3;0, "
        "which a spreadsheet does not take for a number or a date"
    )
