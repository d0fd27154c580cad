"""Finding the columns of a table of recorded play, under the names that laboratories give them."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from arena.core.arguments import one_of
from arena.core.errors import InputError
from arena.core.tables import Row, read_table, split_sheet

_TITLE_ROWS = 50
_MOVES = [
    "move",
    "action",
    "choice",
    "decision",
    "coop",
    "cooperate",
    "cooperated",
    "cooperation",
    "defect",
    "defected",
]
_OTHERS = ["other", "opponent", "partner", "opp", "their", "others", "opponents", "partners", "o"]


def _numbered(*words: str) -> list[str]:
    return [word + ending for word in words for ending in ("", "id", "number", "no", "code")]


# The first name that a table has wins.
NAMES = {
    "subject": [*_numbered("subject", "participant"), "id", *_numbered("player", "subj"), "name"],
    "move": [who + move for move in _MOVES for who in ("", "own", "my", "player", "subject")]
    + ["mine", "own"],
    "other": [name for move in _MOVES for who in _OTHERS for name in (who + move, move + who)] + ["theirs"],
    "partner": _numbered("partner", "opponent", "other"),
    "group": [*_numbered("pair", "group"), "groupidinsubsession"],
    "match": _numbered("match", "supergame", "interaction", "sequence", "game", "episode"),
    "round": [*_numbered("round", "period", "turn", "trial"), "t"],
    "session": _numbered("session"),
    "treatment": _numbered("treatment"),
}


def plain_name(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).casefold())


def find_columns(header: Sequence[object], chosen: Mapping[str, str]) -> dict[str, int]:
    """The position of each kind of column that is there. `chosen` names some outright."""
    names, found = [plain_name(cell) for cell in header], {}
    taken = {plain_name(name) for name in chosen.values()}
    # oTree puts a field's owner before it, as in subsession.round_number.
    fields = [
        "" if name in taken else plain_name(re.sub(r"^(player|group|subsession)\.", "", str(cell)))
        for name, cell in zip(names, header, strict=True)
    ]
    for kind, spellings in NAMES.items():
        wanted = [plain_name(chosen[kind])] if kind in chosen else [s for s in spellings if s not in taken]
        if present := [name for name in wanted if name in names]:
            found[kind] = names.index(present[0])
        elif present := [name for name in wanted if name in fields]:
            found[kind] = fields.index(present[0])
    return found


def labelled_columns(source: object, chosen: Mapping[str, str]) -> tuple[pd.DataFrame, dict[str, str]]:
    """Text cells under the kinds of `NAMES`, indexed by their place in the source; and each kind's own heading."""
    for kind in chosen:
        one_of(kind, "the kind of column", NAMES)
    if isinstance(source, pd.DataFrame):
        header, cells = (
            list(map(str, source.columns)),
            source.set_axis([f"row {label}" for label in source.index]),
        )
    elif isinstance(source, str | os.PathLike):
        header, cells = _below_header(read_table(*split_sheet(str(source))).rows, chosen)
    else:
        raise InputError(f"{source!r:.60} is not recorded play; give a file or a DataFrame")
    found = find_columns(header, chosen)
    _check_complete(found, header, chosen)
    table = pd.DataFrame({kind: _text(cells.iloc[:, place]) for kind, place in found.items()}, cells.index)
    table = table[(table != "").any(axis=1)]
    if table.empty:
        raise InputError("the table has a header and no plays")
    return table, {kind: header[place] for kind, place in found.items()}


def _text(column: pd.Series[Any]) -> Any:
    codes, values = pd.factorize(column)
    words = [str(value).strip() for value in values]
    # Statistics packages write whole numbers as 1.0 in some columns and 1 in others.
    if all(re.fullmatch(r"(\d+\.0+)?", word) for word in words):
        words = [word.partition(".")[0] for word in words]
    return pd.Series([*words, ""]).array[codes]  # A missing cell has the code -1.


def _below_header(rows: list[Row], chosen: Mapping[str, str]) -> tuple[list[str], pd.DataFrame]:
    if not (filled := [row for row in rows if any(row.cells)]):
        raise InputError("the file is empty")
    top = filled[:_TITLE_ROWS]
    start = max(range(len(top)), key=lambda index: len(find_columns(top[index].cells, chosen)))
    header = filled[start].cells
    # A row with one cell is a note.
    body = [row for row in filled[start + 1 :] if sum(map(bool, row.cells)) > 1 and row.cells != header]
    if body and plain_name(next(filter(None, body[-1].cells))) in ("total", "totals", "sum"):
        body.pop()
    if long := next((row for row in body if any(row.cells[len(header) :])), None):
        raise InputError(
            f"{long.place} has more cells than the header; quote any cell that holds the delimiter"
        )
    cells = pd.DataFrame([row.cells for row in body], [row.place for row in body], dtype=object)
    return header, cells.reindex(columns=range(len(header)))


def _check_complete(found: Mapping[str, int], header: Sequence[str], chosen: Mapping[str, str]) -> None:
    names = [plain_name(name) for name in header]
    for place in found.values():
        if names.count(names[place]) > 1:
            raise InputError(f"two columns are called {header[place]!r}; rename one")
    missing = [kind for kind in ("subject", "move", *chosen) if kind not in found]
    if missing or not found.keys() & {"other", "partner", "group"}:
        kind = [*missing, "other"][0]
        what = chosen.get(kind) or {"other": "the other player's move, partner or pair"}.get(
            kind, f"the {kind}"
        )
        raise InputError(
            f"there is no column for {what} among {', '.join(header[:30]):.300}; "
            f"name it with --column {kind}=NAME (columns= in Python)"
        )
