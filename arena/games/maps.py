"""Games drawn as text."""

from typing import Any

import numpy as np

from arena.core.arguments import probability
from arena.core.arrays import Array
from arena.core.errors import GameError
from arena.core.exact import Number, exact, is_number
from arena.games.board import OFF_BOARD, STEPS, Board
from arena.games.grid_game import GridRules
from arena.games.stochastic import StochasticGame
from arena.games.transitions import Transitions

MAX_CELLS = 10_000_000
MAX_WORD = 30

_COMPASS = ("north", "south", "east", "west")
# Ahead, and then to either side, for each of those.
_DRIFTS = [[0, 2, 3], [1, 2, 3], [2, 0, 1], [3, 0, 1]]
_LETTERS = {"G": 1.0, "H": -1.0}
_SOLO = (
    "a map for one player has . (floor), # (wall), S (start), G (exit, +1), H (exit, -1) or a number (exit)"
)
_DUEL = "a map for two has . (floor), # (wall), A and B (starts), a and b (their goals) or * (shared goal)"


def from_map(text: str, *, name: str = "grid", **rules: Any) -> StochasticGame:
    """A grid world, or a grid game for two if the map has the starts `A` and `B`.

    Cells are single characters, or words between spaces. For one player: `.` floor, `#` wall, `S`
    start, and exits, which are a number, `G` (+1) or `H` (-1). Any action in an exit pays its number
    and ends play. The rules are `step_reward`, paid in every other cell, and `slip`, the chance of
    going sideways. For two players, see `GridRules`.

    >>> from_map("S . # \\n . . +1", slip=0.2).states
    ('0,0', '0,1', '1,0', '1,1', '1,2', 'end')
    """
    cells = _cells(text)
    is_duel = bool(np.isin(cells, ["A", "B"]).any())
    known = list(GridRules.__annotations__)[1:] if is_duel else ["step_reward", "slip"]
    if unknown := sorted(set(rules) - set(known)):
        raise GameError(f"this map has no rule {unknown[0]!r}; it has {', '.join(known)}")
    if is_duel:
        _refuse_strangers(cells, ~np.isin(cells, list(".#ABab*")), _DUEL)
        return GridRules(cells, **rules).game(name)
    return _grid_world(cells, name, **rules)


def _cells(text: str) -> Array:
    lines = [line.split() for line in text.splitlines() if line.strip()]
    rows = [words[0] for words in lines] if all(len(words) == 1 for words in lines) else lines
    if not rows:
        raise GameError(f"the map is empty; {_SOLO}")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise GameError(f"row {number} of the map has {len(row)} cells, and row 1 has {len(rows[0])}")
    if len(rows) * len(rows[0]) > MAX_CELLS:
        raise GameError(f"the map has {len(rows) * len(rows[0]):,} cells; the limit is {MAX_CELLS:,}")
    # The array gives every cell the room of the longest.
    if len(longest := max(set().union(*rows), key=len)) > MAX_WORD:
        raise GameError(f"a cell of the map has {len(longest):,} characters; the limit is {MAX_WORD}")
    return np.array([list(row) for row in rows])


def _refuse_strangers(cells: Array, strange: Array, legend: str) -> None:
    if strange.any():
        row, column = np.argwhere(strange)[0]
        raise GameError(
            f"row {row + 1}, column {column + 1} of the map is {str(cells[row, column])!r}; {legend}"
        )


def _grid_world(cells: Array, name: str, step_reward: Number = 0, slip: Number = 0) -> StochasticGame:
    walls, exits = cells == "#", ~np.isin(cells, list(".#S"))
    words = cells[exits].tolist()
    unreadable = [word for word in set(words) if word not in _LETTERS and not is_number(word)]
    _refuse_strangers(cells, np.isin(cells, unreadable), _SOLO)
    if not (cells == "S").any():
        raise GameError(f"the map has no start; {_SOLO}")
    places = np.argwhere(~walls)
    count, leaving, starts = len(places), exits[~walls], cells[~walls] == "S"
    numbers = np.full(np.add(cells.shape, 2), -1)
    numbers[1:-1, 1:-1][~walls] = np.arange(count)
    arrivals = np.stack([numbers[tuple((places + 1 + STEPS[way]).T)] for way in _COMPASS], axis=1)
    arrivals = np.where(arrivals < 0, np.arange(count)[:, None], arrivals)
    arrivals[leaving] = count
    sideways = probability(slip, "slip")
    spread = np.array([1 - sideways, sideways / 2, sideways / 2])
    targets = arrivals[:, np.array(_DRIFTS)[:, spread > 0]].ravel()
    offsets = np.minimum(np.arange(4 * count + 5) * np.count_nonzero(spread), len(targets))
    rewards = np.full((count + 1, 4), float(exact(step_reward, "step_reward")))
    prizes = [_LETTERS.get(word) or float(exact(word)) for word in words]
    rewards[np.flatnonzero(leaving)] = np.array(prizes)[:, None]
    marks = {
        (row, column): f"{prize:+g}"
        for (row, column), prize in zip(np.argwhere(exits).tolist(), prizes, strict=True)
    }
    return StochasticGame.from_mdp(
        Transitions(offsets, targets, np.tile(spread[spread > 0], 4 * count)),
        rewards,
        start=np.append(starts / starts.sum(), 0),
        terminal=[count],
        states=[*map("{},{}".format, *places.T.tolist(), strict=True), "end"],
        board=Board(walls, np.vstack([places, OFF_BOARD])[:, None], marks),
        actions=_COMPASS,
        name=name,
    )
