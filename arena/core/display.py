"""How games and results show themselves in a terminal and in a notebook."""

import html
import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS, _MOST_COLUMNS = 40, 24


def decimals_for(largest: float) -> int:
    """Three decimals for numbers up to `largest`, or more if they are small."""
    return min(max(3, 3 - math.floor(math.log10(largest or 1))), 100)


def as_text(*parts: str | pd.DataFrame) -> str:
    """Sentences and tables one below another. The middle of a long table is left out."""
    return "\n".join(part if isinstance(part, str) else part.to_string(**_layout(part)) for part in parts)


def as_html(*parts: str | pd.DataFrame) -> str:
    """The same for `_repr_html_`. Users' text is neither markup nor, between dollar signs, mathematics."""
    blocks = [
        f'<p style="white-space: pre-wrap">{html.escape(part)}</p>'
        if isinstance(part, str)
        else part.to_html(escape=True, border=0, **_layout(part))
        for part in parts
    ]
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'


def _layout(table: pd.DataFrame) -> dict[str, Any]:
    return {
        "index": table.index.dtype.kind != "i" or table.index.name is not None,
        "max_rows": _MOST_ROWS,
        "max_cols": _MOST_COLUMNS,
        "float_format": lambda value: f"{value:.4f}" if value == 0 or abs(value) >= 1e-3 else f"{value:.2e}",
        "na_rep": "",
    }
