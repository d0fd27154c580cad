"""What the agents that model their opponent share: counting, exploring, and refitting ever more rarely."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arguments import float_array, probability, whole_number
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.engine.perspective import Perspective
from arena.learners.supervised.planning import action_values
from arena.learners.supervised.situations import Situations

DEFAULT_DEPTH = 2
MAX_DEPTH = 8
LEARNABLE_SITUATIONS = 300
MAX_SITUATIONS = 20_000
ASSUMED_HORIZON = 1000
OPTIMISM = 2.0
VISITS_TO_KNOW = 40


@dataclass(frozen=True)
class Habits:
    """How an agent learns.

    Attributes:
        depth: the most turns that the opponent is taken to remember. By default 2, or less in a game
            where that would make more than 300 situations.
        exploration: scales the opening's random moves and the bonus for little-known situations.
        growth: the agent refits when the turns played have grown by this factor; 1 is every turn.
        discount: how far it looks ahead.
    """

    depth: int | None = None
    exploration: float = 1.0
    growth: float = 1.25
    discount: float = 0.99

    def __post_init__(self) -> None:
        checked = vars(self)
        if self.depth is not None:
            checked["depth"] = whole_number(self.depth, "depth", least=0, most=MAX_DEPTH)
        for name, least in (("exploration", 0), ("growth", 1)):
            number = float_array(checked[name], name)
            if number.ndim or number < least:
                raise InputError(f"{name} is {checked[name]}; give a number, {least} or more")
            checked[name] = float(number)
        checked["discount"] = probability(self.discount, "discount", below_one=True)

    def situations(self, perspective: Perspective) -> Situations:
        if self.depth is None:
            options = [Situations(perspective, depth) for depth in range(DEFAULT_DEPTH, -1, -1)]
            return next(each for each in options if each.count <= LEARNABLE_SITUATIONS or not each.depth)
        situations = Situations(perspective, self.depth)
        if self.depth and situations.count > MAX_SITUATIONS:
            raise InputError(
                f"depth {self.depth} makes {situations.count:,} situations; the limit is {MAX_SITUATIONS:,}"
            )
        return situations


class Learner(ABC):
    """One match of an agent. Between refits it plays from a table.

    Attributes:
        counts: [situation, their action], how often each was seen.
        values: [situation, my action], against the model last fitted.
    """

    def __init__(self, situations: Situations, habits: Habits) -> None:
        self.situations, self.habits, self.perspective = situations, habits, situations.perspective
        self.counts = np.zeros((situations.count, self.perspective.their_action_count))
        self.values = np.zeros((situations.count, self.perspective.action_count))
        self._barred = np.where(self.perspective.legal, 0, -np.inf)
        self._sizes = self.perspective.state_count, situations.round_count, situations.history_count
        self._history = self._situation = self._turn = 0
        self._next_fit = 0

    @abstractmethod
    def predict(self) -> Floats:
        """Refit, and give the opponent's chances [situation, their action]."""

    def preferences(self, situation: int, state: int) -> Floats:
        """[my action]: the greatest legal one is played."""
        values: Floats = self.values[situation]
        return values

    def act(self, view: Any) -> int:
        self._turn, state = view.turn, view.state
        self._situation = self._history * self._sizes[0] + state
        if self._turn == 0:
            self._begin(view)
        if self._turn < self._probes or view.random() < (self._probes / (self._turn + 1)) ** 3:
            legal = np.flatnonzero(self.perspective.legal[state])
            return int(legal[int(view.random() * len(legal))])
        if self._turn >= self._next_fit:
            self._replan()
        return int((self.preferences(self._situation, state) + self._barred[state]).argmax())

    def observe(self, view: Any) -> None:
        mine, theirs = view.mine[-1], view.theirs[-1]
        if self._turn >= self.situations.depth:
            self.counts[self._situation, theirs] += 1
        _, round_count, history_count = self._sizes
        self._history = (self._history * round_count + mine * self.counts.shape[1] + theirs) % history_count

    def _begin(self, view: Any) -> None:
        self.generator = np.random.default_rng(int(view.random() * 2**53))
        self._horizon = view.horizon if view.horizon > 0 else ASSUMED_HORIZON
        self._probes = self.habits.exploration * math.sqrt(self._horizon)

    def _replan(self) -> None:
        self._next_fit = math.ceil(self._turn * self.habits.growth)
        shape = (self.situations.history_count, self.perspective.state_count, -1)
        values = action_values(
            self.perspective,
            self.predict().reshape(shape),
            self.situations.following,
            self.habits.discount,
            self._bonus().reshape(shape),
        )
        self.values = values.reshape(self.values.shape)

    def _bonus(self) -> Floats:
        """Kolter and Ng's (2009) optimism, fading as less time is left to use what is learned.

        It is muted where the match is too short to come to know every situation.
        """
        left = max(0, 1 - self._turn / self._horizon)
        knowable = min(1, self._horizon / (VISITS_TO_KNOW * self.situations.count))
        scale = self.habits.exploration * OPTIMISM * np.ptp(self.perspective.payoffs) * left * knowable
        bonus: Floats = scale / (1 + self.counts.sum(axis=1))
        return bonus
