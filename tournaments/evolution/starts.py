"""Who is there at first: shares, head counts, or a strategy for each node."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.core.arguments import float_array
from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import InputError
from arena.tournaments.evolution.networks import Network
from arena.tournaments.evolution.payoffs import PayoffTable


def start_shares(payoffs: PayoffTable, start: Any) -> list[Floats]:
    """The shares of each population. With two, `start` has a part for each."""
    if start is None or len(payoffs.names) == 1:
        return [_shares(payoffs, start, population) for population in range(len(payoffs.names))]
    if not isinstance(start, list | tuple | np.ndarray) or len(start) != 2:
        raise InputError(f"start is {start!r:.60}; there are two populations, so give a start for each")
    return [_shares(payoffs, part, population) for population, part in enumerate(start)]


def start_counts(payoffs: PayoffTable, start: Any, size: int, mutating: bool) -> Ints:
    """Head counts nearest to the shares. The largest remainders are rounded up."""
    exact = start_shares(payoffs, start)[0] * size
    counts: Ints = np.floor(exact).astype(np.int64)
    counts[np.argsort(counts - exact, kind="stable")[: size - counts.sum()]] += 1
    if not mutating and len(lost := np.flatnonzero((exact > 0) & (counts == 0))):
        raise InputError(
            f"the starting share of {payoffs.names[0][lost[0]]} is less than one of {size:,} individuals, so it "
            "would never appear; raise the size or its share, or allow mutation"
        )
    return counts


def start_layout(payoffs: PayoffTable, layout: Any, network: Network) -> Ints:
    """Each node's strategy, from a mapping by node or from an array in node order or the lattice's shape."""
    if isinstance(layout, Mapping):
        if missing := [node for node in network.nodes if node not in layout]:
            raise InputError(f"layout has no strategy for node {missing[0]!r}; give one for every node")
        layout = [layout[node] for node in network.nodes]
    cells = np.asarray(layout, dtype=None if isinstance(layout, np.ndarray) else object)
    shape = network.lattice.shape if network.lattice else (network.size,)
    if cells.shape not in (shape, (network.size,)):
        raise InputError(f"layout has shape {cells.shape}; give a strategy for each node, in shape {shape}")
    listed = cells.ravel().tolist()
    places = {cell: payoffs.index(cell, "a strategy in layout") for cell in set(listed)}
    return np.array([places[cell] for cell in listed])


def _shares(payoffs: PayoffTable, start: Any, population: int) -> Floats:
    count = len(payoffs.names[population])
    weights: Array
    if start is None:
        weights = np.ones(count)
    elif isinstance(start, list | tuple | np.ndarray):
        weights = float_array(start, "start")
        if weights.shape != (count,):
            raise InputError(f"start has shape {weights.shape}; give a share for each of {count} strategies")
    else:
        named = dict(start.items()) if hasattr(start, "items") else {start: 1}
        places = [payoffs.index(name, "a strategy in start", population) for name in named]
        weights = np.bincount(np.array(places, int), float_array(list(named.values()), "start"), count)
    if (weights < 0).any() or not weights.any():
        raise InputError(f"start is {start!r:.60}; give shares or counts that are 0 or more, and not all 0")
    return np.asarray(weights / weights.sum())
