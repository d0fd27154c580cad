"""EM for a population in which each subject follows one candidate, and slips at a common rate."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from arena.core.arrays import Floats
from arena.core.errors import SolverError

_TINY = 1e-9
_MOST_STEPS = 200_000
ERROR = -1


@dataclass(frozen=True)
class Fit:
    """`estimates` holds each candidate's share, and then the error rate. `posteriors` is [subject, candidate]."""

    estimates: Floats
    posteriors: Floats
    log_likelihood: float


@dataclass(frozen=True)
class Mixture:
    """The evidence.

    Attributes:
        counts: [subject, candidate, level], how many of the subject's moves the candidate would have
            intended with the chance `levels[level]`.
        actions: how many there are; a slip goes to any other with equal chance.
    """

    counts: Floats
    levels: Floats
    actions: int

    @property
    def greatest_error(self) -> float:
        """At this rate play is uniform, whatever was intended."""
        return 1 - 1 / self.actions

    def best_fit(self) -> Fit:
        """For a given error rate the likelihood is concave in the shares, so only that needs several starts."""
        even = np.full(self.counts.shape[1], 1 / self.counts.shape[1])
        fits = [self.fit(np.append(even, start * self.greatest_error)) for start in (0.02, 0.3, 0.8)]
        return max(fits, key=lambda fit: round(fit.log_likelihood, 6))

    def fit(self, start: Floats, held: int | None = None, tolerance: float = 1e-9) -> Fit:
        """EM from `start`. The estimate at index `held` stays as it is."""
        shares, error, previous = start[:ERROR].copy(), float(start[ERROR]), -np.inf
        free = np.arange(len(shares)) != held
        flat = self.counts.reshape(-1, len(self.levels))
        moves = self.counts[:, 0].sum()
        for _ in range(_MOST_STEPS):
            slips = error * (1 - self.levels) / (self.actions - 1)
            chances = (1 - error) * self.levels + slips
            logs = (flat @ np.log(chances)).reshape(len(self.counts), -1) + np.log(np.maximum(shares, 1e-300))
            tops = logs.max(axis=1, keepdims=True)
            posteriors = np.exp(logs - tops)
            totals = posteriors.sum(axis=1, keepdims=True)
            posteriors /= totals
            log_likelihood = float((tops + np.log(totals)).sum())
            if log_likelihood - previous < tolerance:
                return Fit(np.append(shares, error), posteriors, log_likelihood)
            previous, members = log_likelihood, posteriors.sum(axis=0)[free] + 1e-300
            shares[free] = (1 - shares[~free].sum()) * members / members.sum()
            if held != ERROR:
                expected = posteriors.ravel() @ flat @ (slips / chances)
                error = min(max(expected / moves, _TINY), self.greatest_error)
        raise SolverError(f"EM did not settle in {_MOST_STEPS:,} steps; try fewer candidates that play alike")

    def interval(self, best: Fit, index: int, confidence: float) -> tuple[float, float]:
        """The values of one estimate that a likelihood-ratio test keeps, with all the others refitted.

        Unlike a bootstrap, it has width at a share of zero, and spans what the data cannot tell apart.
        """
        candidates = self.counts.shape[1]
        if index != ERROR and candidates == 1:
            return 1.0, 1.0
        limit, estimate = ndtri((1 + confidence) / 2), float(best.estimates[index])

        def excess(value: float) -> float:
            start = best.estimates.copy()
            start[:ERROR] += 0.01 / candidates
            start[index] = 0 if index != ERROR else value
            start[:ERROR] *= (1 if index == ERROR else 1 - value) / start[:ERROR].sum()
            start[index] = value
            drop = best.log_likelihood - self.fit(start, index, 1e-5).log_likelihood
            return float(np.sqrt(2 * max(drop, 0)) - limit)

        def edge(end: float) -> float:
            inside = min(max(end, _TINY), 1 - _TINY)
            if abs(end - estimate) < 1e-6 or excess(inside) <= 0:
                return end
            return float(
                brentq(
                    lambda value: -limit if value == estimate else excess(value), estimate, inside, xtol=1e-5
                )
            )

        return edge(0.0), edge(self.greatest_error if index == ERROR else 1.0)
