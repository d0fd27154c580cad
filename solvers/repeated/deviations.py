"""The witness that a pair of machines is no equilibrium."""

import itertools
from dataclasses import dataclass, field
from fractions import Fraction

from arena.core.exact import spell
from arena.engine.machine import Machine
from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import spell_outcome

_RUNS_SHOWN = 12


@dataclass(frozen=True, repr=False, eq=False)
class Deviation:
    """After `history`, the player in `seat` does better by playing `action`, and `strategy` as a whole.

    Attributes:
        history: (row action, column action) for each turn so far.
        on_path: whether that history can come about with nobody deviating.
        instead_of: an action that their machine plays there, and should not; None if no single one is to blame.
        strategy: the better play, as a machine that starts after `history`.
        value, conforming: what they earn a turn from there on, by deviating and by not.
    """

    game: Game = field(repr=False)
    seat: int
    name: str
    history: tuple[tuple[int, int], ...]
    on_path: bool
    action: int
    instead_of: int | None
    strategy: Machine
    value: Fraction | float
    conforming: Fraction | float

    @property
    def gain(self) -> Fraction | float:
        return self.value - self.conforming

    def __repr__(self) -> str:
        labels = self.game.actions[self.seat]
        change = f"opening with {labels[self.action]}"
        if self.instead_of is not None:
            change = f"playing {labels[self.action]} instead of {labels[self.instead_of]}"
        return (
            f"{self._when()}, {self.game.players[self.seat]} ({self.name}) gains {spell(self.gain)} a turn by "
            f"{change} and replying best from then on: {spell(self.value)} against {spell(self.conforming)}."
        )

    def _when(self) -> str:
        runs = [
            (spell_outcome(self.game, moves), len(list(run)))
            for moves, run in itertools.groupby(self.history)
        ]
        parts = [moves + f" {times:,} times" * (times > 1) for moves, times in runs]
        if len(parts) > _RUNS_SHOWN:
            parts = [f"{sum(times for _, times in runs[:-4]):,} turns", *parts[-4:]]
        return f"After {', then '.join(parts)}" if parts else "On the first turn"
