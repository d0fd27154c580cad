"""Fair points of an enforceable region, measured from the minmax point."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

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
    """The point with the greatest least gain; among several, the one with the greatest total."""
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


def _by_search(gains: Any, threat: Sequence[Any]) -> Point:
    """In floats, over the weights of the vertices."""
    from scipy.optimize import minimize

    able = gains.max(axis=0) > 0
    scaled, count = gains[:, able] / gains.max(axis=0)[able], len(gains)

    def loss(weights: Any) -> tuple[float, Any]:
        shares = np.maximum(weights @ scaled, 1e-12)
        return float(able.sum() * weights.sum() - np.log(shares).sum()), able.sum() - scaled @ (1 / shares)

    # With the weights priced at the number of players, they sum to one at the optimum.
    options: Any = {"ftol": 1e-15, "maxiter": 1000}
    found = minimize(
        loss, np.full(count, 1 / count), jac=True, bounds=[(0, 1)] * count, method="SLSQP", options=options
    )
    weights = found.x / found.x.sum()
    if loss(weights)[1].min() < -1e-5:
        raise SolverError("the search for the bargaining point did not converge; rescale the payoffs")
    return tuple(
        float(level) + float(f"{gain:.9g}") for level, gain in zip(threat, weights @ gains, strict=True)
    )
