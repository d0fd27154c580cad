"""How payoffs become offspring: the update rules, and the two maps from payoff to fitness."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arguments import one_of
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.core.exact import exact
from arena.jit.kernels import helper

RULES = ("fermi", "birth-death", "death-birth", "wright-fisher", "best-neighbour")
FERMI, BIRTH_DEATH, DEATH_BIRTH, WRIGHT_FISHER, BEST_NEIGHBOUR = range(len(RULES))
FITNESSES = ("exponential", "linear")

# Stands for the logarithm of a zero fitness. Its exponential is exactly 0, yet two such are equals.
_LOG_ZERO = -1e4
_MOST_EXPONENT = 1e100


@helper
def log_fitness(payoff: Any, strength: float, linear: bool) -> Any:
    if linear:
        return np.maximum(np.log(np.maximum(1 - strength + strength * payoff, 0.0)), _LOG_ZERO)
    return strength * payoff


@helper
def other_than(strategy: int, count: int, chance: float) -> int:
    """What a mutation gives: each of the other strategies alike, by a uniform `chance`."""
    other = int(chance * (count - 1))
    return other + (other >= strategy)


def non_negative(value: object, what: str) -> float:
    if (number := exact(value, what)) < 0:
        raise InputError(f"{what} is {value}; give a number, 0 or more")
    return float(number)


@dataclass(frozen=True)
class Selection:
    """Checked settings. Fitness is exp(strength * payoff), or 1 - strength + strength * payoff if linear."""

    rule: str
    strength: float
    fitness: str

    def __post_init__(self) -> None:
        spelled = str(self.rule).casefold().replace("_", "-").replace(" ", "-")
        rule = one_of(spelled, "rule", ["moran", *RULES])
        vars(self)["rule"] = "birth-death" if rule == "moran" else rule
        vars(self)["strength"] = non_negative(self.strength, "selection")
        one_of(self.fitness, "fitness", FITNESSES)
        if self.linear and self.code in (FERMI, BEST_NEIGHBOUR):
            raise InputError(
                f"the {rule} rule compares payoffs, so it has no linear fitness; use the rule moran"
            )

    @property
    def code(self) -> int:
        return RULES.index(self.rule)

    @property
    def linear(self) -> bool:
        return self.fitness == "linear"

    @property
    def all_at_once(self) -> bool:
        """Whether a step is a whole generation."""
        return self.code in (WRIGHT_FISHER, BEST_NEIGHBOUR)

    def check(self, lowest: float, highest: float) -> None:
        """Refuse payoffs in this range if they would have no fitness."""
        if self.strength * max(-lowest, highest) > _MOST_EXPONENT:
            raise InputError(f"selection times payoff is beyond the limit of {_MOST_EXPONENT:g}; lower it")
        if self.linear and 1 - self.strength + self.strength * lowest < -1e-12:
            raise InputError(
                f"a payoff of {lowest:g} has a negative linear fitness at selection {self.strength:g}; use "
                f"exponential fitness, which suits any payoffs, or a selection of at most {1 / (1 - lowest):.6g}"
            )

    def levelled(self, payoffs: Floats) -> Floats:
        """Payoffs less a constant that makes no difference, so that a large one costs no precision."""
        return np.array(payoffs if self.linear else payoffs - payoffs.min(), order="C")

    def logs(self, payoffs: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            logs: Floats = log_fitness.py_func(payoffs, self.strength, self.linear)  # type: ignore[attr-defined]
        return logs

    @property
    def pressure(self) -> str:
        return f"selection {self.strength:g}, {self.fitness} fitness"

    def __str__(self) -> str:
        if self.code == BEST_NEIGHBOUR:
            return f"{self.rule} rule"
        return f"{self.rule} rule, {f'selection {self.strength:g}' if self.code == FERMI else self.pressure}"
