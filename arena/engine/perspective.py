"""A game as one player sees it: my action and theirs, whatever the seat and number of players."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.core.arrays import Bools, Floats, Ints, frozen
from arena.core.errors import StrategyError
from arena.games.stochastic import StochasticGame


class Move(int):
    """The type of `C` and `D`. Code that names them is known to think in roles."""


C, D = Move(0), Move(1)


@dataclass(frozen=True)
class Perspective:
    """The game in the terms of the player in `seat`.

    Without `roles`, my action is the game's own, and theirs numbers the others' joint actions in
    seat order. With `roles` there are two actions: C is the game's cooperation, D plays its
    punishment, any action but cooperation is seen as D, and they play C only if all of them do.
    """

    game: StochasticGame
    seat: int
    roles: bool = False

    @classmethod
    def of(cls, name: str, game: StochasticGame, seat: int, roles: bool) -> Perspective:
        """The perspective of the strategy `name`, which is refused if it needs roles that the game lacks."""
        if roles and game.cooperation is None:
            raise StrategyError(
                f"{name} does not fit {game.name}: it needs to know which action is cooperation and which "
                "punishment; give --cooperation and --punishment (game.with_roles in Python)"
            )
        return cls(game, seat, roles)

    @property
    def state_count(self) -> int:
        return self.game.state_count

    @property
    def action_count(self) -> int:
        return len(self.played)

    @property
    def their_action_count(self) -> int:
        return 2 if self.roles else math.prod(self.game.shape) // self.game.shape[self.seat]

    @cached_property
    def played(self) -> Ints:
        """[my action]: the game's action."""
        if self.roles and self.game.cooperation and self.game.punishment:
            return np.array([self.game.cooperation[self.seat], self.game.punishment[self.seat]])
        return np.arange(self.game.shape[self.seat])

    @cached_property
    def seen(self) -> Ints:
        """[joint action of the game]: the pair (mine, theirs)."""
        actions = np.indices(self.game.shape).reshape(self.game.player_count, -1)
        others = [seat for seat in range(self.game.player_count) if seat != self.seat]
        if self.roles:
            actions = actions != np.array(self.game.cooperation)[:, None]
            theirs = actions[others].any(axis=0)
        else:
            theirs = np.zeros_like(actions[0])
            for seat in others:
                theirs = theirs * self.game.shape[seat] + actions[seat]
        return np.stack([actions[self.seat], theirs], axis=1, dtype=np.int64)

    @cached_property
    def legal(self) -> Bools:
        """[state, my action]."""
        return frozen(self.game.legal[self.seat].take(self.played, axis=1))

    @cached_property
    def payoffs(self) -> Floats:
        """[state, mine, theirs]: my payoff."""
        return self._in_my_terms(self.game.rewards[self.seat])

    @cached_property
    def their_payoffs(self) -> Floats:
        """[state, mine, theirs]: the mean payoff of the others."""
        others = np.delete(self.game.rewards, self.seat, axis=0)
        return self._in_my_terms(others.sum(axis=0) / max(len(others), 1))

    def _in_my_terms(self, rewards: Floats) -> Floats:
        table = np.moveaxis(rewards, 1 + self.seat, 1).reshape(
            self.state_count, self.game.shape[self.seat], -1
        )
        if self.roles:
            sizes = np.delete(self.game.shape, self.seat)
            theirs = [
                np.ravel_multi_index(tuple(np.delete(np.array(role), self.seat)), tuple(sizes))
                for role in (self.game.cooperation, self.game.punishment)
            ]
            table = table[:, self.played][:, :, theirs]
        return frozen(np.ascontiguousarray(table))
