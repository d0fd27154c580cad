"""A Bayes net's graph, with causes above their effects."""

import textwrap

import networkx as nx
from matplotlib.axes import Axes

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
        arrow = {
            "arrowstyle": "-|>",
            "color": GREY,
            "connectionstyle": f"arc3,rad={0.5 * (end[1] > start[1] + 1)}",
        }
        ends = {"patchA": cause.get_bbox_patch(), "patchB": effect.get_bbox_patch()}
        ax.annotate("", end, start, arrowprops=arrow | ends, zorder=4)
    ax.set(xlim=(0, 1), ylim=(len(layers) - 0.5, -0.5))
    ax.set_axis_off()
