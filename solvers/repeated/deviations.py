"""The witness that a pair of machines is no equilibrium."""

from dataclasses import dataclass, field
from fractions import Fraction

from arena.core.exact import spell
from arena.engine.machine import Machine
from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import spell_action
from arena.solvers.repeated.histories import spell_history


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
        when = f"After {spell_history(self.game, self.history)}" if self.history else "On the first turn"
        labels = self.game.actions[self.seat]
        better = spell_action(labels[self.action])
        change = f"opening with {better}"
        if self.instead_of is not None:
            change = f"playing {better} instead of {spell_action(labels[self.instead_of])}"
        return (
            f"{when}, {self.game.players[self.seat]} ({self.name}) gains {spell(self.gain)} a turn by "
            f"{change} and replying best from then on: {spell(self.value)} against {spell(self.conforming)}."
        )
