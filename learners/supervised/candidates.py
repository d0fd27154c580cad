"""Strategies that an opponent might be, in one set of arrays that follows them all through a play."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import GameError, InputError, StrategyError
from arena.engine.automaton import Automaton, with_noise
from arena.engine.base import Strategy
from arena.engine.perspective import Perspective
from arena.engine.registry import PlayerLike, get_all
from arena.games.labels import action_index
from arena.games.stochastic import StochasticGame
from arena.solvers.repeated.seating import automata

# After Dal Bó and Fréchette (2011), who have grim-any for grim, and T2 for the last two.
USUAL_CANDIDATES = (
    "always-cooperate",
    "always-defect",
    "tft",
    "grim",
    "pavlov",
    "suspicious-tft",
    "tit-for-two-tats",
)


@dataclass(frozen=True)
class Candidates:
    """Machines in the other seat of a two-player game. Their states, called modes, are numbered together.

    Attributes:
        perspective: of the player who faces them, to whom "mine" and "theirs" refer.
        first: [candidate], its mode at the start.
        play: [mode, game state, their action], the chance of intending it.
        following: [mode, mine, theirs, next game state], the next mode.
    """

    names: tuple[str, ...]
    perspective: Perspective
    first: Ints
    play: Floats
    following: Ints

    @classmethod
    def of(cls, players: Iterable[PlayerLike], game: StochasticGame, seat: int = 1) -> Self:
        """The `players` in `seat`. Each must be a machine whose state follows from the moves."""
        if game.player_count != 2:
            raise GameError(f"candidates need a game of 2 players; {game.name} has {game.player_count}")
        seat = whole_number(seat, "seat", least=0, most=1)
        if not (strategies := get_all(players)):
            raise InputError("there are no candidates; give at least one strategy")
        forms = [_followable(strategy, game, seat) for strategy in strategies]
        offsets = np.cumsum([0, *(form.state_count for form in forms)])
        play, following = [], []
        for form, offset in zip(forms, offsets, strict=False):
            play.append(np.broadcast_to(form.play, (form.state_count, game.state_count, game.shape[seat])))
            targets = np.take_along_axis(form.targets, form.chances.argmax(axis=3, keepdims=True), axis=3)
            targets = np.broadcast_to(targets[..., 0], (form.state_count, game.joint_count, game.state_count))
            following.append(
                offset + targets.reshape(-1, *game.shape, game.state_count).swapaxes(1, 2 - seat)
            )
        first = offsets[:-1] + [form.start.argmax() for form in forms]
        names = tuple(strategy.name for strategy in strategies)
        return cls(names, Perspective(game, 1 - seat), first, np.concatenate(play), np.concatenate(following))

    @property
    def their_labels(self) -> tuple[str, ...]:
        return self.perspective.game.actions[1 - self.perspective.seat]

    def executed(self, error: float) -> Floats:
        """`play`, when each move is replaced by another with chance `error`."""
        legal = self.perspective.game.legal[1 - self.perspective.seat]
        return with_noise(self.play, legal, error)

    def modes(self, mine: Ints, theirs: Ints, states: Ints) -> Ints:
        """[turn, candidate]: the mode before each turn, and after the last. `states` has as many entries."""
        modes = [self.first]
        for step in zip(mine, theirs, states[1:], strict=True):
            modes.append(self.following[(modes[-1], *step)])
        return np.array(modes)


def require_one_state(game: StochasticGame) -> StochasticGame:
    if game.state_count > 1:
        raise GameError(f"this needs a repeated matrix game; {game.name} has {game.state_count} states")
    return game


def read_moves(moves: Iterable[Any], labels: Sequence[str]) -> Ints:
    """Actions from their indices, their labels, or their initials, as in "CCD"."""
    initials = [label[:1].casefold() for label in labels]
    short = {letter: index for index, letter in enumerate(initials) if initials.count(letter) == 1}
    spelt = [short.get(move.casefold(), move) if isinstance(move, str) else move for move in moves]
    return np.array([action_index(move, labels, "a move") for move in spelt], dtype=np.int64)


def _followable(strategy: Strategy, game: StochasticGame, seat: int) -> Automaton:
    [form] = automata([(strategy, seat)], game)
    if form.start.max() < 1 or form.chances.max(axis=3).min() < 1:
        raise StrategyError(
            f"{strategy.name} starts or changes state at random, so it cannot be a candidate; "
            "put the chance in its play, or list its parts separately"
        )
    return form
