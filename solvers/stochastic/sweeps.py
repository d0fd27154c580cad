"""Value iteration and modified policy iteration."""

import numpy as np

from arena.core.arrays import Floats
from arena.solvers.stochastic.model import Model
from arena.solvers.stochastic.sweep_kernels import empty_chain, evaluate, improve

_ROUNDING = 8 * np.finfo(float).eps
# Sweeps that shrink the spread of the changes by less than this are given up for sweeps in place.
_WELL_MIXED = 0.85
_REMEMBERED = 5
_FITS_IN_CACHE = 1_000_000
# A sweep in place goes about two turns on, so half of its mean change is the error of the gain.
_FEEDBACK = 0.5


def resolution(values: Floats) -> float:
    """The smallest change that is more than rounding."""
    return float(_ROUNDING * max(values.max(), -values.min()))


class Sweeper:
    """Values on their way to the optimum. Each method stops once the residual is within `goal`, or at `limit`.

    Attributes:
        policy: the actions that the last improving sweep chose.
        rounds: the number of improving sweeps.
    """

    def __init__(self, model: Model, discount: float, values: Floats, goal: float, limit: int) -> None:
        self.values, self.policy, self.rounds = values.copy(), np.full(len(values), -1), 0
        self._model, self._discount, self._goal, self._limit = model, discount, goal, limit
        self._chain = empty_chain(model.arrays[0], len(values))
        self._swept, self._cached = values.copy(), len(model.moves.targets) < _FITS_IN_CACHE
        self._leads, self._drift, self._switches, self._in_place = np.zeros(len(values)), 0.0, 0, False

    def residual(self) -> float:
        """Makes the policy greedy, and leaves the values as they are."""
        low, high = self._improve(0)
        self.values[:], self.rounds = self._swept, self.rounds - 1
        return max(high, -low)

    def value_iteration(self) -> None:
        while self.rounds < self._limit:
            low, high = self._improve(0)
            if max(high, -low) <= self._enough():
                return

    def modified_policy_iteration(self) -> None:
        """Rounds of an improving sweep and some cheaper ones that keep its policy. The values start low.

        While play mixes quickly, the values soon all change by the same amount, and the rest of the
        series can be summed (MacQueen 1966). Where it does not, as on a grid, sweeps in place and in
        alternate directions carry a reward across many states at once.
        """
        floor = self.values.copy()
        if self._discount < 1 and not self._model.terminal.any():
            if self._sweep_while_mixing():
                return
            low, _ = self._improve(0)
            self.values = np.maximum(floor, self.values + self._discount / (1 - self._discount) * low)
        while self.rounds < self._limit:
            self._improve(-1)
            low, high = self._improve(1)
            if max(high, -low) <= self._enough():
                return
            self._evaluate_in_place(max((high - low) / 30, self._enough() / 2))

    def _sweep_while_mixing(self) -> bool:
        """False if that proves slow."""
        while self.rounds < self._limit:
            low, high = self._improve(0)
            if high - low <= self._enough():
                self.values += self._discount / (1 - self._discount) * (low + high) / 2
                return True
            # The fewer states switch, the more an accurate evaluation is worth.
            wanted = max((high - low) * min(0.1, self._switches / len(self.values)), self._enough() / 2)
            spreads: list[float] = []
            # Sweeps in place converge twice as fast, once the gain that all states share is taken out.
            gain = self._discount * float(self.values.mean() - self._swept.mean())
            while not spreads or spreads[-1] > wanted:
                low, high, mean = evaluate(self._chain, self.values, 1, gain)
                gain += mean * _FEEDBACK
                spreads.append(high - low)
                if len(spreads) > 6 and spreads[-1] > spreads[-7] * _WELL_MIXED**6:
                    return False
        return True

    def _evaluate_in_place(self, goal: float) -> None:
        """Pairs of sweeps, and now and then a leap to where they are heading (Eddy's and Mešina's extrapolation)."""
        changes = np.empty((_REMEMBERED, len(self.values)))
        for _ in range(1 + self.rounds // 16):
            for change in changes:
                change[:] = self.values
                evaluate(self._chain, self.values, -1, 0.0)
                low, high, _ = evaluate(self._chain, self.values, 1, 0.0)
                if max(high, -low) <= goal:
                    return
                np.subtract(self.values, change, out=change)
            with np.errstate(over="ignore", invalid="ignore"):
                products = changes @ changes.T
            if self._discount < 1 and 0 < products[-1, -1] < np.inf:
                products /= products[-1, -1]
                weights = np.linalg.solve(products + 1e-12 * np.diag(np.diag(products)), np.ones(_REMEMBERED))
                weights /= weights.sum()
                if weights @ products @ weights < 0.25:
                    self.values -= np.cumsum(weights)[:-1] @ changes[1:]

    def _enough(self) -> float:
        return max(self._goal, resolution(self.values))

    def _improve(self, direction: int) -> tuple[float, float]:
        if bool(direction) != self._in_place:
            self._in_place, self._drift, self._leads[:], self.policy[:] = bool(direction), 0.0, 0, -1
        if not direction:
            self._drift += self._discount * np.ptp(self.values - self._swept)
            self._swept[:] = self.values
        low, high, self._switches = improve(
            self._model.arrays,
            self._discount,
            self.values if direction else self._swept,
            self.values,
            self.policy,
            self._chain,
            self._leads,
            self._drift,
            direction,
            # Reading all of memory in order is quicker than reading much of it here and there.
            bool(not direction and np.mean(self._leads > self._drift) > 0.85),
            bool(not direction and not self.rounds and self._cached and np.ptp(self.values) == 0),
        )
        self.rounds += 1
        return low, high
