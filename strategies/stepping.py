"""A strategy played one turn at a time, for a match that another program runs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.core.errors import StrategyError
from arena.engine.automaton import Automaton
from arena.engine.program import Program
from arena.engine.shown import Numbers, read_only
from arena.strategies.parts import Part


class Stepper:
    """The first seat of a repeated game of two actions, C and D. `uniform` gives floats in [0, 1)."""

    def __init__(self, part: Part, horizon: int, uniform: Callable[[], float]) -> None:
        self.turn = 0
        self._name, self._form, self._uniform = part.name, part.form, uniform
        self._intended: int | None = None
        if isinstance(part.form, Automaton):
            self._state = self._pick(part.form.start)
        else:
            self._view = OutsideView(part.form, horizon, uniform)
            self._act, self._observe = part.form.begin()

    def choose(self) -> int:
        """The move for this turn. Asking again gives the same one."""
        if self._intended is None:
            form = self._form
            move = (
                self._pick(form.play[self._state, 0])
                if isinstance(form, Automaton)
                else self._act(self._view)
            )
            if move not in (0, 1):
                raise StrategyError(f"{self._name} returned {move!r:.80} at turn {self.turn}; return C or D")
            self._intended = int(move)
        return self._intended

    def record(self, mine: int, theirs: int) -> None:
        """End the turn with the moves as executed."""
        intended, form, joint = self.choose(), self._form, 2 * mine + theirs
        self.turn, self._intended = self.turn + 1, None
        if isinstance(form, Automaton):
            self._state = form.targets[self._state, joint, 0, self._pick(form.chances[self._state, joint, 0])]
        else:
            self._view.extend(mine, theirs, intended)
            if self._observe is not None:
                self._observe(self._view)

    def _pick(self, chances: Any) -> int:
        possible = [(index, chance) for index, chance in enumerate(chances.tolist()) if chance]
        left = self._uniform() if len(possible) > 1 else 0.0
        for index, chance in possible[:-1]:
            left -= chance
            if left < 0:
                return index
        return possible[-1][0]


class OutsideView:
    """The attributes of the engine's `View`, kept from the moves alone. The signal is private here."""

    seat = state = 0
    player_count = action_count = their_action_count = 2
    state_count = 1
    done = False

    def __init__(self, program: Program, horizon: int, uniform: Callable[[], float]) -> None:
        self.horizon, self.random = horizon, uniform
        self.memory = program.memory.copy().view(Numbers)
        seen = program.perspective
        self.legal, self.payoffs, self.their_payoffs = (
            read_only(table[0]) for table in (seen.legal, seen.payoffs, seen.their_payoffs)
        )
        self.turn = self.my_defections = self.their_defections = 0
        self.my_score = self.their_score = 0.0
        self._signal: float | None = None
        self._moves, self._rewards = np.zeros((64, 4), dtype=np.int64), np.zeros((64, 2))

    def extend(self, mine: int, theirs: int, intended: int) -> None:
        if self.turn == len(self._moves):
            self._moves, self._rewards = np.tile(self._moves, (2, 1)), np.tile(self._rewards, (2, 1))
        own, other = self.payoffs[mine, theirs], self.their_payoffs[mine, theirs]
        self._moves[self.turn], self._rewards[self.turn] = (mine, theirs, intended, 0), (own, other)
        self.my_defections += mine
        self.their_defections += theirs
        self.my_score += own
        self.their_score += other
        self.turn, self._signal = self.turn + 1, None

    @property
    def signal(self) -> float:
        if self._signal is None:
            self._signal = self.random()
        return self._signal

    mine = property(lambda self: read_only(self._moves[: self.turn, 0]))
    theirs = property(lambda self: read_only(self._moves[: self.turn, 1]))
    intended = property(lambda self: read_only(self._moves[: self.turn, 2]))
    states = property(lambda self: read_only(self._moves[: self.turn, 3]))
    moves = property(lambda self: read_only(self._moves[: self.turn, :2]))
    rewards = property(lambda self: read_only(self._rewards[: self.turn]))
