"""Where the parts of a machine's state diagram go, in inches. Figures and the report both draw it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.colors import to_hex, to_rgb

from arena.core.arrays import Floats
from arena.plots.diagram_places import place_states, way
from arena.plots.style import ORANGE, PALE, SKY
from arena.solvers.repeated.graphs import spell_chance

MAX_STATES = 40
RADIUS, LABEL_POINTS = 0.33, 8
KEY = "Circles: what it plays. Arrows: my move/their move, * for any."
_MARGIN = 0.15
_LONGEST_LINE = 14
_LETTER = np.array([0.62, 1.3]) * LABEL_POINTS / 72
_SHARES = np.array([0.5, 0.35, 0.65, 0.25, 0.75, 0.15, 0.42, 0.58])
_ALONG = np.linspace(0, 1, 25)
_TURNS = np.array(sorted(range(-11, 13), key=abs)) * np.pi / 12


@dataclass(frozen=True)
class State:
    centre: Floats
    label: str
    colour: str

    @property
    def font_points(self) -> float:
        longest = max(map(len, self.label.split("\n")))
        return 12 if len(self.label) < 4 else min(LABEL_POINTS, max(5, 70 / longest))


@dataclass(frozen=True)
class Arrow:
    """A cubic Bezier curve by its four `controls`, and the centre of its label."""

    controls: Floats
    label: str
    label_at: Floats


@dataclass(frozen=True)
class Diagram:
    """`key` spells out the actions. `low` and `high` are the corners of a box that holds all of it."""

    states: list[State]
    arrows: list[Arrow]
    key: str
    low: Floats
    high: Floats


def lay_out(graph: Any) -> Diagram:
    """The diagram of a graph from `solvers.state_graph`."""
    places, arrows, low, high = _arrange(tuple(graph.nodes(data="start")), tuple(graph.edges(data="label")))
    states = [
        State(places[state], facts["label"], _colour(facts["play"])) for state, facts in graph.nodes.items()
    ]
    return Diagram(states, arrows, ", ".join(graph.graph["key"]), low, high)


@lru_cache(maxsize=64)  # the machines of one family differ only in what their states play
def _arrange(
    starts: tuple[tuple[int, float], ...], edges: tuple[tuple[int, int, str], ...]
) -> tuple[dict[int, Floats], list[Arrow], Floats, Floats]:
    graph: Any = nx.DiGraph()
    graph.add_nodes_from((state, {"start": chance}) for state, chance in starts)
    graph.add_weighted_edges_from(edges, weight="label")
    places = place_states(graph)
    boxes = np.array([[centre - RADIUS, centre + RADIUS] for centre in places.values()])
    arrows = []
    for controls, words, shares in _curves(graph, places):
        box = _free_box(words, along(controls, shares), boxes)
        boxes = np.concatenate([boxes, box[None]])
        arrows.append(Arrow(controls, words, box.mean(axis=0)))
    reach = np.concatenate([*boxes, *(along(arrow.controls, _SHARES) for arrow in arrows)])
    return places, arrows, reach.min(axis=0) - _MARGIN, reach.max(axis=0) + _MARGIN


def _curves(graph: Any, places: dict[int, Floats]) -> Iterator[tuple[Floats, str, Floats]]:
    """Each arrow's controls, its words, and the shares of the way along it where they may go."""
    centres = np.array(list(places.values()))
    arcs = {
        (a, b): _arc(places[a], places[b], centres, graph.has_edge(b, a)) for a, b in graph.edges if a != b
    }
    drawn = np.concatenate([centres, *(along(arc, _ALONG) for arc in arcs.values())])
    for state, start in graph.nodes(data="start"):
        here = places[state]
        if state in graph[state]:
            outward = np.arctan2(here[1], here[0]) if len(graph) > 2 else np.pi / 2
            arcs[state, state] = _loop(here, _free_angle(here, outward, drawn))
            drawn = np.concatenate([drawn, along(arcs[state, state], _ALONG)])
        if start:
            line = here + np.linspace(2.6, 1, 4)[:, None] * RADIUS * way(_free_angle(here, np.pi, drawn))
            yield line, "start" if start == 1 else f"start {spell_chance(start)}", np.zeros(1)
        for _, target, label in graph.edges(state, data="label"):
            words = label.replace(", ", "\n") if len(label) > _LONGEST_LINE else label
            yield arcs[state, target], words, _SHARES[:1] if target == state else _SHARES


def along(controls: Floats, shares: Floats) -> Floats:
    """The points at these shares of the way along a curve."""
    t = shares[:, None]
    points: Floats = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ controls
    return points


def _free_box(words: str, centres: Floats, taken: Floats) -> Floats:
    """A label's corners, at the first of `centres` where it covers least."""
    lines = words.split("\n")
    half = _LETTER * [max(map(len, lines)), len(lines)] / 2 + 0.02
    boxes = np.stack([centres - half, centres + half], axis=1)
    shared = np.minimum(boxes[:, None, 1], taken[:, 1]) - np.maximum(boxes[:, None, 0], taken[:, 0])
    best: Floats = boxes[shared.clip(0).prod(axis=2).sum(axis=1).argmin()]
    return best


def _free_angle(centre: Floats, wished: float, drawn: Floats) -> float:
    """The way out of a state that is nearest to `wished`, of those with room beside what is `drawn`."""
    angles = wished + _TURNS
    room = np.linalg.norm(centre + 2.2 * RADIUS * way(angles)[:, None] - drawn, axis=2).min(axis=1)
    return float(angles[room.clip(max=1.7 * RADIUS).argmax()])


def _colour(play: Any) -> str:
    """Blue for the first of two actions and orange for the second."""
    if np.size(play) != 2:
        return PALE
    return to_hex(tuple(0.45 + 0.55 * np.clip(np.ravel(play) @ [to_rgb(SKY), to_rgb(ORANGE)], 0, 1)))


def _arc(start: Floats, end: Floats, centres: Floats, two_way: bool) -> Floats:
    """It bends as little as keeps it clear of other states, and to its left if another arc comes back."""
    dx, dy = end - start
    others = centres[(centres != start).any(axis=1) & (centres != end).any(axis=1)]
    tries = []
    for depth in (0.45, 0.8, 0.25, 1.2, 1.7) if two_way else (0.2, -0.2, 0.6, -0.6, 1.1, -1.1, 1.7, -1.7):
        bend = (start + end) / 2 + depth * np.array([-dy, dx]) / np.hypot(dx, dy)
        first, last = (at + RADIUS * (bend - at) / np.hypot(*(bend - at)) for at in (start, end))
        arc = np.array([first, (first + 2 * bend) / 3, (last + 2 * bend) / 3, last])
        room = np.linalg.norm(along(arc, _ALONG)[:, None] - others, axis=2).min(initial=np.inf)
        if room > 1.35 * RADIUS:
            return arc
        tries.append((room, arc))
    return max(tries, key=lambda each: each[0])[1]


def _loop(centre: Floats, outward: float) -> Floats:
    steps = [(1, 0.4), (3.3, 0.5), (3.3, -0.5), (1, -0.4)]
    return np.array([centre + reach * RADIUS * way(outward + turn) for reach, turn in steps])
