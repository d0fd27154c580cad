"""EM for a population in which each subject follows one candidate, and slips at a common rate."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from arena.core.arrays import Floats, Ints
from arena.core.errors import SolverError

_TINY = 1e-9
_MOST_STEPS = 50_000
ERROR = -1


@dataclass(frozen=True)
class Fit:
    """`estimates` holds each candidate's share, and then the error rate. `posteriors` is [candidate, record]."""

    estimates: Floats
    posteriors: Floats
    log_likelihood: float


@dataclass(frozen=True)
class Mixture:
    """The evidence.

    Attributes:
        counts: [level, candidate, record], how many of a record's moves the candidate would have
            intended with the chance `levels[level]`.
        subjects: how many have each record.
        actions: how many there are; a slip goes to any other with equal chance.
    """

    counts: Floats
    subjects: Ints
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
        """EM from `start`. The estimate at index `held` stays as it is.

        It crawls where candidates play nearly alike, so every two steps are extrapolated (SQUAREM,
        Varadhan and Roland 2008), and the leap is kept if it loses nothing.
        """
        (fit, once), reach = self._step(start, held), 1.0
        for _ in range(_MOST_STEPS):
            plain, twice = self._step(once, held)
            first, bend = once - fit.estimates, twice - 2 * once + fit.estimates
            leap = min(max(np.linalg.norm(first) / (np.linalg.norm(bend) + 1e-300), 1), reach)
            ahead = np.maximum(fit.estimates + 2 * leap * first + leap**2 * bend, twice / 10)
            better, once = self._step(self._step(self._feasible(ahead, start, held), held)[1], held)
            if better.log_likelihood < plain.log_likelihood:
                (better, once), reach = (plain, twice), max(leap / 4, 1)
            elif leap == reach:
                reach *= 4
            if better.log_likelihood - fit.log_likelihood < tolerance:
                return better
            fit = better
        raise SolverError(f"EM did not settle in {_MOST_STEPS:,} steps; try fewer candidates that play alike")

    def _step(self, estimates: Floats, held: int | None) -> tuple[Fit, Floats]:
        """The fit of these estimates, and the next ones."""
        shares, error = estimates[:ERROR], estimates[ERROR]
        slips = error * (1 - self.levels) / (self.actions - 1)
        chances = (1 - error) * self.levels + slips
        flat = self.counts.reshape(len(self.levels), -1)
        logs = (np.log(chances) @ flat).reshape(len(shares), -1) + np.log(np.maximum(shares, 1e-300))[:, None]
        tops = logs.max(axis=0)
        posteriors = np.exp(logs - tops)
        totals = posteriors.sum(axis=0)
        posteriors /= totals
        members = posteriors * self.subjects
        expected = flat @ members.ravel()
        following = np.append(members.sum(axis=1), expected @ (slips / chances) / expected.sum())
        fit = Fit(estimates, posteriors, float((tops + np.log(totals)) @ self.subjects))
        return fit, self._feasible(following, estimates, held)

    def _feasible(self, wanted: Floats, old: Floats, held: int | None) -> Floats:
        """With the `old` estimate at `held`, shares that sum to 1, and a possible error rate."""
        estimates, rest = wanted + 1e-300, 1.0
        if held is not None and held != ERROR:
            estimates[held], rest = 0, 1 - old[held]
        estimates[:ERROR] *= rest / estimates[:ERROR].sum()
        estimates[ERROR] = min(max(estimates[ERROR], _TINY), self.greatest_error)
        if held is not None:
            estimates[held] = old[held]
        return estimates

    def interval(self, best: Fit, index: int, confidence: float) -> tuple[float, float]:
        """The values of one estimate that a likelihood-ratio test keeps, with all the others refitted.

        Unlike a bootstrap, it has width at a share of zero, and spans what the data cannot tell apart.
        """
        candidates = self.counts.shape[1]
        if index != ERROR and candidates == 1:
            return 1.0, 1.0
        limit, estimate = ndtri((1 + confidence) / 2), float(best.estimates[index])
        # EM cannot revive a share of zero.
        lifted = best.estimates + np.append(np.full(candidates, 0.01 / candidates), 0)

        def excess(value: float) -> float:
            start = self._feasible(lifted, np.full(len(lifted), value), index)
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
