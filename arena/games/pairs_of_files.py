"""A two-player game from two files, each with one player's payoffs."""

from pathlib import Path
from typing import Any

import numpy as np

from arena.core.errors import GameError
from arena.core.tables import split_sheet
from arena.games.cells import read_grid, single_matrix
from arena.games.matrix import Game


def read_pair(first: str, second: str) -> Game:
    """Both tables are [row, column]. Where both have labels, those decide which cells belong together."""
    (mine, actions), (theirs, their_actions) = (_read(*split_sheet(text)) for text in (first, second))
    name = f"{Path(first).name} and {Path(second).name}"
    own_sets, their_sets = ([set(labels or ()) for labels in each] for each in (actions, their_actions))
    if own_sets != their_sets and own_sets == their_sets[::-1]:
        theirs, their_actions = theirs.T, their_actions[::-1]
    if mine.shape != theirs.shape:
        raise GameError(f"{name} have shapes {mine.shape} and {theirs.shape}; give both as [row, column]")
    for axis, (labels, their_labels) in enumerate(zip(actions, their_actions, strict=True)):
        if labels and their_labels:
            if sorted(labels) != sorted(their_labels):
                raise GameError(
                    f"{name} have different labels, {labels} and {their_labels}; give both the same"
                )
            places = {label: place for place, label in enumerate(their_labels)}
            theirs = theirs.take([places[label] for label in labels], axis=axis)
    labelled = [own or other for own, other in zip(actions, their_actions, strict=True)]
    return Game(mine.tolist(), theirs.tolist(), actions=labelled, name=name)


def _read(path: Path, sheet: str | None) -> Any:
    return read_grid(
        path,
        sheet,
        lambda grid, delimiter: (
            np.array(single_matrix(grid, delimiter, path.name), dtype=object),
            grid.actions,
        ),
    )
