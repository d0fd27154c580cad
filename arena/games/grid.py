"""Finding the payoffs, and their labels, among the titles, notes and blank space of a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from arena.core.errors import GameError
from arena.core.exact import MINUS_SIGNS, is_number
from arena.core.tables import Row

# Loose, so that a mistyped payoff is reported as one instead of passing for a label.
_PAYOFFS = re.compile(
    rf"(?:[-+{MINUS_SIGNS}\d\s.,;|/()\[\]]|(?<=[\d.])e(?=[-+\d])|\b(?:nan|inf|infinity)\b|#?n/a)+",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"(grand )?totals?:?|sum|average|mean|(row |column )?(min|max)i(mum|ma)", re.IGNORECASE)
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
    body = _without_margins(_without_notes([Row(row.place, _rejoined(row.cells)) for row in rows]))
    first = next((index for index, row in enumerate(body) if any(map(_holds_payoffs, row.cells))), None)
    if first is None:
        raise GameError(f'{name} holds no payoffs; write a row for each action, with cells such as "3,0"')
    if first + 1 < len(body) and _is_header_of_numbers(body[first], body[first + 1 :]):
        first += 1
    header, body = (body[first - 1] if first else None), body[first:]
    margin = _label_columns(header, body)
    row_labels = (
        [row.cells[margin - 1] if len(row.cells) >= margin else "" for row in body] if margin else None
    )
    body = [Row(row.place, _trimmed(row.cells[margin:])) for row in body]
    width = len(body[0].cells)
    column_labels = None if header is None else _column_labels(header, margin, width)
    for row in body:
        if len(row.cells) != width or not width:
            raise GameError(
                f"{name} is ragged: {row.place} has {len(row.cells)} cells and {body[0].place} has {width}; "
                "give every row the same number"
            )
    if header is not None and column_labels is not None and len(column_labels) != width:
        if width != 2 * len(column_labels) or not all(is_number(cell) for row in body for cell in row.cells):
            raise GameError(
                f"{name}: {header.place} names {len(column_labels)} columns but {body[0].place} has {width} cells; "
                'give one cell for each column, with quotes around a pair of payoffs, as in "3,0"'
            )
        # Pairs typed without quotes, or with a column for each player.
        body = [
            Row(row.place, [f"{a}; {b}" for a, b in zip(row.cells[::2], row.cells[1::2], strict=True)])
            for row in body
        ]
    corner = header.cells[:margin] if header is not None else []
    _check_labels(row_labels or [], column_labels or [], corner, name)
    return Grid(body, row_labels, column_labels)


def _check_labels(rows: list[str], columns: list[str], corner: list[str], name: str) -> None:
    for label in rows[-1:] + columns[-1:]:
        if _SUMMARY.fullmatch(label):
            raise GameError(
                f"{name} ends with {label!r}, which looks like no action; delete it, or rename it"
            )
    # Payoffs such as 3* or $3 would pass for labels, and the game would lose a row or a column.
    for label in corner if rows and columns else rows + columns:
        if any(map(str.isnumeric, label)) and not any(map(str.isalpha, label)) and not _holds_payoffs(label):
            raise GameError(
                f"{name}: {label!r} could be a label or a payoff; write payoffs as plain numbers, "
                "or label both rows and columns and leave the corner empty"
            )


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
    indent = min((next(index for index, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(row.place, _trimmed(row.cells[indent:])) for row in rows]


def _is_header_of_numbers(row: Row, below: list[Row]) -> bool:
    """Whether the first row with numbers in it holds labels, such as quantities or prices."""
    corner, *labels = row.cells
    if not corner:
        if all(other.cells[0] for other in below):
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
        return [row.cells[index] if index < len(row.cells) else "" for row in body]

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
