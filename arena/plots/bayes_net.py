"""A Bayes net's graph, with causes above their effects."""

import textwrap
from typing import Any

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from arena.learners.supervised.bayes_net import BayesNet
from arena.plots.style import GREY, PALE


def size(result: BayesNet) -> tuple[float, float]:
    layers = list(nx.topological_generations(result.graph))
    return 1.5 + 1.5 * max(map(len, layers), default=1), 0.5 + 1.1 * len(layers)


def draw(result: BayesNet, ax: Axes) -> None:
    layers = list(nx.topological_generations(result.graph))
    box, names = {"boxstyle": "round,pad=0.5", "fc": PALE, "ec": GREY}, {}
    for depth, layer in enumerate(layers):
        for place, node in enumerate(layer):
            words = textwrap.fill(str(node), 16)
            names[node] = ax.text(
                (place + 0.5) / len(layer), depth, words, ha="center", va="center", bbox=box
            )
    for edge in result.graph.edges:
        cause, effect = (names[node] for node in edge)
        start, end = cause.get_position(), effect.get_position()
        # An arrow that skips a layer bends, or it could hide behind the node between.
        bend = f"arc3,rad={0.5 * (end[1] > start[1] + 1)}"
        ends: dict[str, Any] = {"patchA": cause.get_bbox_patch(), "patchB": effect.get_bbox_patch()}
        look: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 12, "color": GREY, "zorder": 4}
        ax.add_patch(FancyArrowPatch(start, end, connectionstyle=bend, **ends, **look))
    ax.set(xlim=(0, 1), ylim=(len(layers) - 0.5, -0.5))
    ax.set_axis_off()
