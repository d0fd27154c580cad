"""A reinforcement learner as a player."""

import copy
import functools
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from arena.core.arguments import one_of
from arena.core.arrays import Floats, frozen
from arena.core.errors import InputError, StrategyError
from arena.core.folders import FolderLike
from arena.engine.base import Strategy
from arena.engine.machine import Machine
from arena.engine.match import MatchResult
from arena.engine.perspective import Perspective
from arena.engine.program import Program
from arena.engine.rule import Rule
from arena.games.stochastic import StochasticGame
from arena.learners.reinforcement import loop
from arena.learners.reinforcement.layout import TURNS, Layout
from arena.learners.reinforcement.settings import METHODS, Settings, setting_names
from arena.solvers.stochastic.policies import player_of


@functools.cache
def _rule(backup: int) -> Rule:
    """All who learn joint actions share the rule of backup 0, and reach their stage solver by its address."""
    return Rule(loop.act, observe=loop.observer(backup), roles=False)


class Learner(Strategy):
    """A player that learns by one of `METHODS`, with the given `Settings`.

    It starts every match knowing nothing, unless it came from `train` or `after`. Then it starts
    every match from what it knew at that time.

    Attributes:
        game: the game that it has learned, if any.
        memories: for each seat that it has learned, all that it knows.

    >>> Learner("sarsa", exploration=0.1)
    <Learner sarsa>
    """

    def __init__(self, method: str = "q-learning", **settings: Any) -> None:
        self.name = self.method = one_of(method, "method", METHODS)
        for key in settings:
            one_of(key, f"a setting of {method}", setting_names(method))
        self.settings = Settings(**settings)
        self.game: StochasticGame | None = None
        self.memories: Mapping[int, Floats] = {}

    def layout(self, game: StochasticGame, seat: int) -> Layout:
        return Layout(self.method, self.settings, Perspective(game, seat))

    def seated(self, game: StochasticGame, seat: int) -> Program:
        layout = self.layout(game, seat)
        try:
            memory = self._known(game, seat) if self.memories else layout.blank_memory()
        except InputError as error:
            raise StrategyError(f"{self.name} does not fit {game.name}: {error}") from None
        rule = _rule(min(layout.backup, 0))(
            record=layout.record(), legal=layout.view.legal, their_legal=layout.their_legal
        )
        return rule.renamed(self.name).with_memory(memory).seated(game, seat)

    def after(self, match: MatchResult, *, seat: int = 0) -> Self:
        """This learner, carrying over what it learned in `seat` of a match."""
        memory = match.memories[one_of(seat, "seat", range(len(match.names)))]
        if match.names[seat] != self.name or memory is None:
            raise InputError(f"seat {seat} of that match was {match.names[seat]}, not {self.name}")
        return self.taught(match.game, {seat: memory})

    def taught(self, game: StochasticGame, memories: Mapping[int, Floats]) -> Self:
        """With these memories, and those that it had of other seats if the seat matters."""
        memories = {**({} if game.is_symmetric else self.memories), **memories}
        twin = copy.copy(self)
        twin.game, twin.memories = game, {seat: frozen(memory.copy()) for seat, memory in memories.items()}
        return twin

    def save(self, folder: FolderLike) -> None:
        """Keep it in a new or empty folder, for `arena.load` and the player `trained(folder)`."""
        from arena.learners.reinforcement.storage import save_learner

        save_learner(self, folder)

    def frozen(self) -> Strategy:
        """What it would now play, without exploring or learning: a machine, or one for each seat."""
        machines = {seat: self.machine(seat) for seat in self.memories}
        return player_of(self.learned_game, machines, f"frozen {self.name}")

    def machine(self, seat: int | None = None) -> Machine:
        """The frozen policy of one seat. Its states are the turns that the learner remembers."""
        layout, policy = self._table("policy", seat)
        size = layout.sizes
        following = np.arange(size["histories"] * size["actions"] * size["their_actions"]) % size["histories"]
        return Machine(
            policy.sum(axis=2).reshape(size["histories"], size["states"], -1),
            following.reshape(size["histories"], size["actions"], -1),
            f"frozen {self.name}",
        )

    def q_values(self, seat: int | None = None) -> Floats:
        """[situation, my action], or for a learner of joint actions [situation, my action, theirs].

        A situation is `history * states + state`. A history counts the remembered turns, oldest
        first, in digits `my action * their actions + their action`.
        """
        layout, q = self._table("q", seat)
        return q[:, 0] if layout.backup >= 0 else q[:, 0, :, 0]

    def values(self, seat: int | None = None) -> Floats:
        """[situation]."""
        return self._table("values", seat)[1][:, 0]

    def policy(self, seat: int | None = None) -> Floats:
        """Chances [situation, my action], without exploration."""
        return np.asarray(self._table("policy", seat)[1].sum(axis=2))

    def experience(self, seat: int | None = None) -> int:
        """The number of turns that it has learned from."""
        return int(self._known(self.learned_game, self._seat(seat))[TURNS])

    def _seat(self, seat: int | None) -> int:
        return min(self.memories, default=0) if seat is None else seat

    def _table(self, name: str, seat: int | None) -> tuple[Layout, Floats]:
        game, seat = self.learned_game, self._seat(seat)
        memory, layout = self._known(game, seat), self.layout(game, seat)
        return layout, layout.table(memory, name)

    @property
    def learned_game(self) -> StochasticGame:
        if self.game is None:
            raise StrategyError(
                f"{self.name} has learned nothing yet; use learners.train, or .after(a match)"
            )
        return self.game

    def _known(self, game: StochasticGame, seat: int) -> Floats:
        learned = self.learned_game
        alike = learned.shape == game.shape and all(
            map(np.array_equal, learned.legal, game.legal, strict=True)
        )
        if not alike or (
            learned is not game and (learned.actions, learned.states) != (game.actions, game.states)
        ):
            raise InputError(f"it learned {learned.name}, which has other states or actions")
        if seat not in self.memories and not (
            learned.is_symmetric and learned.player_count == 2 and seat in (0, 1)
        ):
            raise InputError(f"it has learned seat {', '.join(map(str, self.memories))}, and not seat {seat}")
        memory = self.memories.get(seat, next(iter(self.memories.values())))
        if learned is not game and len(memory) != self.layout(game, seat).offsets[-1]:
            raise InputError(f"it learned {learned.name}, whose moves have other outcomes")
        return memory
