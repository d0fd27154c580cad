"""Strategies for any repeated game, worked out from its payoffs when they take their seat."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena.core.arguments import one_of
from arena.core.errors import InputError
from arena.engine.base import Strategy, Tailored
from arena.engine.machine import Machine
from arena.engine.perspective import Perspective
from arena.games.labels import Action, action_index
from arena.games.matrix import Game
from arena.games.stochastic import StochasticGame
from arena.strategies.declaring import Family, Short

family = Family("any-game")


def _stage(game: StochasticGame) -> Game:
    if game.state_count > 1 or not all(legal.all() for legal in game.legal):
        raise InputError("it needs a repeated game, with one state")
    return Game(*game.rewards[:, 0], **game.labelling)


def _always(mix: Callable[[Game, int], Any]) -> Tailored:
    return Tailored(lambda game, seat: Machine([mix(_stage(game), seat)], [[[0]]]))


@family("minimax", "von Neumann 1928", "maximin")
def minimax() -> Strategy:
    """Plays the mix that secures the most, whatever the others do."""
    from arena.solvers.matrix.security import minimax

    return _always(lambda game, seat: minimax(game).strategies[seat])


@family("stage-nash", "Nash 1951", "stage-equilibrium")
def stage_nash(index: int | None = None) -> Strategy:
    """Plays its part of a stage equilibrium: by default the one that pays most, symmetric if the game is."""
    from arena.solvers.matrix.search import nash

    def mix(game: Game, seat: int) -> Any:
        found = nash(game).equilibria
        if not found:
            raise InputError("no equilibrium of the stage game was found")
        if index is not None:
            return found[int(one_of(index, "index", range(len(found))))].strategies[seat]
        # A tournament seats a symmetric game in any order, so there the seat must not matter.
        even = [each for each in found if game.is_symmetric and len(set(each.strategies)) == 1]
        return max(even or found, key=lambda each: sum(each.payoffs)).strategies[seat]

    return _always(mix)


@family("stackelberg-bully", "Littman and Stone 2001", "bully-leader")
def bully() -> Strategy:
    """Always plays the action that pays best if the opponent gives in and replies as well as they can."""
    from arena.solvers.matrix.commitment import stackelberg

    return _always(lambda game, seat: stackelberg(game, leader=seat, pure=True).strategies[seat])


@family("best-reply", "Cournot 1838")
def best_reply() -> Strategy:
    """Starts at random, then plays a best reply to the others' last actions."""

    def build(game: StochasticGame, seat: int) -> Machine:
        _stage(game)
        payoffs = Perspective(game, seat).payoffs[0].T
        best = np.r_[np.ones((1, game.shape[seat])), payoffs == payoffs.max(axis=1, keepdims=True)]
        kinds, state = np.unique(best, axis=0, return_inverse=True)
        following = np.broadcast_to(state.ravel()[1:], (len(kinds), 1, len(payoffs)))
        return Machine(kinds / kinds.sum(axis=1, keepdims=True), following, start=int(state.flat[0]))

    return Tailored(build)


@family("trigger", "Friedman 1971; Littman and Stone 2001")
def trigger(target: Sequence[Action] | None = None, turns: Short = 0) -> Strategy:
    """Plays its part of a target outcome, and holds whoever leaves it to their minmax for `turns` turns, or for ever.

    The target is an action for each seat; by default, the outcome whose least gain over the minmax is
    largest. Two players punish with mixed actions, more with pure ones. A player who slips
    takes its own punishment, and plays a best reply to it.
    """

    def build(game: StochasticGame, seat: int) -> Machine:
        from arena.solvers.matrix.security import minimax

        stage = _stage(game)
        levels, seats, length = minimax(stage), range(game.player_count), max(turns, 1)
        outcome = _fairest(stage, levels.values) if target is None else _outcome(target, stage)
        own = np.eye(game.shape[seat])
        answers = [own[levels.pure_punishments[culprit][seat]] for culprit in seats]
        if game.player_count == 2:
            answers[1 - seat] = levels.punishments[1 - seat]
            answers[seat] = own[
                (Perspective(game, seat).payoffs[0] @ levels.punishments[seat].astype(float)).argmax()
            ]
        # State 0 is the target; then comes a run of `length` states for each culprit.
        strayed = np.indices(game.shape) != np.reshape(outcome, (-1,) + (1,) * game.player_count)
        first = np.where(strayed.any(axis=0), 1 + length * strayed.argmax(axis=0), 0)
        first = np.moveaxis(first, seat, 0).reshape(game.shape[seat], -1)
        punishing = np.arange(1, 1 + length * game.player_count)
        following = np.where(punishing % length, punishing + 1, 0) if turns else punishing
        return Machine(
            [own[outcome[seat]], *(answer for answer in answers for _ in range(length))],
            [first, *(np.full_like(first, state) for state in following)],
        )

    return Tailored(build)


def _outcome(target: Any, game: Game) -> tuple[int, ...]:
    actions = [target] * game.player_count if np.ndim(target) == 0 else target
    if len(actions) != game.player_count:
        raise InputError(
            f"target has {len(actions)} actions; give one for each of {game.player_count} players"
        )
    return tuple(
        action_index(action, labels, "target") for action, labels in zip(actions, game.actions, strict=True)
    )


def _fairest(game: Game, floors: Sequence[Any]) -> tuple[int, ...]:
    gains = game.payoffs.reshape(game.player_count, -1) - np.array(floors, dtype=float)[:, None]
    best = np.lexsort([-gains.sum(axis=0), -gains.min(axis=0)])[0]
    return tuple(map(int, np.unravel_index(best, game.shape)))
