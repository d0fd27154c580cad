"""Pairs of machines that play a cycle, and the threats that hold them to it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from arena.core.arrays import Array, Ints
from arena.engine.machine import Machine
from arena.games.matrix import Game
from arena.solvers.matrix.equilibrium import Equilibrium
from arena.solvers.matrix.payoffs import own_view
from arena.solvers.matrix.security import Minimax
from arena.solvers.repeated.cycles import Cell

MAX_PUNISHMENT = 2000


@dataclass(frozen=True)
class Plan:
    """Two machines with the same states, and their threat in words."""

    machines: tuple[Machine, Machine]
    threat: str
    credible: bool  # whether it is built to be subgame perfect under discounting


@dataclass(frozen=True)
class Path:
    """A cycle of outcomes. After a punishment, it starts again from its first."""

    game: Game
    cycle: tuple[Cell, ...]

    @cached_property
    def earned(self) -> Array:
        """[player, turn of the cycle]."""
        rows, columns = np.transpose(self.cycle)
        return self.game.exact[:, rows, columns]

    @cached_property
    def payoffs(self) -> tuple[Fraction, ...]:
        return tuple(self.earned.sum(axis=1) / len(self.cycle))

    @cached_property
    def surplus(self) -> Array:
        """[player, turn]: what the turns before it have paid beyond the mean."""
        gains = self.earned - np.array(self.payoffs)[:, None]
        surplus: Array = np.cumsum(gains, axis=1) - gains
        return surplus

    def turns_needed(self, seat: int, level: Fraction) -> int:
        """The fewest turns at `level` that more than cancel the gain from deviating on any turn."""
        best = own_view(self.game.exact[seat], seat).max(axis=0)[[cell[1 - seat] for cell in self.cycle]]
        gain = (self.surplus[seat] + best).max() - self.payoffs[seat]
        return int(max(math.floor(gain / (self.payoffs[seat] - level)), 0) + 1)

    def with_reversion(self, equilibrium: Equilibrium) -> Plan:
        """Friedman (1971): any deviation ends cooperation for good."""
        following = np.full((1, *self.game.shape), len(self.cycle))
        machines = self._machines([equilibrium.strategies], following, [len(self.cycle)] * 2, len(self.cycle))
        return Plan(machines, f"a stage equilibrium for ever. {equilibrium.describe(self.game)[:-1]}", True)

    def with_mutual_punishment(self, levels: Minimax) -> Plan | None:
        """Fudenberg and Maskin (1986): both minmax each other for a while, and start over if either shirks."""
        if any(mean <= level for mean, level in zip(self.payoffs, levels.pure_minmax, strict=True)):
            return None
        cell, first = (levels.pure_punishments[1][0], levels.pure_punishments[0][1]), len(self.cycle)
        turns = max(self.turns_needed(seat, self.game.exact[seat][cell]) for seat in (0, 1))
        if turns > MAX_PUNISHMENT:
            return None
        following = np.full((turns, *self.game.shape), first)
        following[:, cell[0], cell[1]] = [*range(first + 1, first + turns), 0]
        machines = self._machines([self._pure(cell)] * turns, following, [first] * 2, first)
        return Plan(
            machines,
            f"{_turns(turns)} in which each minmaxes the other, begun again if either shirks",
            True,
        )

    def with_attacks(self, levels: Minimax) -> Plan:
        """Littman and Stone (2005): the other holds the deviator to their security level until the gain is gone."""
        mixes: list[tuple[Array, Array]] = []
        following: list[int] = []
        firsts, words = [], []
        for seat in (0, 1):
            turns, attack = self.turns_needed(seat, levels.minmax[seat]), levels.punishments[seat]
            reply = np.eye(self.game.shape[seat])[(own_view(self.game.exact[seat], seat) @ attack).argmax()]
            first, endless = len(self.cycle) + len(mixes), turns > MAX_PUNISHMENT
            mixes += [(attack, reply) if seat else (reply, attack)] * (1 if endless else turns)
            following += [first] if endless else [*range(first + 1, first + turns), 0]
            firsts.append(first)
            words.append(f"{self.game.players[seat]} for {'ever' if endless else _turns(turns)}")
        later = np.broadcast_to(np.array(following)[:, None, None], (len(mixes), *self.game.shape))
        return Plan(
            self._machines(mixes, later, firsts, None), f"minmaxing the deviator: {', '.join(words)}", False
        )

    def _pure(self, cell: Cell) -> list[Array]:
        return [np.eye(1, count, action)[0] for count, action in zip(self.game.shape, cell, strict=True)]

    def _machines(
        self, mixes: Sequence[Sequence[Any]], following: Ints, alone: Sequence[int], together: int | None
    ) -> tuple[Machine, Machine]:
        """The cycle's states and then those of punishment. A deviation leads to `alone[seat]`, or `together`."""
        table = np.empty((len(self.cycle), *self.game.shape), np.int64)
        for turn, (row, column) in enumerate(self.cycle):
            onward = (turn + 1) % len(self.cycle)
            table[turn] = onward if together is None else together
            table[turn, :, column], table[turn, row, :] = alone
            table[turn, row, column] = onward
        return machine_pair(
            self.game, [*map(self._pure, self.cycle), *mixes], np.concatenate([table, following])
        )


def machine_pair(game: Game, mixes: Sequence[Sequence[Any]], following: Ints) -> tuple[Machine, Machine]:
    """From `mixes[state][seat]` and `following[state, row action, column action]`."""
    row, column = (
        Machine(
            np.array([mix[seat] for mix in mixes], np.float64),
            following.swapaxes(1, 1 + seat),
            f"folk({name})",
        )
        for seat, name in enumerate(game.players)
    )
    return row, column


def _turns(count: int) -> str:
    return f"{count:,} turn{'s' * (count > 1)}"
