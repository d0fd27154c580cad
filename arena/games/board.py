"""The geometry of a game that is played on a grid."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from arena.core.arrays import Bools, Ints

Cell = tuple[int, int]

# Cells are (row from the top, column), from 0.
STEPS: dict[str, Cell] = {"north": (-1, 0), "south": (1, 0), "east": (0, 1), "west": (0, -1), "stay": (0, 0)}
OFF_BOARD = (-9, -9)


@dataclass(frozen=True)
class Board:
    """What a figure needs in order to draw a state. The actions are named as in `STEPS`.

    Attributes:
        walls: [row, column].
        positions: [state, player, (row, column)]; `OFF_BOARD` in a state that has no picture.
        marks: text for goals and exits. A cell may lie just outside the grid.
        barriers: pairs of neighbouring cells between which a move may fail.
        ball: [state], the player who holds it.
    """

    walls: Bools
    positions: Ints
    marks: Mapping[Cell, str] = field(default_factory=dict)
    barriers: tuple[tuple[Cell, Cell], ...] = ()
    ball: Ints | None = None


def moved(cell: Cell, action: str) -> Cell:
    return cell[0] + STEPS[action][0], cell[1] + STEPS[action][1]
