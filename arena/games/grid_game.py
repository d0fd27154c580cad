"""Two players who race to goals on a grid."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.core.arguments import one_of
from arena.core.arrays import Array
from arena.core.errors import GameError
from arena.core.exact import Number, exact
from arena.games.board import OFF_BOARD, STEPS, Board, Cell, moved
from arena.games.reachable import MAX_STATES, Outcome, from_step
from arena.games.stochastic import StochasticGame

Places = tuple[Cell, Cell]
_END = "end"


@dataclass
class GridRules:
    """The rules of a map with starts `A` and `B`, their goals `a` and `b`, and shared goals `*`.

    The first arrival at a goal ends play. Cells are (row from the top, column), from 0.

    Attributes:
        collisions: "coin", as in Sodomka et al. 2013: a coin settles a contested cell, nobody passes
            through anybody, and a player may stay. Or "bounce", as in Hu and Wellman 2003: both
            bounce back from a contested cell, unless it is a goal, and everyone must move.
        step_cost: the price of any action but staying.
        collision_cost: the price to each of a contested cell.
        barriers: pairs (from, to) of neighbouring cells. Such a move fails half the time.
    """

    cells: Array
    collisions: str = "coin"
    goal_reward: Number = 100
    step_cost: Number = 1
    collision_cost: Number = 0
    barriers: Sequence[Any] = ()

    def game(self, name: str) -> StochasticGame:
        must_move = one_of(self.collisions, "collisions", ["coin", "bounce"]) == "bounce"
        starts = [np.argwhere(self.cells == player).tolist() for player in "AB"]
        if [len(own) for own in starts] != [1, 1]:
            raise GameError("a map for two needs exactly one A and one B")
        if len(self._floor) ** 2 > MAX_STATES:
            raise GameError(
                f"the map has {len(self._floor):,} open cells; the limit for two is {math.isqrt(MAX_STATES):,}"
            )
        return from_step(
            self._step,
            tuple(tuple(own[0]) for own in starts),
            [[action for action in STEPS if action != "stay" or not must_move]] * 2,
            terminal=lambda state: state == _END,
            legal=lambda state, seat, action: not must_move or moved(state[seat], action) in self._floor,
            label=lambda state: _END if state == _END else "A {},{} B {},{}".format(*state[0], *state[1]),
            board=self._board,
            players=["A", "B"],
            name=name,
        )

    @cached_property
    def _floor(self) -> dict[Cell, str]:
        return {(row, column): str(mark) for (row, column), mark in np.ndenumerate(self.cells) if mark != "#"}

    @cached_property
    def _prices(self) -> list[float]:
        return [
            float(exact(getattr(self, key), key)) for key in ("goal_reward", "step_cost", "collision_cost")
        ]

    @cached_property
    def _barriers(self) -> tuple[Places, ...]:
        if not isinstance(self.barriers, Iterable):
            raise GameError(f"barriers is {self.barriers!r}; give a list, as in [[[2, 0], [1, 0]]]")
        steps = [(cell, moved(cell, action)) for cell in self._floor for action in STEPS if action != "stay"]
        by_spelling = {str(np.array(step).tolist()): step for step in steps if step[1] in self._floor}
        spellings = [str(np.array(pair, dtype=object).tolist()) for pair in self.barriers]
        for spelling in spellings:
            if spelling not in by_spelling:
                raise GameError(f"a barrier is {spelling}; give neighbouring cells, as in [[2, 0], [1, 0]]")
        return tuple(by_spelling[spelling] for spelling in spellings)

    def _step(self, places: Places, *actions: str) -> Iterator[Outcome]:
        prize, step_cost, collision_cost = self._prices
        for (first, a), (second, b) in itertools.product(*map(self._attempts, places, actions)):
            endings, collided = self._settle(places, (a, b))
            for ending in endings:
                scored = [self._floor[cell] in ("*", own) for cell, own in zip(ending, "ab", strict=True)]
                rewards = [
                    prize * arrived - step_cost * (action != "stay") - collision_cost * collided
                    for arrived, action in zip(scored, actions, strict=True)
                ]
                yield first * second / len(endings), _END if any(scored) else ending, rewards

    def _attempts(self, cell: Cell, action: str) -> list[tuple[float, Cell]]:
        """Where a player heads, after walls and barriers."""
        target = moved(cell, action)
        if (cell, target) in self._barriers:
            return [(0.5, target), (0.5, cell)]
        return [(1.0, target if target in self._floor else cell)]

    def _settle(self, places: Places, wanted: Places) -> tuple[list[Places], bool]:
        """The equally likely places after the turn, and whether the players collided."""
        contested = wanted[0] == wanted[1]
        if self.collisions == "bounce":
            bounced = contested and self._floor[wanted[0]] not in "ab*"
            return [places if bounced else wanted], bounced
        if wanted == places[::-1] or (contested and wanted[0] in places):
            return [places], True
        return ([(wanted[0], places[1]), (places[0], wanted[1])] if contested else [wanted]), contested

    def _board(self, states: list[Any]) -> Board:
        positions = np.array([(OFF_BOARD, OFF_BOARD) if state == _END else state for state in states])
        goals = {"a": "A's goal", "b": "B's goal", "*": "goal"}
        marks = {cell: goals[mark] for cell, mark in self._floor.items() if mark in goals}
        return Board(self.cells == "#", positions, marks, self._barriers)
