"""Machines: finite, possibly random automata, held as arrays."""

from typing import Any, Self

import numpy as np

from arena.core.arguments import distributions, float_array, start_distribution
from arena.core.arrays import Floats, Ints, frozen
from arena.core.errors import InputError, StrategyError
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy
from arena.engine.perspective import Perspective
from arena.games.stochastic import StochasticGame


class Machine(Strategy):
    """A strategy with finitely many states. One kernel plays them all, and solvers analyse them exactly.

    Args:
        play: chances [state, action], or [state, game state, action].
        next_state: [state, mine, theirs], or [state, mine, theirs, next game state], by the moves
            as executed. An axis of length 1, other than the first, means that it makes no difference.
        chances: makes transitions random. It and `next_state` then end in one more axis, which
            lists the possible next states.
        start: the first state, or a chance for each state.
        roles: whether the two actions are C and D in any game, as `Perspective` explains, instead
            of the game's own.

    >>> tit_for_tat = Machine([[1, 0], [0, 1]], [[[0, 1], [0, 1]], [[0, 1], [0, 1]]], name="copy")
    >>> tit_for_tat.state_count
    2
    """

    def __init__(
        self,
        play: Any,
        next_state: Any,
        name: str = "machine",
        *,
        chances: Any = None,
        start: Any = 0,
        roles: bool = False,
    ) -> None:
        self.name = str(name)
        self.roles = roles
        try:
            self.play = frozen(distributions(play, "play"))
            self.chances = None if chances is None else frozen(distributions(chances, "chances"))
            self.next_state = frozen(self._checked_targets(next_state))
            self.start = frozen(start_distribution(start, self.state_count))
        except InputError as error:
            raise StrategyError(f"{name}: {error}") from None

    @classmethod
    def hidden_markov(cls, play: Any, transitions: Any, name: str = "hidden-markov", **options: Any) -> Self:
        """A machine whose `transitions` are chances [state, mine, theirs, next state]."""
        dense = distributions(transitions, f"{name}: transitions")
        likeliest = np.argsort(-dense, axis=-1, kind="stable")[..., : (dense > 0).sum(axis=-1).max()]
        return cls(play, likeliest, name, chances=np.take_along_axis(dense, likeliest, axis=-1), **options)

    @property
    def state_count(self) -> int:
        return len(self.play)

    @property
    def branches(self) -> tuple[Ints, Floats]:
        """Next states and their chances, both [state, mine, theirs, next game state, branch]."""
        shape = (*self.next_state.shape[:3], -1, 1 if self.chances is None else self.chances.shape[-1])
        targets = self.next_state.reshape(shape)
        return targets, np.ones(targets.shape) if self.chances is None else self.chances.reshape(shape)

    def seated(self, game: StochasticGame, seat: int) -> Automaton:
        view = Perspective.of(self.name, game, seat, self.roles)
        own_play = self.play.reshape(self.state_count, -1, self.play.shape[-1])
        targets, chances = self.branches
        self._check_fit(view, own_play, targets)
        play = np.zeros((*own_play.shape[:2], game.shape[seat]))
        play[..., view.played] = own_play
        mine, theirs = (view.seen % targets.shape[1:3]).T
        automaton = Automaton(self.start, play, targets[:, mine, theirs], chances[:, mine, theirs])
        return automaton if game.legal[seat].all() else self._made_legal(automaton, game, seat)

    def _check_fit(self, view: Perspective, play: Floats, targets: Ints) -> None:
        for what, size, needed in [
            ("actions", play.shape[2], [view.action_count]),
            ("actions of its own", targets.shape[1], [view.action_count, 1]),
            ("actions of the others", targets.shape[2], [view.their_action_count, 1]),
            ("game states", play.shape[1], [view.state_count, 1]),
            ("game states", targets.shape[3], [view.state_count, 1]),
        ]:
            if size not in needed:
                raise StrategyError(
                    f"{self.name} does not fit {view.game.name}: it is written for {size} {what}, "
                    f"and the game has {needed[0]}"
                )

    def _made_legal(self, automaton: Automaton, game: StochasticGame, seat: int) -> Automaton:
        """A forced move is played. Any other illegal move that could come up refuses the machine."""
        legal = game.legal[seat]
        forced = legal.sum(axis=1, keepdims=True) == 1
        play = np.where(forced, legal, automaton.play)
        possible = np.outer(automaton.start, game.start) > 0
        if automaton.targets.shape[2] == 1:
            possible[automaton.targets.ravel()] = True
        else:
            possible[automaton.targets, np.arange(game.state_count)[:, None]] = True
        illegal = (play > 0) & ~legal
        if illegal[possible].any():
            _, state, action = np.argwhere(illegal & possible[..., None])[0]
            raise StrategyError(
                f"{self.name} does not fit {game.name}: it plays {game.actions[seat][action]!r}, "
                f"which is not legal in state {game.states[state]}"
            )
        uniform = legal / legal.sum(axis=1, keepdims=True)
        play = np.where(illegal.any(axis=-1, keepdims=True), uniform, play)
        return Automaton(automaton.start, play, automaton.targets, automaton.chances)

    def _checked_targets(self, next_state: Any) -> Ints:
        if self.play.ndim not in (2, 3):
            raise InputError(f"play has shape {self.play.shape}; give chances [state, action]")
        targets = float_array(next_state, "next_state")
        axes = targets.ndim - (self.chances is not None)
        if axes not in (3, 4) or len(targets) != self.state_count or not targets.size:
            raise InputError(
                f"next_state has shape {targets.shape}; give [state, mine, theirs] for {self.state_count} states"
            )
        if self.chances is not None and self.chances.shape != targets.shape:
            raise InputError(
                f"chances has shape {self.chances.shape}; give that of next_state, {targets.shape}"
            )
        bad = (targets < 0) | (targets >= self.state_count) | (targets % 1 != 0)
        if bad.any():
            raise InputError(
                f"next_state{np.argwhere(bad)[0].tolist()} is {targets[bad][0]:g}; "
                f"give a state from 0 to {self.state_count - 1}"
            )
        return targets.astype(np.int64)
