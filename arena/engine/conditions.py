"""The conditions of play: how long a match lasts, how noisy it is, and how turns are weighted."""

import math
from dataclasses import dataclass

from arena.core.arguments import probability, whole_number
from arena.core.errors import InputError

DEFAULT_TURNS = 200
MAX_TURNS = 10**15


@dataclass(frozen=True)
class Conditions:
    """Checked settings of a match.

    Attributes:
        turns: a fixed length, which players are told. 200 if neither this nor `continuation` is given.
        continuation: the chance of another turn after each one.
        noise: the chance that a move is replaced by another legal one, chosen uniformly.
        discount: turn t has weight discount**t, and a score is the weighted mean payoff.
        restart: whether a terminal state starts a new episode, instead of ending the match.
    """

    turns: int | None = None
    continuation: float | None = None
    noise: float = 0.0
    discount: float = 1.0
    restart: bool = False

    def __post_init__(self) -> None:
        checked = vars(self)
        if self.continuation is None:
            turns = DEFAULT_TURNS if self.turns is None else self.turns
            checked["turns"] = whole_number(turns, "turns", most=MAX_TURNS)
        elif self.turns is None:
            checked["continuation"] = probability(self.continuation, "continuation", below_one=True)
        else:
            raise InputError(f"turns is {self.turns} and continuation is {self.continuation}; give only one")
        checked["noise"] = probability(self.noise, "noise")
        checked["discount"] = probability(self.discount, "discount")

    @property
    def mean_length(self) -> float:
        return self.turns or 1 / (1 - (self.continuation or 0))

    @property
    def longest(self) -> int:
        """The most turns a match can have. A random length comes from a draw of 53 bits."""
        if not self.continuation:
            return self.turns or 1
        return 2 + int(math.log(2.0**-53) / math.log(self.continuation))

    def __str__(self) -> str:
        parts = [f"{self.turns:,} turns" if self.turns else f"continuation {self.continuation:g}"]
        parts += [f"noise {self.noise:g}"] * (self.noise > 0)
        parts += [f"discount {self.discount:g}"] * (self.discount < 1)
        return ", ".join(parts + ["restarting"] * self.restart)
