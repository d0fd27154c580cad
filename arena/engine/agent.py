"""Strategies written as objects: anything with `act(view)` and, if it likes, `observe(view)`."""

import copy
import functools
import random
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from arena.core.calls import spell_call
from arena.core.errors import StrategyError
from arena.core.signatures import signature_of
from arena.engine.base import Strategy
from arena.engine.leaks import Watch
from arena.engine.program import Act, Observe, Program, perspective_of
from arena.engine.rule import DEFAULT_MEMORY
from arena.games.stochastic import StochasticGame
from arena.jit.fingerprint import by_name


@by_name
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
    def like(cls, model: Any, /, *values: Any, **named: Any) -> Self:
        """The agent that plays new instances of a class, made with the given arguments, or copies of an object."""
        kind = model if isinstance(model, type) else type(model)
        # A subclass that merely inherits a name would pass for its parent.
        name = (
            vars(kind).get("name")
            if model is kind
            else getattr(model, "__dict__", {}).get("name", vars(kind).get("name"))
        )
        name = name if isinstance(name, str) else kind.__name__
        roles = getattr(model, "roles", None)
        if model is not kind:
            return cls(functools.partial(_fresh_copy, _first_copy(model, name)), name, roles=roles)
        try:
            given = signature_of(kind).bind(*values, **named).arguments
        except TypeError as error:
            raise StrategyError(
                f"{name} cannot be built: {error}; give its parameters defaults, or enter an instance"
            ) from None
        build = functools.partial(_fresh_instance, kind, values, named) if given else kind
        return cls(build, spell_call(name, given), roles=roles)

    def seated(self, game: StochasticGame, seat: int) -> Program:
        perspective = perspective_of(self.name, self.build, self.roles, game, seat)
        watch = Watch(self.name, self.build)
        return Program(perspective, np.zeros(DEFAULT_MEMORY), self._begin, "it is an object", watch)

    def _begin(self) -> tuple[Act, Observe]:
        player = self.build()
        return player.act, getattr(player, "observe", None)


def _fresh_instance(kind: type, values: tuple[Any, ...], named: dict[str, Any]) -> Any:
    values, named = copy.deepcopy((values, named))
    return kind(*values, **named)


def _first_copy(model: Any, name: str) -> Any:
    try:
        return copy.deepcopy(model)
    except Exception as error:
        raise StrategyError(
            f"{name} cannot be copied for each match ({error}); enter its class instead"
        ) from error


def _fresh_copy(model: Any) -> Any:
    """A copy whose generators are seeded from the match. Else every repetition would draw the same numbers."""
    copies: dict[int, Any] = {}
    twin = copy.deepcopy(model, copies)
    for item in copies.values():
        if isinstance(item, np.random.Generator):
            item.bit_generator.state = type(item.bit_generator)(random.getrandbits(128)).state
        elif isinstance(item, random.Random | np.random.RandomState):
            item.seed(random.getrandbits(32))
    return twin
