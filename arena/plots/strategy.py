"""A machine's state diagram."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from arena.core.errors import InputError
from arena.engine.base import Strategy
from arena.games.reading import GameLike
from arena.plots.diagram import KEY, LABEL_POINTS, MAX_STATES, RADIUS, Diagram, along, lay_out
from arena.plots.style import GREY, INK
from arena.solvers.repeated.graphs import state_graph


def size(strategy: Strategy, **options: Any) -> tuple[float, float]:
    diagram = _diagram(strategy, **options)
    width, height = diagram.high - diagram.low
    return max(float(width) + 0.2, 4.0), float(height) + 0.9


def draw(strategy: Strategy, ax: Axes, game: GameLike | None = None, seat: int = 0) -> None:
    """`game` names the actions, and fits a strategy that is made for each game."""
    diagram = _diagram(strategy, game, seat)
    (left, bottom), (right, top) = diagram.low, diagram.high
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xticks=[], yticks=[], title=strategy.name)
    ax.spines[:].set_visible(False)
    ax.set_xlabel(f"{KEY}\n{textwrap.fill(diagram.key, 50)}".strip(), color=GREY, fontsize=LABEL_POINTS)
    centred: dict[str, Any] = {"ha": "center", "va": "center", "zorder": 4, "in_layout": False}
    for state in diagram.states:
        x, y = state.centre
        ax.add_patch(Circle((x, y), RADIUS, fc=state.colour, ec=INK, zorder=3))
        ax.text(x, y, state.label, fontsize=state.font_points, **centred)
    backing = {"fc": "white", "ec": "none", "pad": 1, "alpha": 0.9}
    head: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 12, "shrinkA": 0, "shrinkB": 0}
    for arrow in diagram.arrows:
        line, (x, y) = along(arrow.controls, np.linspace(0, 1, 41)), arrow.label_at
        ax.add_patch(FancyArrowPatch(path=Path(line[:-2]), arrowstyle="-", color=GREY))
        ax.add_patch(FancyArrowPatch(tuple(line[-4]), tuple(line[-1]), color=GREY, **head))
        ax.text(x, y, arrow.label, fontsize=LABEL_POINTS, bbox=backing, **centred)


def _diagram(strategy: Strategy, game: GameLike | None = None, seat: int = 0) -> Diagram:
    count = getattr(strategy, "state_count", 0)
    graph = state_graph(strategy, game, seat) if count <= MAX_STATES else None
    if graph is None or len(graph) > MAX_STATES:
        raise InputError(
            f"{strategy.name} has {len(graph or range(count)):,} states, and a diagram holds {MAX_STATES}; "
            "solvers.minimise may shrink it, and solvers.state_graph gives the graph"
        )
    return lay_out(graph)
