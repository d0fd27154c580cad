"""Strategies written as objects: anything with `act(view)` and, if it likes, `observe(view)`."""

import copy
import functools
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from arena.engine.base import Strategy
from arena.engine.program import Act, Observe, Program, perspective_of
from arena.engine.rule import DEFAULT_MEMORY
from arena.games.stochastic import StochasticGame


class Agent(Strategy):
    """Plays with a fresh object from `build()` in every match. It is always interpreted.

    `act` returns an action. `observe` is called after every turn, when the view holds that turn's
    moves and the next state. `roles` is as for `strategy`.
    """

    def __init__(self, build: Callable[[], Any], name: str = "agent", *, roles: bool | None = None) -> None:
        self.build = build
        self.name = name
        self.roles = roles

    @classmethod
    def like(cls, model: Any) -> Self:
        """The agent that plays new instances of a class, or copies of an object."""
        is_class = isinstance(model, type)
        name = getattr(model, "name", None)
        return cls(
            model if is_class else functools.partial(copy.deepcopy, copy.deepcopy(model)),
            name if isinstance(name, str) else (model if is_class else type(model)).__name__,
            roles=getattr(model, "roles", None),
        )

    def seated(self, game: StochasticGame, seat: int) -> Program:
        perspective = perspective_of(self.name, self.build, self.roles, game, seat)
        return Program(perspective, np.zeros(DEFAULT_MEMORY), self._begin, "it is an object")

    def _begin(self) -> tuple[Act, Observe]:
        player = self.build()
        return player.act, getattr(player, "observe", None)
