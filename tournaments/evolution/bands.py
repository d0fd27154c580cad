"""Drawing a node by fitness in a time that does not depend on the number of nodes.

This is composition and rejection (Slepoy, Thompson and Plimpton 2008). Nodes are lined up in bands,
each half as fit as the one before. A proposal takes a band and a place in it, and stands or falls by
the node's fitness over the band's highest.

`bands` is (members, places, starts, sums): the nodes in line, each node's place, where each band
starts, and the running sums of the bands' weights. A node's depth is log2(highest possible fitness / its own).
"""

from typing import Any

import numpy as np

from arena.core.arrays import Floats
from arena.jit.kernels import helper

# The weights of more would not all show in a float's sum.
MOST_BANDS = 48


@helper
def _room(members: int) -> int:
    """The power of two that holds them. It seldom changes, and so proposals can be foreseen."""
    mask = members - 1
    for shift in (1, 2, 4, 8, 16):
        mask |= mask >> shift
    return mask + 1


@helper
def _weigh(starts: Any, sums: Floats) -> None:
    total, highest = 0.0, 1.0
    for band in range(len(sums)):
        total += highest * _room(starts[band + 1] - starts[band])
        sums[band], highest = total, highest / 2


@helper
def line_up(bands: Any, depths: Floats) -> None:
    members, places, starts, sums = bands
    for band in range(len(starts)):
        starts[band] = 0
    for node in range(len(depths)):
        starts[int(depths[node])] += 1
    for band in range(len(sums)):
        starts[band + 1] += starts[band]
    for node in range(len(depths)):
        starts[int(depths[node])] -= 1
        places[node] = starts[int(depths[node])]
        members[places[node]] = node
    _weigh(starts, sums)


@helper
def move(bands: Any, node: int, band: int) -> None:
    """Put a node in this band, by trading places with the last or first of each band on its way."""
    members, places, starts, sums = bands
    place = places[node]
    if starts[band] <= place < starts[band + 1]:
        return
    old = 0
    while starts[old + 1] <= place:
        old += 1
    way = 1 if band > old else -1
    for passed in range(old, band, way):
        border = passed + (way > 0)
        end = starts[border] - (way > 0)
        starts[border] -= way
        if end != place:
            members[place] = members[end]
            places[members[end]], place = place, end
    members[place], places[node] = node, place
    left, joined = starts[old + 1] - starts[old], starts[band + 1] - starts[band] - 1
    if left & (left - 1) == 0 or joined & (joined - 1) == 0:
        _weigh(starts, sums)


@helper
def propose(bands: Any, chance: float, bits: int) -> Any:
    """A place in the line, or -1 for the empty part of a band's room."""
    _, _, starts, sums = bands
    band, point = 0, chance * sums[-1]
    while band < len(sums) - 1 and sums[band] <= point:
        band += 1
    members = starts[band + 1] - starts[band]
    # Counted from the start of the line and not of the band, so a band that shifts proposes the same node.
    offset = (bits - starts[band]) & (_room(members) - 1)
    return starts[band] + offset if offset < members else -1


@helper
def stands(depth: float, chance: float) -> Any:
    return chance < 0.5 or chance < np.exp2(int(depth) - depth)
