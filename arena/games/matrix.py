"""Matrix games: every player chooses once, at the same time."""

import itertools
import math
import re
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np

from arena.core.arrays import Array, Floats, Fractions, frozen
from arena.core.display import as_html
from arena.core.errors import GameError, InputError
from arena.core.exact import exact, spell
from arena.games.base import SimultaneousGame

MAX_PAYOFFS = 100_000_000
_DECIMAL = re.compile(r"-?\d{1,30}(\.\d{1,30})?([eE][-+]?\d\d?)?", re.ASCII)
_MOST_PRINTED = 20  # rows or columns


class Game(SimultaneousGame):
    """A game in strategic form: one payoff array for each player, all indexed [action 1, ..., action n].

    Payoffs may be ints, floats, Fractions or text such as "1/3", and are kept as written. The
    keywords are `name`, `players`, `actions` (one list of labels, or a list for each player),
    `cooperation` and `punishment` (a label or index, or one for each player).

    Attributes:
        payoffs: floats, [player, action 1, ..., action n].
        exact: the same as Fractions.
        written: each player's array as ints, floats or Fractions, whichever loses nothing. Comparing
            its entries is exact; adding them is not.

    >>> game = Game([[3, 0], [5, 1]], [[3, 5], [0, 1]], actions=["C", "D"])
    >>> print(game)
         C    D
    C  3,3  0,5
    D  5,0  1,1
    """

    def __init__(self, *payoffs: Any, **labelling: Any) -> None:
        if not payoffs:
            raise GameError("a game needs a payoff array for each player, as in Game(A, B)")
        self.written = tuple([frozen(_as_written(table, player)) for player, table in enumerate(payoffs)])
        _check_shapes([table.shape for table in self.written])
        self.payoffs: Floats = frozen(np.array(self.written, dtype=np.float64))
        if not np.isfinite(self.payoffs).all():
            player, *cell = np.argwhere(~np.isfinite(self.payoffs))[0].tolist()
            value = self.payoffs[player][tuple(cell)]
            raise GameError(f"player {player + 1}'s payoff at {cell} is {value}; give a finite number")
        super().__init__(self.payoffs.shape[1:], **labelling)

    @classmethod
    def symmetric(cls, payoffs: Any, **labelling: Any) -> Self:
        """The two-player game in which each gets `payoffs[own action, other's action]`."""
        table = _as_written(payoffs, 0)
        if table.ndim != 2 or table.shape[0] != table.shape[1]:
            raise GameError(f"a symmetric game needs a square matrix, not one of shape {table.shape}")
        return cls(table, table.T, **labelling)

    @classmethod
    def zero_sum(cls, payoffs: Any, **labelling: Any) -> Self:
        """The two-player game in which the column player pays the row player `payoffs[row, column]`."""
        table = _as_written(payoffs, 0)
        return cls(table, -table, **labelling)

    @cached_property
    def exact(self) -> Fractions:
        cells = [
            Fraction(Decimal(repr(cell)) if type(cell) is float else cell)
            for table in self.written
            for cell in table.ravel().tolist()
        ]
        return frozen(np.array(cells, dtype=object).reshape(self.payoffs.shape))

    @cached_property
    def constant_sum(self) -> Fraction | None:
        """The total of the players' payoffs if it is the same in every outcome, else None."""
        shares = self.payoffs / (2 * self.player_count)  # so that no sum or difference can overflow
        if np.ptp(shares.sum(axis=0)) > 1e-12 * np.abs(self.payoffs).max() + 1e-300:
            return None
        if self.player_count == 2 and np.array_equal(self.written[0], -self.written[1]):
            return Fraction(0)
        totals = set(np.ravel(self.exact.sum(axis=0)))
        return totals.pop() if len(totals) == 1 else None

    def _survives_swap(self, seat: int) -> bool:
        order = self._swapped_seats(seat)
        tables = self.exact if any(table.dtype == object for table in self.written) else self.written
        return all(np.array_equal(tables[p], tables[q].transpose(order)) for p, q in enumerate(order))

    def __eq__(self, other: object) -> bool:
        """Games are equal if their payoffs, action labels and roles are."""
        return (
            isinstance(other, Game)
            and (self.actions, self.cooperation, self.punishment)
            == (other.actions, other.cooperation, other.punishment)
            and np.array_equal(self.exact, other.exact)
        )

    def __hash__(self) -> int:
        return hash(self.actions)

    def __repr__(self) -> str:
        return f"<Game {self.name}: {'x'.join(map(str, self.shape))}>"

    def __str__(self) -> str:
        rows = self._printed_rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths, strict=True)) for row in rows) or repr(self)

    def _repr_html_(self) -> str | None:
        import pandas as pd

        if not (rows := self._printed_rows()):
            return None
        table = pd.DataFrame([row[1:] for row in rows[1:]], [row[0] for row in rows[1:]], rows[0][1:])
        return as_html(f"{self.name}: payoffs to {', '.join(self.players)}", table)

    def _printed_rows(self) -> list[list[str]]:
        """The last player's actions across, and the others' down the side; nothing for a large game."""
        *others, last = self.actions
        if max(self.payoffs[0].size // len(last), len(last)) > _MOST_PRINTED:
            return []
        cells = np.moveaxis(self.exact, 0, -1).reshape(-1, len(last), self.player_count)
        return [["", *last]] + [
            [", ".join(joint), *(",".join(map(spell, cell)) for cell in row)]
            for joint, row in zip(itertools.product(*others), cells, strict=True)
        ]


def check_size(shape: tuple[int, ...]) -> None:
    """Refuse a game that is too large, before its payoffs are made."""
    count = math.prod(shape, start=float(len(shape)))
    if count > MAX_PAYOFFS:
        raise GameError(f"the game has {count:.3g} payoffs; the limit is {MAX_PAYOFFS:,}")


def plain_number(text: str) -> int | float | Fraction:
    """The number that `text` spells, as an int or a float where that loses nothing. Those are far quicker."""
    if not _DECIMAL.fullmatch(text):
        return exact(text, "a payoff")
    if text.lstrip("-").isdigit():
        return int(text)
    # 15 digits survive the trip through a float.
    return float(text) if len(text) <= 16 or repr(float(text)) == text else Fraction(Decimal(text))


def _as_written(payoffs: Any, seat: int) -> Array:
    """A private copy as int64, float64 or Fractions, whichever holds the numbers without loss."""
    if hasattr(payoffs, "__array__"):
        table = np.asarray(payoffs)
        if table.dtype == np.float64:
            return table.copy()
        if table.dtype in (np.float32, np.float16):
            return table.astype(str).astype(np.float64)
        if table.dtype.kind in "biu" and np.abs(table.astype(np.float64)).max(initial=0) < 2**53:
            return table.astype(np.int64)
    else:
        _check_rows(payoffs, f"player {seat + 1}'s payoffs")
        table = np.array(payoffs, dtype=object)
        kinds = set(map(type, table.flat))
        if kinds <= {int, float} and all(abs(cell) < 2**53 for cell in table.flat):
            return table.astype(np.float64 if float in kinds else np.int64)
    try:
        cells = [
            cell
            if type(cell) is Fraction and cell.numerator.bit_length() < 1000
            else exact(cell, f"player {seat + 1}'s payoff at {list(at)}")
            for at, cell in zip(itertools.product(*map(range, table.shape)), table.flat, strict=True)
        ]
    except InputError as error:
        raise GameError(str(error)) from None
    return np.array(cells, dtype=object).reshape(table.shape)


def _check_rows(rows: Any, what: str) -> None:
    kinds = set(map(type, rows)) if isinstance(rows, list | tuple) else ()
    if not any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        return
    lengths = [len(row) if isinstance(row, list | tuple | np.ndarray) else 0 for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            raise GameError(
                f"{what} are ragged: row {index + 1} has {length} entries and row 1 has {lengths[0]}; "
                "give every row the same number"
            )
        _check_rows(rows[index], what)


def _check_shapes(shapes: list[tuple[int, ...]]) -> None:
    shape = shapes[0]
    if len(set(shapes)) > 1:
        raise GameError(f"the payoff arrays have shapes {shapes}; give all players the same, [row, column]")
    if 0 in shape:
        raise GameError(f"the payoffs have shape {shape}; give each player at least one action")
    if len(shape) == 2 and len(shapes) == 1:
        raise GameError("one matrix is not yet a game; use Game(A, B), Game.symmetric(A) or Game.zero_sum(A)")
    if len(shape) != len(shapes):
        raise GameError(
            f"there are {len(shapes)} payoff arrays with {len(shape)} axes each; give one axis for each player"
        )
    check_size(shape)
