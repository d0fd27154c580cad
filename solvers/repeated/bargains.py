"""Fair points of an enforceable region, measured from the minmax point."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.arrays import Floats
from arena.core.errors import SolverError
from arena.solvers import polygon
from arena.solvers.lp import maximise
from arena.solvers.repeated.polytopes import Point, Vertices


def bargaining_point(region: Vertices, threat: Sequence[Any]) -> Point:
    """The point with the greatest product of gains (Nash 1950). Players who cannot gain are left out."""
    gains = np.array(region, dtype=object) - np.array(threat, dtype=object)
    if len(threat) > 2:
        return _by_search(gains.astype(np.float64), threat)
    candidates = list(gains)
    for start, end in zip(gains, np.roll(gains, -1, axis=0), strict=True):
        dx, dy = end - start
        if dx * dy < 0:
            share = -(dx * start[1] + dy * start[0]) / (2 * dx * dy)
            candidates += [start + share * (end - start)] * (0 < share < 1)
    best = max(candidates, key=lambda gain: (math.prod(gain), sum(gain)))
    return tuple(best + threat)


def egalitarian_point(region: Vertices, threat: Sequence[Any]) -> Point:
    """The point with the greatest least gain; among several, the one with the greatest total.

    Some point of `region` must be at or above `threat`.
    """
    gains = np.array(region, dtype=object) - np.array(threat, dtype=object)
    if len(threat) == 2:
        moved = polygon.convex_hull(gains.tolist())
        best = max([*moved, *polygon.clip(moved, (1, -1), 0)], key=lambda gain: (min(gain), sum(gain)))
        return best[0] + threat[0], best[1] + threat[1]
    count, players = gains.shape
    rows = [*([*-gain, 1] for gain in gains.T), [1] * count + [0]]
    least = maximise([0] * count + [1], rows, [0] * players + [1]).value
    weights = maximise(gains.sum(axis=1), [row[:-1] for row in rows], [-least] * players + [1]).point
    return tuple(np.array(weights, dtype=object) @ gains + threat)


def _by_search(gains: Floats, threat: Sequence[Any]) -> Point:
    """In floats, over mixes of a few vertices, which the most promising other one joins until none would help."""
    able = gains.max(axis=0) > 0
    scaled = gains[:, able] / gains.max(axis=0)[able]
    chosen = sorted({0, *scaled.argmax(axis=0).tolist()})
    while True:
        weights = _best_mix(scaled[chosen])
        slopes = scaled @ (1 / (weights @ scaled[chosen])) - able.sum()
        if slopes.max() <= 1e-10 or slopes.argmax() in chosen:
            break
        chosen.append(int(slopes.argmax()))
    if slopes.max() > 1e-5:
        raise SolverError("the search for the bargaining point did not converge; rescale the payoffs")
    best = weights @ gains[chosen]
    return tuple(float(level) + float(f"{gain:.9g}") for level, gain in zip(threat, best, strict=True))


def _best_mix(gains: Floats) -> Floats:
    """The weights of the rows that give the greatest product."""
    from scipy.optimize import minimize

    count, players = gains.shape

    def loss(weights: Any) -> tuple[float, Any]:
        # With the weights priced at the number of players, they sum to one at the optimum.
        shares = np.maximum(weights @ gains, 1e-12)
        return float(players * weights.sum() - np.log(shares).sum()), players - gains @ (1 / shares)

    if count == 1:
        return np.ones(1)
    options: Any = {"ftol": 1e-15, "maxiter": 1000}
    found = minimize(
        loss, np.full(count, 1 / count), jac=True, bounds=[(0, 1)] * count, method="SLSQP", options=options
    )
    weights: Floats = found.x / found.x.sum()
    return weights
