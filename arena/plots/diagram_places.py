"""Where the states of a diagram go, in inches."""

from typing import Any

import networkx as nx
import numpy as np

from arena.core.arrays import Floats

_SPACING, _CLOSEST = 1.9, 1.25
_FEW = 5


def way(angle: Any) -> Floats:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def place_states(graph: Any) -> dict[int, Floats]:
    """On a circle; or, where that untangles the arrows, each near its neighbours."""
    ring = _circle(graph)
    if len(graph) <= _FEW:
        return ring
    links = nx.Graph(graph)
    links.remove_edges_from(list(nx.selfloop_edges(links)))
    tangle = _crossings(links, ring)
    if not tangle or not nx.is_connected(links):
        return ring
    free = nx.kamada_kawai_layout(links, pos=ring)
    points = np.array(list(free.values()))
    closest = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)].min()
    # States that nearly coincide would need a far larger page than the circle.
    fits = _CLOSEST * np.ptp(points, axis=0).max() <= 1.3 * closest * np.ptp(list(ring.values()))
    if fits and _crossings(links, free) < tangle:
        return {state: place * _CLOSEST / closest for state, place in free.items()}
    return ring


def _circle(graph: Any) -> dict[int, Floats]:
    """Clockwise from the left in the order of a depth-first search, which keeps cycles short."""
    first = max(graph, key=lambda state: graph.nodes[state]["start"])
    order = list(dict.fromkeys([*nx.dfs_preorder_nodes(graph, first), *graph]))
    spacing = _SPACING * (1.2 if len(order) <= _FEW else 1 if len(order) <= 10 else 0.7)
    radius = spacing / (2 * np.sin(np.pi / max(len(order), 2)))
    return {state: radius * way(np.pi * (1 - 2 * place / len(order))) for place, state in enumerate(order)}


def _crossings(links: Any, places: dict[int, Floats]) -> int:
    """Of the straight lines between linked states."""
    starts, ends = np.array([[complex(*places[end]) for end in link] for link in links.edges] or [[0j, 0j]]).T
    left_of = [
        ((points - starts[:, None]) * (ends - starts).conj()[:, None]).imag for points in (starts, ends)
    ]
    parted = left_of[0] * left_of[1] < -1e-9
    return int((parted & parted.T).sum()) // 2
