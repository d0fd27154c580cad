"""The best strategy to commit to, when the other player sees it before answering."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.arrays import Array
from arena.games.labels import action_index
from arena.games.matrix import Game
from arena.solvers.lp import maximise
from arena.solvers.matrix.payoffs import Mix, matrix_game, own_view, pure_mix, spell_all, spell_mix
from arena.solvers.matrix.responses import regret
from arena.solvers.rational import whole_array


@dataclass(frozen=True, repr=False)
class Stackelberg:
    """The leader's commitment and the follower's answer, and their payoffs, in the game's order of players. Exact."""

    game: Game = field(repr=False)
    leader: int
    strategies: tuple[Mix, ...]
    payoffs: tuple[Fraction, ...]

    def __repr__(self) -> str:
        plays = list(map(spell_mix, self.strategies, self.game.actions, strict=True))
        names, first, second = self.game.players, self.leader, 1 - self.leader
        return (
            f"{names[first]} commits to {plays[first]}; {names[second]} answers {plays[second]}. "
            f"Payoffs {spell_all(self.payoffs)}."
        )


def stackelberg(game: Any, *, leader: int | str = 0, pure: bool = False) -> Stackelberg:
    """The strong Stackelberg equilibrium, in which an indifferent follower does what the leader prefers.

    The leader may commit to a mix unless `pure`. That takes a linear program for each answer that
    could be worth inducing (Conitzer and Sandholm 2006).

    >>> print(stackelberg("2,1 4,0; 1,0 3,1"))
    Row commits to 0.5 [0] + 0.5 [1]; Column answers action 1. Payoffs 3.5, 0.5.
    """
    game = matrix_game(game, players=2)
    seat = action_index(leader, game.players, "leader")
    mine, theirs = (whole_array(own_view(game.written[player], seat))[0] for player in (seat, 1 - seat))
    mine = mine - mine.min() + 1
    induced = np.where(theirs == theirs.max(axis=1, keepdims=True), mine, 0)
    row, answer = map(int, np.unravel_index(induced.argmax(), induced.shape))
    value, mix = induced[row, answer], pure_mix(row, len(mine))
    for column in [] if pure else np.argsort(-mine.max(axis=0), kind="stable").tolist():
        if mine[:, column].max() > value and (found := _induce(mine, theirs, column))[0] > value:
            (value, mix), answer = found, column
    strategies = (mix, pure_mix(answer, mine.shape[1]))[:: 1 - 2 * seat]
    return Stackelberg(game, seat, strategies, regret(game, strategies).payoffs)


def _induce(mine: Array, theirs: Array, column: int) -> tuple[Fraction, Mix]:
    """The best mix to which `column` is a best response. My payoffs are positive, so 0 means that there is none."""
    temptations = theirs.T - theirs[:, column]
    best = maximise(mine[:, column], [*temptations, [1] * len(mine)], [0] * len(temptations) + [1])
    return best.value, best.point
