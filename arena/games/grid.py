"""Finding the payoffs, and their labels, among the titles, notes and blank space of a table."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from arena.core.errors import GameError
from arena.core.exact import MINUS_SIGNS, exact, is_number
from arena.core.tables import Row

# Loose, so that a mistyped payoff is reported as one instead of passing for a label.
_PAYOFFS = re.compile(
    rf"(?:[-+{MINUS_SIGNS}\d\s.,;|/()\[\]]|(?<=[\d.])e(?=[-+\d])|\b(?:nan|inf|infinity)\b|#?n/a"
    r"|#[a-z/0]+[!?]|###+)+",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"((grand )?total[es]?|sum(me|a|ma)?|somme|gesamt|average|mean|prob(\.|ability)?"
    r"|(row |col\.? |column )?(min|max)(imum|ima)?):?",
    re.IGNORECASE,
)
_ONE_EACH = "put each on a sheet or in a file of its own, as in `arena solve book.xlsx:Row book.xlsx:Column`"
_NOTE = re.compile(r"#|(source|notes?|remarks?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """A rectangle of payoff cells, with the labels that its rows and its columns have."""

    rows: list[Row]
    row_labels: list[str] | None
    column_labels: list[str] | None

    @property
    def actions(self) -> list[list[str] | None]:
        """In a square grid, one set of labels serves both players."""
        shared = (
            (self.row_labels or self.column_labels) if len(self.rows) == len(self.rows[0].cells) else None
        )
        return [self.row_labels or shared, self.column_labels or shared]


def find_grid(rows: Sequence[Row], name: str) -> Grid:
    kept = _without_margins(_without_notes([Row(row.place, _rejoined(row.cells)) for row in rows]))
    first = _first_payoffs(kept, name)
    header, body = (kept[first - 1] if first else None), kept[first:]
    margin = _label_columns(header, body)
    _check_one_table(rows, body, margin, name)
    row_labels = [_cell(row, margin - 1) for row in body] if margin else None
    body = [Row(row.place, _trimmed(row.cells[margin:])) for row in body]
    _check_rectangle(body, name)
    width = len(body[0].cells)
    column_labels = None if header is None else _column_labels(header, margin, width)
    if header is not None and column_labels is not None and len(column_labels) != width:
        body = _paired(body, header, len(column_labels), name)
    grid = Grid(body, row_labels, column_labels)
    _check_labels(grid, header.cells[:margin] if header is not None else [], name)
    _check_numbered_labels(grid, name)
    return grid


def _first_payoffs(rows: list[Row], name: str) -> int:
    """The index of the first row of the table proper."""
    first = next((index for index, row in enumerate(rows) if any(map(_holds_payoffs, row.cells))), None)
    if first is None:
        raise GameError(
            f'{name} holds no payoffs; write a row for each action, with cells such as "3,0" or (3; 0), '
            "as plain numbers without $, % or a unit"
        )
    if first + 1 < len(rows) and _is_header_of_numbers(rows[first], rows[first + 1 :]):
        return first + 1
    # A labelled row below a full header holds payoffs, even if a spreadsheet has made dates of them all.
    for index in reversed(range(first)):
        corner, *labels = rows[index].cells
        if len(labels) < 2 or len(rows[index].cells) != len(rows[first].cells):
            break
        if not corner:
            return index + 1 if all(labels) and len(set(labels)) == len(labels) else first
    return first


def _check_one_table(rows: Sequence[Row], body: list[Row], margin: int, name: str) -> None:
    """A stray blank row is harmless, unless what follows it could be a table of its own."""
    numbers = {row.place: number for number, row in enumerate(rows)}
    lines = [numbers[row.place] for row in body]
    spacing = min((after - before for before, after in itertools.pairwise(lines)), default=1)
    starts = [index for index in range(1, len(body)) if lines[index] - lines[index - 1] > spacing]
    heights = {end - start for start, end in itertools.pairwise([0, *starts, len(body)])}
    for start in starts:
        skipped = ["".join(row.cells) for row in rows[lines[start - 1] + 1 : lines[start]]]
        titled = any(text and not text.startswith("#") for text in skipped)
        headed = start + 1 < len(body) and not any(map(_holds_payoffs, body[start].cells))
        if headed or (not margin and (titled or len(heights) == 1)):
            raise GameError(
                f"{name} seems to start a second table at {body[start].place}; {_ONE_EACH}. "
                "If it is all one table, delete the gap"
            )
    for column in range(margin + 1, len(body[0].cells)):
        if not any(_cell(row, column) for row in body):
            raise GameError(f"{name} has an empty column, as between two tables; {_ONE_EACH}")


def _check_rectangle(body: list[Row], name: str) -> None:
    width = len(body[0].cells)
    for row in body:
        if len(row.cells) != width or not width:
            raise GameError(
                f"{name} is ragged: {row.place} has {len(row.cells)} cells and {body[0].place} has {width}; "
                "give every row the same number"
            )


def _paired(body: list[Row], header: Row, count: int, name: str) -> list[Row]:
    """Joins pairs that were typed without quotes, or with a column for each player, under `count` labels."""
    width = len(body[0].cells)
    if width != 2 * count or not all(is_number(cell.replace(",", ".")) for row in body for cell in row.cells):
        raise GameError(
            f"{name}: {header.place} names {count} columns but {body[0].place} has {width} cells; "
            'give one cell for each column, with quotes around a pair of payoffs, as in "3,0"'
        )
    return [
        Row(row.place, list(map("{}; {}".format, row.cells[::2], row.cells[1::2], strict=True)))
        for row in body
    ]


def _check_labels(grid: Grid, corner: list[str], name: str) -> None:
    rows, columns = grid.row_labels or [], grid.column_labels or []
    for labels in filter(None, (rows, columns)):
        # Min and Max can both be actions.
        if _SUMMARY.fullmatch(labels[-1]) and not _SUMMARY.fullmatch(labels[0]):
            raise GameError(
                f"{name} ends with {labels[-1]!r}, which looks like no action; delete it, or rename it"
            )
    if "" in rows:
        raise GameError(f"{name}: {grid.rows[rows.index('')].place} has no label; label every row, or none")
    # Payoffs such as 3* or $3 would pass for labels, and the game would lose a row or a column.
    for label in corner if rows and columns else rows + columns:
        if any(map(str.isnumeric, label)) and not any(map(str.isalpha, label)) and not _holds_payoffs(label):
            raise GameError(
                f"{name}: {label!r} could be a label or a payoff; write payoffs as plain numbers, "
                "or label both rows and columns and leave the corner empty"
            )


def _check_numbered_labels(grid: Grid, name: str) -> None:
    """Among single payoffs, only their order tells labels that are numbers: prices or quantities rise or fall."""
    rows, columns = grid.row_labels, grid.column_labels
    if not columns or not is_number(grid.rows[0].cells[0].replace(",", ".")):
        return
    if rows is None:
        steps = _steps([row.cells[0] for row in grid.rows])
        if len(columns) == len(grid.rows) + 1 and len(steps) == 1 and min(steps) > 0:
            raise GameError(
                f"{name}: the numbers under {columns[0]!r} could be labels or payoffs; for labels, empty that "
                "cell, and for payoffs, add a column of labels"
            )
    elif all(both := (_steps(rows), _steps(columns))) and any(min(own) <= 0 <= max(own) for own in both):
        raise GameError(
            f"{name}: the first row and column could be labels, or payoffs that lack their first; "
            "put labels that are numbers in order, or give the corner its payoff"
        )


def _steps(cells: list[str]) -> set[Fraction]:
    """The differences between neighbours, if all the cells are numbers."""
    texts = [cell.replace(",", ".") for cell in cells]
    numbers = map(exact, texts) if all(map(is_number, texts)) else []
    return {after - before for before, after in itertools.pairwise(numbers)}


def _indent(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell)


def _cell(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _holds_payoffs(cell: str) -> bool:
    return _PAYOFFS.fullmatch(cell) is not None and any(map(str.isalnum, cell))


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _rejoined(cells: list[str]) -> list[str]:
    """Puts back together a pair such as (3, 0) that the delimiter cut in two."""
    joined: list[str] = []
    for cell in cells:
        if joined and joined[-1][:1] == "(" and ")" not in joined[-1] and cell[-1:] == ")":
            joined[-1] = f"{joined[-1].rstrip(',')}; {cell}"
        else:
            joined.append(cell)
    return joined


def _without_notes(rows: list[Row]) -> list[Row]:
    """Drops blank rows, comments, and lone lines of text that stand apart below the table."""
    kept: list[Row] = []
    words: set[str] = set()
    apart = below = False
    for row in rows:
        filled = [cell for cell in row.cells if cell]
        has_payoffs = any(map(_holds_payoffs, filled))
        if not filled:
            apart = True
        elif has_payoffs and not filled[0].startswith("# "):
            kept.append(row)
            apart, below = False, True
        elif not (
            filled[0].startswith("# ")
            or (below and filled[0] not in words and (apart or _NOTE.match(filled[0])) and len(filled) == 1)
        ):
            kept.append(row)
            words.update(filled)
    return kept


def _without_margins(rows: list[Row]) -> list[Row]:
    """Drops empty columns on the left."""
    indent = min(map(_indent, rows), default=0)
    return [Row(row.place, _trimmed(row.cells[indent:])) for row in rows]


def _is_header_of_numbers(row: Row, below: list[Row]) -> bool:
    """Whether the first row with numbers in it holds labels, such as quantities or prices."""
    corner, *labels = row.cells
    if not corner:
        indent = _indent(row)
        if all(_cell(other, indent - 1) for other in below):
            return True
    elif not _holds_payoffs(corner) and all(_holds_payoffs(other.cells[0]) for other in below):
        return True
    return all(is_number(label) or not _holds_payoffs(label) for label in labels) and all(
        _holds_payoffs(other.cells[-1]) and not is_number(other.cells[-1].replace(",", ".").strip("()"))
        for other in below
    )


def _label_columns(header: Row | None, body: list[Row]) -> int:
    """How many columns come before the payoffs: none, the labels, or a player's name and then the labels."""

    def column(index: int) -> list[str]:
        return [_cell(row, index) for row in body]

    margin = 0
    while margin + 2 < len(body[0].cells) and sum(map(bool, column(margin))) <= (len(body) > 1):
        if any(map(_holds_payoffs, column(margin))):
            break
        margin += 1
    if not any(map(_holds_payoffs, column(margin))):
        return margin + 1
    corner = header.cells[margin : margin + 2] if header is not None else []
    if (
        len(corner) == 2
        and corner[1]
        and (not corner[0] or all(map(is_number, header.cells[margin + 1 :] if header else ())))
        and not is_number(corner[0])
    ):
        return margin + 1
    return 0


def _column_labels(header: Row, margin: int, width: int) -> list[str] | None:
    """None if the row above the payoffs is only a title."""
    cells = header.cells
    cornerless = len(cells) in (width, width / 2) and cells[0] and len(cells) > 1
    labels = cells if cornerless else cells[margin:]
    if sum(map(bool, cells)) == 1 and (width > 1 or not labels):
        return None
    return labels[::2] if len(labels) > 1 and not any(labels[1::2]) else labels
