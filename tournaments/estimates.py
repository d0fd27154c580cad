"""From tallies to scores, with their sampling errors."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arena.core.arrays import Bools, Floats, Ints
from arena.engine.tally import Tallies
from arena.tournaments.schedule import Schedule

CONFIDENCE = 0.95
_CELLS_AT_ONCE = 250_000
_ROUNDING = 64 * np.finfo(np.float64).eps


@dataclass(frozen=True)
class Standings:
    """Attributes are by entrant. A margin is half of an interval, and NaN if one repetition cannot tell."""

    scores: Floats
    margins: Floats
    variances: Floats
    quantiles: Floats
    cells: Ints  # sorted: i * entrants + j, for each match of i and j
    covariances: Floats  # what that match adds to the covariance of their scores
    rounding: float

    def leads(self) -> Iterator[tuple[slice, Bools]]:
        """Some rows at a time of [i, j]: whether i is ahead of j by more than chance explains."""
        size = len(self.scores)
        step = max(1, _CELLS_AT_ONCE // size)
        for first in range(0, size, step):
            rows = slice(first, min(first + step, size))
            met = slice(*np.searchsorted(self.cells, [rows.start * size, rows.stop * size]))
            shared = np.bincount(
                self.cells[met] - first * size, self.covariances[met], (rows.stop - first) * size
            )
            spread = self.variances[rows, None] + self.variances - 2 * shared.reshape(-1, size)
            needed = np.maximum(self.quantiles[rows, None], self.quantiles) * np.sqrt(np.maximum(spread, 0))
            yield rows, self.scores[rows, None] - self.scores > needed + self.rounding


def pairing_scores(tallies: Tallies) -> Floats:
    """[pairing, seat]: total payoff over total turns, which agrees with the discounted value."""
    means = tallies.origin + tallies.sums / tallies.counts[:, None]
    return means[:, :-1] / means[:, -1:]


def pairing_covariances(tallies: Tallies, scores: Floats) -> Floats:
    """[pairing, seat, seat]: the covariance of `scores`, by the delta method for a ratio."""
    counts, sums = tallies.counts[:, None, None], tallies.sums
    spread = tallies.products - sums[:, :, None] * (sums[:, None, :] / counts)
    spread = spread[:, :-1] - scores[:, :, None] * spread[:, -1:]
    spread = spread[:, :, :-1] - scores[:, None, :] * spread[:, :, -1:]
    length = tallies.origin[:, -1, None, None] + sums[:, -1, None, None] / counts
    covariances: Floats = spread / (counts * np.maximum(counts - 1, 1) * length**2)
    covariances[tallies.chancy & (tallies.counts == 1)] = np.nan
    return covariances


def standings(schedule: Schedule, tallies: Tallies, by_pairing: Floats) -> Standings:
    """Pairings are independent, so variances add; two who met also share that match's covariance."""
    size, entrants, weights = len(schedule.entrants), schedule.pairings, schedule.weights
    # About a typical score, so that entrants whose scores are all equal get exactly that.
    typical = np.zeros(size)
    typical[entrants.ravel()] = by_pairing.ravel()
    scores = typical + np.bincount(entrants.ravel(), (weights * (by_pairing - typical[entrants])).ravel())
    parts = pairing_covariances(tallies, by_pairing) * weights[:, :, None] * weights[:, None, :]
    own = np.where(schedule.same_entrant, parts, 0).sum(axis=2)
    variances = np.maximum(np.bincount(entrants.ravel(), own.ravel()), 0)
    quantiles = _quantiles(schedule, tallies, own, variances)
    others = ~schedule.same_entrant
    cells = (entrants[:, :, None] * size + entrants[:, None, :])[others]
    order = np.argsort(cells, kind="stable")
    rounding = float(_ROUNDING * np.abs(by_pairing).max())
    margins = quantiles * np.sqrt(variances)
    return Standings(scores, margins, variances, quantiles, cells[order], parts[others][order], rounding)


def _quantiles(schedule: Schedule, tallies: Tallies, own: Floats, variances: Floats) -> Floats:
    """Student's t, with Welch and Satterthwaite's degrees of freedom."""
    if not (variances > 0).any():
        return np.zeros(len(variances))
    from scipy.special import stdtrit

    same, entrants = schedule.same_entrant, schedule.pairings
    shares = own / np.where(variances > 0, variances, 1)[entrants]
    squares = shares * np.einsum("pst,pt->ps", same, shares) / np.maximum(tallies.counts - 1, 1)[:, None]
    inverse_freedom = np.clip(np.bincount(entrants.ravel(), squares.ravel()), 1e-9, 1)
    return np.where(variances > 0, stdtrit(1 / inverse_freedom, (1 + CONFIDENCE) / 2), 0)
