"""Markov chains whose chances span any range, given by their logarithms.

States are eliminated one by one without a subtraction (Grassmann, Taksar and Heyman 1985), so even
a chance of exp(-100000) keeps its leading digits.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arrays import Floats
from arena.jit import small_jobs
from arena.jit.kernels import helper, kernel

MAX_STATES = 4100

# A number is held as digits * exp(_UNIT * level), which adds far faster than logarithms do.
_UNIT = 200.0
_ONE_DOWN, _TWO_DOWN = np.exp(-_UNIT), np.exp(-2 * _UNIT)
_NO_LEVEL = -1e300
_ENDS = 2
_WORK_EACH_CALL = 100_000_000


@dataclass(frozen=True, repr=False)
class Fixation:
    """The fate of one mutant. Times count steps, and are infinite beyond 1e308.

    Attributes:
        log_probability: still accurate where `probability` has rounded to 0.
        time: the mean wait until the mutant has taken over, given that it does.
        absorption_time: the mean wait until it has either taken over or died out.
    """

    probability: float
    log_probability: float
    time: float
    absorption_time: float
    method: str = "exact"

    @classmethod
    def from_visits(cls, log_probability: float, visits: Floats, prospects: Floats) -> Fixation:
        """From the logarithms of each mixed state's expected visits and of its chance of fixation."""
        with np.errstate(over="ignore"):
            time = (
                np.exp(log_sum(visits + prospects) - log_probability) if log_probability > -np.inf else np.nan
            )
            wait = np.exp(log_sum(visits))
        return cls(float(np.exp(log_probability)), float(log_probability), float(time), float(wait))

    def __repr__(self) -> str:
        chance = f"{self.probability:.6g}" if self.probability else f"exp({self.log_probability:.6g})"
        return (
            f"The mutant takes over with chance {chance}. If it does, that takes {self.time:.6g} steps on "
            f"average; its fate is settled either way after {self.absorption_time:.6g}."
        )


def log_sum(logs: Floats) -> Any:
    """log(sum(exp(logs))) along the last axis."""
    top = np.maximum(logs.max(axis=-1, keepdims=True), _NO_LEVEL)
    with np.errstate(divide="ignore"):
        return top[..., 0] + np.log(np.exp(logs - top).sum(axis=-1))


def stationary(log_rates: Floats) -> Floats:
    """The long-run distribution of an irreducible chain. The diagonal is ignored."""
    logs = _log_masses(_reduced(log_rates))
    masses: Floats = np.exp(logs - logs.max())
    masses /= masses.sum()
    return masses


def absorption(log_chances: Floats, log_start: Floats) -> Fixation:
    """The fate of a chain that ends in its first state (extinction) or its last (fixation)."""
    count = len(log_chances)
    order = np.r_[0, count - 1, 1 : count - 1]
    chain = log_chances[np.ix_(order, order)]
    # If it starts afresh after either end, each state's mass is in proportion to its visits in one run.
    chain[:2] = log_start[order]
    reduced = _reduced(chain)
    masses = _log_masses(reduced)
    visits = masses - log_sum(masses[:2])
    prospects = np.r_[-np.inf, np.zeros(count - 1)]
    for state in range(2, count):
        prospects[state] = log_sum(reduced[state, :state] + prospects[:state])
    return Fixation.from_visits(visits[1], visits[2:], prospects[2:])


def _log_masses(reduced: Floats) -> Floats:
    logs = np.zeros(len(reduced))
    for state in range(1, len(logs)):
        logs[state] = log_sum(logs[:state] + reduced[:state, state])
    return logs


def _reduced(log_rates: Floats) -> Floats:
    """Each state's rates to and from the earlier ones once the later are gone, over its rate of leaving."""
    digits = np.array(log_rates, dtype=np.float64, order="C")
    levels = np.empty_like(digits)
    small_jobs.run(_split_all, digits.ravel(), levels.ravel(), seconds=5e-6 * digits.size)
    left = len(digits)
    while left > 1:
        until = max(1, left - 1 - _WORK_EACH_CALL // left**2)
        small_jobs.run(_eliminate, digits, levels, left, until, seconds=2e-6 * left**2 * (left + 10))
        left = until
    return digits


@helper
def _split(log: float) -> tuple[float, float]:
    if log == -np.inf:
        return 0.0, _NO_LEVEL
    level = np.rint(log / _UNIT)
    return np.exp(min(max(log - level * _UNIT, -_UNIT / 2), _UNIT / 2)), level


@helper
def _shrink(gap: float) -> Any:
    far = _TWO_DOWN if gap < 2.5 else 0.0
    near = _ONE_DOWN if gap < 1.5 else far
    return 1.0 if gap < 0.5 else near


@kernel
def _split_all(logs: Floats, levels: Floats) -> None:
    for i in range(len(logs)):
        logs[i], levels[i] = _split(logs[i])


@kernel
def _eliminate(digits: Floats, levels: Floats, count: int, until: int) -> None:
    """Remove states from `count - 1` down to `until`, leaving logarithms in their rows and columns."""
    onward, onward_level = np.empty(count), np.empty(count)
    for k in range(count - 1, until - 1, -1):
        top, total, first = -np.inf, 0.0, k
        for j in range(k):
            digits[k, j] = np.log(digits[k, j]) + levels[k, j] * _UNIT
            top = max(top, digits[k, j])
            first = j if first == k and j >= _ENDS and digits[k, j] > -np.inf else first
        for j in range(k):
            total += np.exp(digits[k, j] - top)
        leaving = top + np.log(total)
        for j in range(k):
            digits[k, j] -= leaving
            onward[j], onward_level[j] = _split(digits[k, j])
        for i in range(k):
            entering = np.log(digits[i, k]) + levels[i, k] * _UNIT
            digits[i, k] = entering - leaving
            if entering > -np.inf:
                factor, lift = _split(entering)
                # The two ends, and then the band that can be reached.
                for low, high in ((0, min(_ENDS, k)), (first, k)):
                    _add(
                        digits[i, low:high],
                        levels[i, low:high],
                        onward[low:high],
                        onward_level[low:high],
                        factor,
                        lift,
                    )


@helper
def _add(
    digits: Floats, levels: Floats, more: Floats, more_levels: Floats, factor: float, lift: float
) -> None:
    for j in range(len(digits)):
        old, new = levels[j], more_levels[j] + lift
        level = old if old > new else new
        digits[j] = digits[j] * _shrink(level - old) + factor * more[j] * _shrink(level - new)
        levels[j] = level
