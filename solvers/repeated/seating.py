"""From players to the automata that are analysed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.core.errors import StrategyError
from arena.engine.automaton import Automaton, with_noise
from arena.engine.base import Strategy
from arena.games.matrix import Game
from arena.games.stochastic import StochasticGame
from arena.solvers.repeated.partition import merge_states

_WORTH_MERGING = 3000


def automata(seated: Sequence[tuple[Strategy, int]], game: StochasticGame) -> list[Automaton]:
    """Each strategy in its seat. Those that are not machines are refused together, by name."""
    forms = [strategy.seated(game, seat) for strategy, seat in seated]
    others = {
        who.name: None
        for (who, _), form in zip(seated, forms, strict=True)
        if not isinstance(form, Automaton)
    }
    if others:
        verb = "is not a machine" if len(others) == 1 else "are not machines"
        raise StrategyError(
            f"{', '.join(others)} {verb}, and only machines can be solved exactly; simulate instead, "
            "or turn a rule with a short memory into one with solvers.machine_from_rule"
        )
    return [form for form in forms if isinstance(form, Automaton)]


@dataclass(frozen=True)
class Model:
    """A machine in a repeated two-player game, as its opponent must reckon with it.

    Attributes:
        play: [state, own action], as intended.
        targets, chances: [state, own action, other's action, branch].
    """

    start: Floats
    play: Floats
    targets: Ints
    chances: Floats

    @classmethod
    def of(cls, strategy: Strategy, game: Game, seat: int) -> Model:
        (form,) = automata([(strategy, seat)], StochasticGame.repeated(game))
        shape = (form.state_count, *game.shape, -1)
        targets = form.targets.reshape(shape).swapaxes(1, 1 + seat)
        chances = form.chances.reshape(shape).swapaxes(1, 1 + seat)
        model = cls(form.start, form.play[:, 0], targets, chances)
        return model.merged() if form.state_count <= _WORTH_MERGING else model

    @classmethod
    def following(cls, play: Floats, next_state: Ints) -> Model:
        """One that starts in state 0, and whose transitions are certain."""
        return cls(np.eye(1, len(play))[0], play, next_state[..., None], np.ones((*next_state.shape, 1)))

    @property
    def state_count(self) -> int:
        return len(self.start)

    @property
    def first(self) -> int:
        return int(self.start.argmax())

    @cached_property
    def next_state(self) -> Ints:
        """[state, own action, other's action], by the likeliest branch."""
        return np.take_along_axis(self.targets, self.chances.argmax(axis=-1)[..., None], axis=-1)[..., 0]

    @property
    def hidden(self) -> bool:
        """Whether chance has a part in which state it is in."""
        elsewhere = (self.targets != self.next_state[..., None]) & (self.chances > 0)
        return bool(np.count_nonzero(self.start) > 1 or elsewhere.any())

    def executed(self, noise: float) -> Floats:
        return with_noise(self.play, np.ones((1, self.play.shape[1]), dtype=bool), noise)

    def merged(self) -> Model:
        kept, numbers = merge_states(self.start, self.play, self.targets, self.chances)
        start = np.bincount(numbers, self.start, len(kept)).astype(np.float64)
        return Model(start, self.play[kept], numbers[self.targets[kept]], self.chances[kept])
