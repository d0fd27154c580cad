"""Short cycles of outcomes whose mean payoff is near a target."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from arena.core.arrays import Floats
from arena.solvers import polygon
from arena.solvers.repeated.polytopes import Point

MAX_PERIOD = 5000
_FEW_OUTCOMES = 16
_ROUNDING = 1e-12

Cell = tuple[int, ...]


def find_cycle(
    outcomes: Mapping[Cell, Point], target: Point, minmax: Point, tolerance: float | None, short: int
) -> tuple[Cell, ...] | None:
    """A cycle that leaves each player at least half of what `target` gains over `minmax`, if there is one.

    It hits the target if a period up to `short` can. Otherwise it is the shortest within `tolerance`
    or, if that is None, the nearest of the short ones.
    """
    cells = {point: cell for cell, point in reversed(list(outcomes.items()))}
    points = list(cells) if len(cells) <= _FEW_OUTCOMES else list(polygon.convex_hull(cells))
    offsets = (np.array(points, dtype=object) - np.array(target, dtype=object)).astype(np.float64)
    room, scale = (
        np.array([float(t - v) / 2 for t, v in zip(target, minmax, strict=True)]),
        np.abs(offsets).max(axis=0),
    )
    periods, options = np.arange(1, MAX_PERIOD + 1), []
    for chosen, weights in _mixes(offsets / np.where(scale > 0, scale, 1)):
        counts = np.diff(np.round(periods[:, None] * np.cumsum(weights)), axis=1, prepend=0)
        misses = counts @ offsets[chosen] / periods[:, None]
        errors = np.abs(misses).max(axis=1)
        hits = (np.abs(misses) <= _ROUNDING * scale).all(axis=1) & (periods <= short)
        near = periods <= short if tolerance is None else errors <= tolerance
        ranks = np.select([hits, near, np.full(MAX_PERIOD, tolerance is None)], [0, 1, 2], 3)
        ranks[(misses < -room).any(axis=1)] = 3
        costs = np.where((ranks == 1) & (tolerance is None), errors * (1 + 1e-9 * periods), periods)
        best = np.lexsort((costs, ranks))[0]
        options.append(
            (ranks[best], costs[best], np.abs(offsets[chosen]).sum(), chosen, counts[best].tolist())
        )
    if not options or min(options)[0] == 3:
        return None
    *_, chosen, times = min(options)
    surplus = np.array([points[index] for index in chosen], dtype=object) - np.array(minmax, dtype=object)
    if (np.array(list(map(int, times)), dtype=object) @ surplus <= 0).any():  # the gain was only rounding
        return None
    # Each outcome is spread evenly, so that the running mean stays near the target.
    turns = sorted(
        ((turn + 0.5) / count, index)
        for index, count in zip(chosen, times, strict=True)
        for turn in range(int(count))
    )
    return tuple(cells[points[index]] for _, index in turns)


def _mixes(offsets: Floats) -> Iterator[tuple[list[int], Floats]]:
    """Each set of up to three points that the origin is a mix of, with the weights."""
    for size in (1, 2, 3):
        for chosen in map(list, itertools.combinations(range(len(offsets)), size)):
            system = np.vstack([offsets[chosen].T, np.ones(size)])
            weights, _, rank, _ = np.linalg.lstsq(system, [0.0, 0.0, 1.0])
            if rank == size and weights.min() > 0 and np.abs(system @ weights - [0, 0, 1]).max() <= 1e-9:
                yield chosen, weights / weights.sum()
