"""What every player is: a name, and a way to take a seat in a game."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from arena.core.errors import InputError, StrategyError
from arena.games.stochastic import StochasticGame

if TYPE_CHECKING:
    from arena.engine.automaton import Automaton
    from arena.engine.program import Program


class Strategy(ABC):
    """A way to play. It never changes, and holds nothing of any match."""

    name: str

    @abstractmethod
    def seated(self, game: StochasticGame, seat: int) -> Automaton | Program:
        """The form that plays `game` from `seat`. Raises `StrategyError` if the game does not fit.

        Solvers analyse the same `Automaton` that the engine plays.
        """

    def renamed(self, name: str) -> Self:
        twin = copy.copy(self)
        twin.name = name
        return twin

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


class Tailored(Strategy):
    """A strategy that is made once the game is known, by `build(game, seat)`."""

    def __init__(self, build: Callable[[StochasticGame, int], Strategy], name: str = "tailored") -> None:
        self.build = build
        self.name = name

    def fitted(self, game: StochasticGame, seat: int) -> Strategy:
        try:
            return self.build(game, seat).renamed(self.name)
        except InputError as error:
            raise StrategyError(f"{self.name} does not fit {game.name}: {error}") from None

    def seated(self, game: StochasticGame, seat: int) -> Automaton | Program:
        return self.fitted(game, seat).seated(game, seat)
