"""The Axelrod player that `to_axelrod` returns. Importing this imports Axelrod."""

import math
import pickle
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from axelrod import Action, Player
from axelrod import Game as AxelrodGame

from arena.core.pickling import pickled
from arena.engine.base import Strategy, Tailored
from arena.games.matrix import Game
from arena.games.stochastic import StochasticGame
from arena.strategies.parts import Part
from arena.strategies.stepping import Stepper

_ACTIONS = [Action.C, Action.D]
# Axelrod builds a player again for every match, and seating takes longer than playing one.
_seatings: WeakKeyDictionary[Strategy, dict[bytes, tuple[Part, bool]]] = WeakKeyDictionary()


class ArenaPlayer(Player):  # type: ignore[misc]
    """Plays an arena strategy, from the row's side of the match's game."""

    def __init__(self, played: Strategy) -> None:
        self.name = played.name
        self._played = played
        self._stepper: Stepper | None = None
        super().__init__()
        self.classifier = {
            "stochastic": self._seating(AxelrodGame())[1],
            "memory_depth": math.inf,
            "makes_use_of": {"game", "length"},
            "long_run_time": False,
            "inspects_source": False,
            "manipulates_source": False,
            "manipulates_state": False,
        }

    def strategy(self, opponent: Any) -> Any:
        mine = self.history
        if self._stepper is None or self._stepper.turn > len(mine):
            length = self.match_attributes["length"]
            part, _ = self._seating(self.match_attributes["game"])
            self._stepper = Stepper(part, int(length) if 0 < length < math.inf else -1, self._uniform)
        for turn in range(self._stepper.turn, len(mine)):
            self._stepper.record(int(mine[turn] is Action.D), int(opponent.history[turn] is Action.D))
        return _ACTIONS[self._stepper.choose()]

    def _uniform(self) -> float:
        return float(self._random.random())

    def _seating(self, game: Any) -> tuple[Part, bool]:
        payoffs = np.array([game.A, game.B], dtype=float)
        known = _seatings.setdefault(self._played, {})
        if payoffs.tobytes() not in known:
            part = Part.of(self._played, StochasticGame.repeated(Game(*payoffs)), 0)
            # Axelrod seeds only players classed as stochastic, and a tailored one may draw in another game.
            known[payoffs.tobytes()] = part, isinstance(self._played, Tailored) or part.may_draw
        return known[payoffs.tobytes()]

    def __repr__(self) -> str:
        return str(self.name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ArenaPlayer) and (self.name, self.history) == (other.name, other.history)

    def __reduce__(self) -> tuple[Any, ...]:
        return (
            _restored,
            (pickled(self._played),),
            {"_history": self.history, "match_attributes": self.match_attributes},
        )


def _restored(played: bytes) -> ArenaPlayer:
    return ArenaPlayer(pickle.loads(played))
