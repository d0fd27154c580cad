"""What is kept of a pairing's matches: counts, sums and cross-products, in one row of floats.

A match gives a vector of each player's total payoff and then its weight (its turns, if there is no
discount). Sums are taken about the first match's vector, so a variance suffers no cancellation and
is exactly zero when all matches are alike. A row is a fold over repetitions in order.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arrays import Bools, Floats
from arena.engine.layout import seat_of
from arena.jit.kernels import helper

COUNT, CHANCY, WINS = 0, 1, 2
_ROUNDING = 8 * np.finfo(np.float64).eps


@helper
def offsets(players: int, joints: int) -> tuple[int, int, int, int, int]:
    """Where a row holds the origin, the sums, the cross-products and the outcomes, and its length."""
    size = players + 1
    origin = WINS + players
    outcomes = origin + 2 * size + size * size
    return origin, origin + size, origin + 2 * size, outcomes, outcomes + joints


@helper
def _entry(table: Any, index: int) -> Any:
    return table.weight if index == table.player_count else seat_of(table, index).total


@helper
def add_match(table: Any, row: Any, times: int) -> None:
    """Add the match that the seats hold, `times` over."""
    players = table.player_count
    origin, sums, products, _, _ = offsets(players, table.joint_count)
    if row[COUNT] == 0:
        for i in range(players + 1):
            row[origin + i] = _entry(table, i)
    row[COUNT] += times
    best, second, winner = -np.inf, -np.inf, 0
    for i in range(players + 1):
        deviation = times * (_entry(table, i) - row[origin + i])
        row[sums + i] += deviation
        for j in range(players + 1):
            row[products + i * (players + 1) + j] += deviation * (_entry(table, j) - row[origin + j])
    for i in range(players):
        total = seat_of(table, i).total
        winner = i if total > best else winner
        best, second = max(best, total), max(second, min(best, total))
    row[WINS + winner] += times * (
        players > 1 and best - second > _ROUNDING * table.largest_reward * table.weight
    )


@dataclass(frozen=True)
class Tallies:
    """The rows of many pairings, with their parts by name. The parts are views of `rows`."""

    rows: Floats
    players: int

    @classmethod
    def empty(cls, pairings: int, players: int, joints: int) -> Tallies:
        return cls(np.zeros((pairings, offsets.py_func(players, joints)[-1])), players)  # type: ignore[attr-defined]

    def __getitem__(self, pairings: Any) -> Tallies:
        return Tallies(self.rows[pairings], self.players)

    def _part(self, index: int) -> Floats:
        bounds = (WINS, *offsets.py_func(self.players, 0)[:-1], None)  # type: ignore[attr-defined]
        return self.rows[:, bounds[index] : bounds[index + 1]]

    @property
    def counts(self) -> Floats:
        return self.rows[:, COUNT]

    @property
    def chancy(self) -> Bools:
        """Whether chance had any part, so that another repetition could differ."""
        return self.rows[:, CHANCY].astype(bool)

    @property
    def wins(self) -> Floats:
        return self._part(0)

    @property
    def origin(self) -> Floats:
        return self._part(1)

    @property
    def sums(self) -> Floats:
        return self._part(2)

    @property
    def products(self) -> Floats:
        return self._part(3).reshape(-1, self.players + 1, self.players + 1)

    @property
    def outcomes(self) -> Floats:
        """[pairing, joint action]: how many turns had it."""
        return self._part(4)

    def absorb(self, later: Tallies) -> None:
        """Add later repetitions of the same pairings, in place."""
        fresh = self.counts == 0
        self.origin[fresh] = later.origin[fresh]
        gap = later.origin - self.origin
        moved = later.sums + later.counts[:, None] * gap
        self.products[:] += (
            later.products + gap[:, :, None] * moved[:, None] + later.sums[:, :, None] * gap[:, None]
        )
        self.sums[:] += moved
        self.counts[:] += later.counts
        self.rows[:, CHANCY] = self.chancy | later.chancy
        self.wins[:] += later.wins
        self.outcomes[:] += later.outcomes
