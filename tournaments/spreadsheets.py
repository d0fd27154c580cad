"""Tables as CSV files in which names stay text."""

import os
from typing import Any

import pandas as pd


def write_csv(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """In UTF-8 with a byte-order mark, as Excel needs. Text that would be a formula gets an apostrophe."""
    safe = table.rename(index=_as_text, columns=_as_text).rename_axis(list(map(_as_text, table.index.names)))
    for column in range(safe.shape[1]):
        if not pd.api.types.is_numeric_dtype(safe.iloc[:, column]):
            safe.isetitem(column, safe.iloc[:, column].map(_as_text).to_numpy())
    safe.to_csv(
        path, index=not isinstance(table.index, pd.RangeIndex), encoding="utf-8-sig", lineterminator="\r\n"
    )


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip()[:1] in set("=+-@"))
    return f"'{cell}" if is_formula else cell
