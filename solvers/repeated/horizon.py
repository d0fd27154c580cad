"""How long play lasts and how turns are weighted, as exact numbers."""

from dataclasses import dataclass
from fractions import Fraction

from arena.core.arguments import probability, whole_number
from arena.core.exact import Number, exact, spell

SIMPLE_DENOMINATOR = 10**5
_ROUNDING = 1e-15


@dataclass(frozen=True)
class Horizon:
    """Without `turns` play goes on for ever, and a discount of 1 then means the long-run average."""

    discount: Fraction
    noise: Fraction
    turns: int | None = None

    @classmethod
    def of(cls, discount: Number, noise: Number = 0, turns: int | None = None) -> Horizon:
        length = None if turns is None else whole_number(turns, "turns")
        return cls(exact_chance(discount, "discount"), exact_chance(noise, "noise"), length)

    def __str__(self) -> str:
        return spell_horizon(self.turns, self.discount, self.noise)


def exact_chance(value: Number, what: str) -> Fraction:
    """A number from 0 to 1 as written. The float nearest to a simple fraction, such as 1 / 6, is that fraction."""
    rounded, written = probability(value, what), exact(value, what)
    simple = written.limit_denominator(SIMPLE_DENOMINATOR)
    return simple if isinstance(value, float) and float(simple) == rounded else written


def simple_fraction(chance: float) -> Fraction | None:
    """The simple fraction or short decimal that a machine's chance stands for, give or take rounding."""
    # A tiny chance has all its digits, unless it is what a subtraction from 1 left.
    rounding = _ROUNDING if 1 - (1 - chance) == chance else _ROUNDING * min(chance * 1000, 1)
    for candidate in (Fraction(chance).limit_denominator(SIMPLE_DENOMINATOR), Fraction(f"{chance:.9f}")):
        if abs(candidate - chance) <= rounding and (candidate == 0) == (chance == 0):
            return candidate
    return None


def spell_horizon(turns: int | None, discount: Fraction | float, noise: Fraction | float) -> str:
    parts = [] if turns is None else [f"over {turns:,} turn{'s' * (turns > 1)}"]
    shown = spell(discount) if spell(discount) != "1" else repr(float(discount))
    parts += [f"at discount {shown}"] * (discount < 1)
    return (" ".join(parts) or "in the long run") + f", noise {spell(noise)}" * (noise > 0)
