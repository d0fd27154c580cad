"""Tables as people save them, as rows of text: CSV with any usual delimiter, or a sheet of a workbook."""

import contextlib
import csv
import io
import itertools
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from arena.core.errors import InputError
from arena.core.exact import MINUS_SIGNS

MAX_FILE_BYTES = 250_000_000
MAX_CELLS = 25_000_000
WORKBOOK = "workbook"

_SAMPLE_CHARACTERS = 100_000
_STARTS_AS_NUMBER = re.compile(rf"[-+{MINUS_SIGNS}.(\[ ]*\d")


class Row(NamedTuple):
    """`place` names the row in a message. Cells are stripped."""

    place: str
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """All rows, blank ones too. `delimiter` is a character, or `WORKBOOK`."""

    rows: list[Row]
    delimiter: str


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark. `limit` is in bytes."""
    try:
        _check_size(path, path.stat().st_size, limit)
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(
            f'{path} is not in UTF-8; save it again with that encoding (in Excel, "CSV UTF-8")'
        ) from None


def read_table(path: Path, sheet: str | None = None) -> Table:
    """The likeliest reading of a file."""
    return next(readings(path, sheet))


def readings(path: Path, sheet: str | None = None) -> Iterator[Table]:
    """The file under each delimiter that splits it; first the one that gives the most rows the same width."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        yield Table(_sheet_rows(path, sheet), WORKBOOK)
        return
    text = unicodedata.normalize("NFC", read_text(path))
    if sum(map(text.count, "\t;,\n")) > 2 * MAX_CELLS:
        raise InputError(f"{path.name} has more than the limit of {MAX_CELLS:,} cells")
    sample = text[:_SAMPLE_CHARACTERS]
    regularity = {delimiter: _regularity(_split(sample, delimiter, path)) for delimiter in "\t;, "}
    regularity[" "] = min(regularity[" "], 0.5)  # spaces separate cells only where nothing else does
    for delimiter in (
        sorted(filter(regularity.__getitem__, regularity), key=lambda each: -regularity[each]) or ","
    ):
        yield Table(_split(text, delimiter, path), delimiter)


def _regularity(rows: list[Row]) -> float:
    return max(Counter(len(row.cells) for row in rows if len(row.cells) > 1).values(), default=0)


def _split(text: str, delimiter: str, path: Path) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [Row(f"line {reader.line_num}", [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{path.name}, line {reader.line_num}: {error}") from None


def _check_size(path: Path, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise InputError(f"{path.name} holds {size:,} bytes; the limit is {limit:,}")


def _sheet_rows(path: Path, wanted: str | None) -> list[Row]:
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
        with _workbook(path, values=True) as book:
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            if wanted is not None and wanted not in sheets:
                raise InputError(f"{path.name} has no sheet {wanted!r}; it has {', '.join(sheets)}")
            shown = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
            filled = {
                title: rows
                for title in ([wanted] if wanted else shown)
                if (rows := _cells(sheets[title], path))
            }
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    # A damaged workbook fails in the zip, XML or openpyxl layer, each in its own way.
    except Exception as error:
        raise InputError(
            f"{path.name} is not a readable workbook ({error}); save it again as .xlsx"
        ) from None
    if len(filled) > 1:
        raise InputError(
            f"{path.name} has several sheets ({', '.join(filled)}); name one, as in {path.name}:{next(iter(filled))}"
        )
    return next(iter(filled.values()), [])


@contextlib.contextmanager
def _workbook(path: Path, *, values: bool) -> Iterator[Any]:
    """With `values`, a formula's cell holds the value that was saved with it."""
    import openpyxl

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file, read_only=True, data_only=values)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the stated size is often wrong
        yield book


def _cells(sheet: Any, path: Path) -> list[Row]:
    """The rows of a sheet, or none if it holds only prose."""
    rows, count, valueless = [], 0, set()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        count += len(cells) + 1
        if count > MAX_CELLS or number > 2**20:
            raise InputError(f"{path.name} has more than the limit of {MAX_CELLS:,} cells or {2**20:,} rows")
        # A gap has no coordinate, and a formula that gave empty text has another type.
        valueless |= {
            getattr(cell, "coordinate", None)
            for cell in cells
            if cell.value is None and cell.data_type == "n"
        }
        texts = ["" if cell.value is None else str(cell.value).strip() for cell in cells]
        rows.append(Row(f"row {number}", [unicodedata.normalize("NFC", text) for text in texts]))
    if valueless - {None}:
        _refuse_formulas(path, sheet.title, valueless)
    return rows if any(_STARTS_AS_NUMBER.match(cell) for row in rows for cell in row.cells) else []


def _refuse_formulas(path: Path, sheet: str, places: Container[str | None]) -> None:
    """A program that writes a workbook leaves its formulas uncalculated, and they would pass for blanks."""
    with _workbook(path, values=False) as book:
        for cell in itertools.chain.from_iterable(book[sheet].iter_rows()):
            if cell.data_type == "f" and cell.coordinate in places:
                raise InputError(
                    f"{path.name}: the formula in {sheet}!{cell.coordinate} has not been calculated; "
                    "open the file in a spreadsheet and save it"
                )


def split_sheet(text: str) -> tuple[Path, str | None]:
    """The file and the sheet that "book.xlsx:Sheet" names; for any other path, no sheet."""
    path, colon, sheet = text.partition(".xlsx:")
    return (Path(f"{path}.xlsx"), sheet) if colon else (Path(text), None)
