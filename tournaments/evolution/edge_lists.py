"""A graph from a table of its edges."""

from pathlib import Path
from typing import Any

from arena.core.errors import InputError
from arena.core.exact import exact
from arena.core.tables import read_table, split_sheet

_HEADER = ["source", "target", "weight"]


def read_edges(path: Path, *, directed: bool = False) -> Any:
    """The networkx graph in a CSV file or workbook with the columns source, target and, if wanted, weight."""
    import networkx

    table = read_table(*split_sheet(str(path)))
    rows = [
        (place, cells[: max(i for i, cell in enumerate(cells) if cell) + 1])
        for place, cells in table.rows
        if any(cells)
    ]
    headers = (
        i
        for i, (_, cells) in enumerate(rows)
        if [cell.casefold() for cell in cells] in (_HEADER, _HEADER[:2])
    )
    if (first := next(headers, None)) is None:
        raise InputError(
            f"{path.name} has no header; begin it with source,target or with source,target,weight"
        )
    graph, width = networkx.DiGraph() if directed else networkx.Graph(), len(rows[first][1])
    for place, cells in rows[first + 1 :]:
        where = f"{path.name}, {place}"
        if len(cells) != width or not all(cells):
            raise InputError(f"{where} has {sum(map(bool, cells))} cells; give {', '.join(_HEADER[:width])}")
        # A comma in a weight is a decimal comma only where commas do not part the cells.
        text = "1" if width == 2 else cells[2].replace(",", ".") if table.delimiter in ";\t" else cells[2]
        weight = float(exact(text, f"the weight in {where}"))
        if graph.get_edge_data(*cells[:2], {"weight": weight})["weight"] != weight:
            raise InputError(
                f"{where} repeats an edge with another weight; list it once, or say that the graph is directed"
            )
        graph.add_edge(*cells[:2], weight=weight)
    return graph
