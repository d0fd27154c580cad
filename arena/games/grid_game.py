"""Two players who race to goals on a grid."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.core.arguments import one_of
from arena.core.arrays import Array, Bools, Floats, Ints
from arena.core.errors import GameError
from arena.core.exact import Number, exact
from arena.games.board import OFF_BOARD, STEPS, Board, Cell, moved
from arena.games.reachable import MAX_STATES
from arena.games.stochastic import StochasticGame
from arena.games.transitions import Transitions

_GOALS = {"a": "A's goal", "b": "B's goal", "*": "goal"}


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
        """A state is A's number in `_floor` times their count plus B's, or the count squared once play is over."""
        one_of(self.collisions, "collisions", ["coin", "bounce"])
        count, starts = len(self._floor), [np.flatnonzero(self._marks == player) for player in "AB"]
        if [len(own) for own in starts] != [1, 1]:
            raise GameError("a map for two needs exactly one A and one B")
        if count**2 > MAX_STATES:
            raise GameError(
                f"the map has {count:,} open cells; the limit for two is {math.isqrt(MAX_STATES):,}"
            )
        states, transitions = self._reachable(starts[0] * count + starts[1])
        over, places = states == count**2, np.stack(np.divmod(states % count**2, count))
        labels = ["{},{}".format(*cell) for cell in self._floor]
        positions = np.where(over[:, None, None], OFF_BOARD, np.array(list(self._floor))[places.T])
        marks = {
            cell: _GOALS[mark] for cell, mark in zip(self._floor, self._marks, strict=True) if mark in _GOALS
        }
        return StochasticGame(
            transitions,
            np.zeros((2, len(states), len(self._actions), len(self._actions))),
            terminal=over,
            legal=list(self._legal[places]),
            states=[
                "end" if ended else f"A {labels[a]} B {labels[b]}"
                for ended, a, b in zip(over.tolist(), *places.tolist(), strict=True)
            ],
            board=Board(self.cells == "#", positions, marks, self._barriers),
            actions=self._actions,
            players=["A", "B"],
            name=name,
        )

    @cached_property
    def _floor(self) -> dict[Cell, int]:
        """The number of each open cell."""
        places = np.argwhere(self.cells != "#").tolist()
        return {(row, column): number for number, (row, column) in enumerate(places)}

    @cached_property
    def _marks(self) -> Array:
        marks: Array = self.cells[self.cells != "#"]
        return marks

    @cached_property
    def _actions(self) -> list[str]:
        return [action for action in STEPS if action != "stay" or self.collisions == "coin"]

    @cached_property
    def _legal(self) -> Bools:
        """[cell, action]."""
        free = self.collisions == "coin"
        return np.array(
            [[free or moved(cell, way) in self._floor for way in self._actions] for cell in self._floor]
        )

    @cached_property
    def _barriers(self) -> tuple[tuple[Cell, Cell], ...]:
        if not isinstance(self.barriers, Iterable):
            raise GameError(f"barriers is {self.barriers!r}; give a list, as in [[[2, 0], [1, 0]]]")
        steps = [(cell, moved(cell, action)) for cell in self._floor for action in STEPS if action != "stay"]
        by_spelling = {str(list(map(list, step))): step for step in steps if step[1] in self._floor}
        spellings = [str(np.array(pair, dtype=object).tolist()) for pair in self.barriers]
        for spelling in spellings:
            if spelling not in by_spelling:
                raise GameError(f"a barrier is {spelling}; give neighbouring cells, as in [[2, 0], [1, 0]]")
        return tuple(by_spelling[spelling] for spelling in spellings)

    @cached_property
    def _attempts(self) -> tuple[Ints, Floats]:
        """Where a player heads, after walls and barriers, and with what chance: [cell, action, passing or failing]."""
        barriers, ways = set(self._barriers), 2 if self._barriers else 1
        steps = [(cell, moved(cell, action)) for cell in self._floor for action in self._actions]
        targets = [(self._floor.get(end, self._floor[start]), self._floor[start]) for start, end in steps]
        chances = [(0.5, 0.5) if step in barriers else (1.0, 0.0) for step in steps]
        shape = *self._legal.shape, 2
        return np.reshape(targets, shape)[..., :ways], (np.reshape(chances, shape) * self._legal[..., None])[
            ..., :ways
        ]

    def _reachable(self, frontier: Ints) -> tuple[Ints, Transitions]:
        """The states in the order in which a breadth-first search meets them, and their moves."""
        numbers = np.full(len(self._floor) ** 2 + 1, -1)
        known, layers = 0, []
        while len(frontier):
            numbers[frontier], known = np.arange(known, known + len(frontier)), known + len(frontier)
            sizes, arrivals, chances, rewards = self._outcomes(frontier)
            layers.append((frontier, sizes, arrivals, chances, rewards))
            fresh, firsts = np.unique(arrivals[numbers[arrivals] < 0], return_index=True)
            frontier = fresh[np.argsort(firsts)]
        states, sizes, arrivals, chances, rewards = (
            np.concatenate(parts, axis=-1) for parts in zip(*layers, strict=True)
        )
        return states, Transitions(np.append(0, np.cumsum(sizes)), numbers[arrivals], chances, rewards)

    def _outcomes(self, states: Ints) -> tuple[Ints, Ints, Floats, Floats]:
        """The number of outcomes of each move in `states`, and the next state, chance and rewards of each outcome.

        The axes on the way are [state, A's action, B's action, A's attempt, B's attempt, coin].
        """
        count, (targets, odds) = len(self._floor), self._attempts
        places = np.divmod(states % count**2, count)
        axes = np.s_[:, :, None, :, None, None], np.s_[:, None, :, None, :, None]
        wanted = [targets[own][axis] for own, axis in zip(places, axes, strict=True)]
        endings, coin, collided = self._settle([own.reshape(-1, 1, 1, 1, 1, 1) for own in places], wanted)
        chances = odds[places[0]][axes[0]] * odds[places[1]][axes[1]] * coin
        chances[states == count**2] = 0
        scored = [np.isin(self._marks, ["*", goal])[own] for own, goal in zip(endings, "ab", strict=True)]
        arrivals = np.where(scored[0] | scored[1], count**2, endings[0] * count + endings[1])
        prize, step_cost, collision_cost = (
            float(exact(getattr(self, key), key)) for key in ("goal_reward", "step_cost", "collision_cost")
        )
        effort = step_cost * (np.array(self._actions) != "stay").reshape(1, -1, 1)
        rewards = [
            prize * own - effort[axis] - collision_cost * collided
            for own, axis in zip(scored, axes, strict=True)
        ]
        moves = len(states) * len(self._actions) ** 2
        return _merged(
            arrivals.reshape(moves, -1), chances.reshape(moves, -1), np.reshape(rewards, (2, moves, -1))
        )

    def _settle(self, places: list[Ints], wanted: list[Ints]) -> tuple[list[Ints], Floats, Bools]:
        """Each player's place after the turn, and its chance, for each side of the coin; and whether they collided."""
        contested = wanted[0] == wanted[1]
        if self.collisions == "bounce":
            blocked = contested & ~np.isin(self._marks, list(_GOALS))[wanted[0]]
            return (
                [np.where(blocked, *pair) for pair in zip(places, wanted, strict=True)],
                np.ones(1),
                blocked,
            )
        into = [wanted[0] == places[1], wanted[1] == places[0]]
        blocked = (into[0] & into[1]) | (contested & (into[0] | into[1]))
        tossed = contested & ~blocked
        endings = [
            np.where(blocked | (tossed & (np.arange(2) != seat)), places[seat], wanted[seat])
            for seat in (0, 1)
        ]
        return endings, np.where(tossed, 0.5, [1.0, 0.0]), blocked | tossed


def _merged(arrivals: Ints, chances: Floats, rewards: Floats) -> tuple[Ints, Ints, Floats, Floats]:
    """From [move, outcome] to a list in which each outcome has a chance, and the first of equal ones has them all."""
    several = np.flatnonzero(np.count_nonzero(chances, axis=1) > 1)
    for later in range(chances.shape[1]):
        moves = several[chances[several, later] > 0]
        for earlier in range(later):
            alike = (rewards[:, moves, earlier] == rewards[:, moves, later]).all(axis=0)
            same = moves[
                alike & (arrivals[moves, earlier] == arrivals[moves, later]) & (chances[moves, earlier] > 0)
            ]
            chances[same, earlier] += chances[same, later]
            chances[same, later] = 0
    kept = chances > 0
    return kept.sum(axis=1), arrivals[kept], chances[kept], rewards[:, kept]
