"""A Bayes net's graph, with causes above their effects."""

import textwrap

import networkx as nx
from matplotlib.axes import Axes

from arena.learners.supervised.bayes_net import BayesNet
from arena.plots.style import GREY, PALE


def draw(result: BayesNet, ax: Axes) -> None:
    layers = dict(enumerate(nx.topological_generations(result.graph)))
    places = nx.multipartite_layout(result.graph, layers, align="horizontal")
    nx.draw_networkx(
        result.graph,
        places,
        ax=ax,
        labels={node: textwrap.fill(str(node), 20) for node in result.graph},
        node_size=2600,
        node_color=PALE,
        edge_color=GREY,
        font_size=9,
        arrowsize=15,
    )
    ax.margins(0.15)
    ax.invert_yaxis()
    ax.set_axis_off()
