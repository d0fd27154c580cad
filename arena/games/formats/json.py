"""Matrix games in JSON."""

import difflib
import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from arena.core.errors import GameError, InputError
from arena.core.tables import Row, read_text
from arena.games.cells import Kind, completed, game_from_grid
from arena.games.grid import Grid
from arena.games.matrix import Game, plain_number

MAX_DEPTH = 32
_LABELLING = ("name", "players", "actions", "cooperation", "punishment")
_KEYS = ("payoffs", "cells", "A", "B", "kind", *_LABELLING)


def read(path: Path, kind: Kind | None = None) -> Game:
    written = read_text(path)
    try:
        document = json.loads(
            written, parse_float=plain_number, parse_constant=str, object_pairs_hook=_without_repeats
        )
    except RecursionError:
        raise GameError(f"{path.name} nests deeper than the limit of {MAX_DEPTH}") from None
    except ValueError as error:
        raise GameError(f"{path.name} is not valid JSON: {error}") from None
    try:
        return from_document(
            document if isinstance(document, dict) else {_key_for_bare(document): document}, path.name, kind
        )
    except InputError as error:
        raise GameError(str(error) if path.name in str(error) else f"{path.name}: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"the key {key!r} appears {times} times")
    return dict(pairs)


def _shape(nested: Any) -> list[int]:
    shape = []
    while isinstance(nested, list):
        shape.append(len(nested))
        nested = nested[0] if nested else None
        if len(shape) > MAX_DEPTH:
            raise GameError(f"the payoffs nest deeper than the limit of {MAX_DEPTH}")
    return shape


def _key_for_bare(nested: Any) -> str:
    shape = _shape(nested)
    by_player, by_cell = (shape[end:][:1] == [len(shape) - 1] for end in (0, -1))
    if by_player and by_cell and len(shape) > 2:
        raise GameError(
            'the list could be a matrix for each player or a grid of cells; write {"payoffs": [A, B]} or {"cells": ...}'
        )
    return "cells" if by_cell and len(shape) > 2 else "payoffs"


def from_document(document: dict[str, Any], name: str, kind: Kind | None) -> Game:
    for key in document:
        if key not in _KEYS:
            near = difflib.get_close_matches(key, _KEYS, n=1) or _KEYS
            raise GameError(f"the key {key!r} is unknown; use {', '.join(near)}")
    given = [key for key in ("payoffs", "cells", "A") if key in document]
    if len(given) != 1 or ("B" in document and given != ["A"]):
        raise GameError('give the payoffs once: as "payoffs", as "cells", or as "A" and "B"')
    labelling = {"name": name} | {key: document[key] for key in _LABELLING if document.get(key) is not None}
    kind = kind or document.get("kind")
    tables = [document["A"], document["B"]] if "B" in document else document[given[0]]
    shape = _shape(tables)
    if len(shape) < 2 or 0 in shape:
        raise GameError("the payoffs are not a matrix; give a list of rows")
    if len(shape) == 2 and shape != [1, 1] and kind is None and all(isinstance(row, list) for row in tables):
        rows = [Row(f"row {number}", list(map(str, row))) for number, row in enumerate(tables, 1)]
        return Game(*game_from_grid(Grid(rows, None, None), ",", name=name, kind=None).exact, **labelling)
    if len(shape) == 2:
        return completed(tables, kind, **labelling)
    if given == ["cells"]:
        cells = np.array(tables, dtype=object)
        if list(cells.shape) != shape:
            raise GameError(
                "the cells are ragged; give every row the same number, each with a payoff for each player"
            )
        tables = np.moveaxis(cells, -1, 0)
    return Game(*tables, **labelling)


def text(game: Game) -> str:
    payoffs = np.vectorize(
        lambda value: int(value) if value.denominator == 1 else str(value), otypes=[object]
    )
    document = {key: value for key, value in game.labelling.items() if value is not None}
    return json.dumps(document | {"payoffs": payoffs(game.exact).tolist()}, ensure_ascii=False)
