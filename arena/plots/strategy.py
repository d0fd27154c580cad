"""A machine's state diagram."""

from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.engine.base import Strategy
from arena.games.reading import GameLike
from arena.plots.style import GREY, INK, ORANGE, PALE, SKY
from arena.solvers.repeated.graphs import spell_chance, state_graph

MAX_STATES = 40
# Lengths are in inches.
_RADIUS, _SPACING, _MARGIN = 0.33, 1.9, 1.25


def size(strategy: Strategy, **options: Any) -> tuple[float, float]:
    width, height = np.ptp(list(_layout(_graph(strategy, **options)).values()), axis=0) + 2 * _MARGIN
    return max(float(width), 4.0), float(height) + 0.6


def draw(strategy: Strategy, ax: Axes, game: GameLike | None = None, seat: int = 0) -> None:
    """`game` names the actions, and fits a strategy that is made for each game."""
    graph = _graph(strategy, game, seat)
    places = _layout(graph)
    corners = np.array(list(places.values()))
    (left, bottom), (right, top) = corners.min(axis=0) - _MARGIN, corners.max(axis=0) + _MARGIN
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xticks=[], yticks=[], title=strategy.name)
    ax.spines[:].set_visible(False)
    ax.set_xlabel("Circles: what it plays. Arrows: my move/their move, * for any.", color=GREY, fontsize=8)
    curves = []
    for state, facts in graph.nodes.items():
        dx, dy = places[state] - corners.mean(axis=0)
        outward = np.arctan2(dy, dx) if len(graph) > 2 else np.pi / 2
        ax.add_patch(Circle(tuple(places[state]), _RADIUS, fc=_colour(facts["play"]), ec=INK, zorder=3))
        ax.text(
            places[state][0],
            places[state][1],
            facts["label"],
            ha="center",
            va="center",
            fontsize=12 if len(facts["label"]) < 4 else 8,
            zorder=4,
        )
        if facts["start"]:
            way = _way(np.pi if len(graph) < 3 and state == 0 else outward - np.pi / 2 + 0.3)
            line = places[state] + np.linspace(2.4, 1, 20)[:, None] * _RADIUS * way
            curves.append(
                (line, "start" if facts["start"] == 1 else f"start {spell_chance(facts['start'])}", [0])
            )
        for target, edge in graph[state].items():
            if target == state:
                curves.append((_loop(places[state], outward), edge["label"], [20]))
            else:
                curves.append(
                    (_arc(places[state], places[target]), edge["label"], [20, 14, 26, 10, 30, 6, 17, 23])
                )
    for line, _, _ in curves:
        ax.add_patch(FancyArrowPatch(path=Path(line[:-2]), arrowstyle="-", color=GREY))
        ax.add_patch(
            FancyArrowPatch(
                tuple(line[-4]),
                tuple(line[-1]),
                arrowstyle="-|>",
                mutation_scale=12,
                color=GREY,
                shrinkA=0,
                shrinkB=0,
            )
        )
    _label(ax, curves)


def _graph(strategy: Strategy, game: GameLike | None = None, seat: int = 0) -> Any:
    count = getattr(strategy, "state_count", 0)
    graph = state_graph(strategy, game, seat) if count <= MAX_STATES else None
    if graph is None or len(graph) > MAX_STATES:
        raise InputError(
            f"{strategy.name} has {len(graph or range(count)):,} states, and a diagram holds {MAX_STATES}; "
            "solvers.minimise may shrink it, and solvers.state_graph gives the graph"
        )
    return graph


def _layout(graph: Any) -> dict[int, Floats]:
    """On a circle, clockwise from the left in the order of a depth-first search, which keeps cycles short."""
    first = max(graph, key=lambda state: graph.nodes[state]["start"])
    order = list(dict.fromkeys([*nx.dfs_preorder_nodes(graph, first), *graph]))
    spacing = _SPACING * (1.2 if len(order) <= 5 else 1 if len(order) <= 10 else 0.7)
    radius = spacing / (2 * np.sin(np.pi / max(len(order), 2)))
    return {state: radius * _way(np.pi * (1 - 2 * place / len(order))) for place, state in enumerate(order)}


def _way(angle: float) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])


def _colour(play: Any) -> Any:
    """Blue for the first of two actions and orange for the second."""
    if np.shape(play) != (2,):
        return PALE
    return tuple(0.45 + 0.55 * np.clip(np.array(play) @ [to_rgb(SKY), to_rgb(ORANGE)], 0, 1))


def _bezier(*controls: Floats) -> Floats:
    along, points = np.linspace(0, 1, 41)[:, None, None], np.array(controls)[None]
    while points.shape[1] > 1:
        points = (1 - along) * points[:, :-1] + along * points[:, 1:]
    return points[:, 0]


def _arc(start: Floats, end: Floats) -> Floats:
    dx, dy = end - start
    bend = (start + end) / 2 + 0.45 * np.array([-dy, dx]) / np.hypot(dx, dy)
    first, last = (at + _RADIUS * (bend - at) / np.linalg.norm(bend - at) for at in (start, end))
    return _bezier(first, bend, last)


def _loop(centre: Floats, outward: float) -> Floats:
    steps = [(1, 0.4), (3.3, 0.5), (3.3, -0.5), (1, -0.4)]
    return _bezier(*(centre + reach * _RADIUS * _way(outward + turn) for reach, turn in steps))


def _label(ax: Axes, curves: list[tuple[Floats, str, list[int]]]) -> None:
    """Each label takes the first of its places along its curve that is free."""
    figure: Any = ax.figure
    figure.draw_without_rendering()
    taken: list[Bbox] = []
    for line, words, places in curves:
        box = {"fc": "white", "ec": "none", "pad": 1, "alpha": 0.9}
        text = ax.text(
            0,
            0,
            words.replace("), ", ")\n"),
            ha="center",
            va="center",
            fontsize=8,
            bbox=box,
            zorder=5,
        )
        text.set_in_layout(False)
        for place in places:
            text.set_position(tuple(line[place]))
            if not text.get_window_extent().padded(2).count_overlaps(taken):
                break
        taken.append(text.get_window_extent())
