import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font

import arena


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["E5"].font = Font(bold=True)  # formatted, but empty
    book.save(path)
    return path


def calculated(path, cell, value):
    """Gives a formula the saved value that a spreadsheet would."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = parts["xl/worksheets/sheet1.xml"]
    start = sheet.index(f'<c r="{cell}"')
    kind = ' t="str"' if isinstance(value, str) else ""
    filled = f'<c r="{cell}"{kind}><f>A1</f><v>{value}</v>'
    parts["xl/worksheets/sheet1.xml"] = sheet[:start] + filled + sheet[sheet.index("</c>", start) :]
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)


def test_formulas_are_refused_until_they_are_calculated(tmp_path):
    path = workbook(tmp_path / "game.xlsx", [[3, 1, '=""'], [2, 4], ["=A1", "=A1"]])
    with pytest.raises(arena.ArenaError, match="C1 has not been calculated"):
        arena.read_game(path, kind="zero-sum")
    for cell, value in [("C1", ""), ("A3", 3), ("B3", 3)]:
        calculated(path, cell, value)
    assert arena.read_game(path, kind="zero-sum").payoffs[0].tolist() == [[3, 1], [2, 4], [3, 3]]


def test_the_column_numbers_of_pandas_are_not_taken_for_payoffs(tmp_path):
    path = tmp_path / "game.csv"
    pd.DataFrame([[3, 1], [2, 4]]).to_csv(path, index=False)
    with pytest.raises(arena.ArenaError, match="column numbers"):
        arena.read_game(path, kind="zero-sum")
    path.write_text(path.read_text().replace("0", "0.0"))
    assert arena.read_game(path, kind="zero-sum").shape == (3, 2)
