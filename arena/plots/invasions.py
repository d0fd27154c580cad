"""The invasion graph, the heat map of fixation, or the rare-mutation shares."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from arena.core.arguments import one_of
from arena.plots.bars import bars_size, draw_bars
from arena.plots.heat_map import draw_heat_map, heat_map_size
from arena.plots.style import BLUE, GREY, INK
from arena.tournaments.evolution.invading import Invasions

_MOST_NODES = 12
_LONGEST_LINE = 16


def size(result: Invasions, kind: str = "graph") -> tuple[float, float]:
    if kind == "graph":
        return 7.5, 6.4
    return heat_map_size(result.fixation) if kind == "fixation" else bars_size(result.stationary)


def draw(result: Invasions, ax: Axes, kind: str = "graph") -> None:
    """`kind` is "graph", "fixation" or "stationary"."""
    title = result.method
    if one_of(kind, "kind", ["graph", "fixation", "stationary"]) == "graph":
        _draw_graph(result, ax)
        title += "\nShare of the time when mutants are rare"
        title += f"; the top {_MOST_NODES} of {len(result.names)}" * (len(result.names) > _MOST_NODES)
    elif kind == "fixation":
        draw_heat_map(result.fixation, ax, f"Chance of fixation (by drift, {1 / result.size:.3g})")
        ax.set(xlabel="Resident", ylabel="Mutant")
    else:
        draw_bars(result.stationary, ax, "Share of the time when mutants are rare")
    ax.set_title(title)


def _draw_graph(result: Invasions, ax: Axes) -> None:
    shares = result.stationary.nlargest(_MOST_NODES)
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(shares)) / len(shares)
    places = dict(zip(shares.index, np.column_stack([np.cos(angles), np.sin(angles)]), strict=True))
    radii = 4 + 16 * shares**0.5
    for name, (x, y) in places.items():
        ax.plot(x, y, "o", color=BLUE, markersize=2 * radii[name], zorder=3)
        ax.annotate(
            f"{textwrap.fill(name, _LONGEST_LINE)}\n{shares[name]:.1%}",
            (x, y),
            (x * (radii[name] + 5), y * (radii[name] + 5)),
            textcoords="offset points",
            ha="center" if abs(x) < 0.1 else "left" if x > 0 else "right",
            va="center" if abs(y) < 0.3 else "bottom" if y > 0 else "top",
            fontsize="small",
        )
    for resident, mutant, edge in result.graph.subgraph(places).edges(data=True):
        if edge["neutral"] and resident > mutant and result.graph.has_edge(mutant, resident):
            continue
        arrow = FancyArrowPatch(
            places[resident],
            places[mutant],
            arrowstyle="-" if edge["neutral"] else "-|>",
            connectionstyle=f"arc3,rad={0 if edge['neutral'] else 0.08}",
            linestyle=":" if edge["neutral"] else "-",
            linewidth=1 if edge["neutral"] else 0.4 + 2.2 * edge["fixation"],
            color=GREY if edge["neutral"] else INK,
            mutation_scale=12,
            shrinkA=radii[resident] + 2,
            shrinkB=radii[mutant] + 2,
        )
        ax.add_patch(arrow)
    key = [Line2D([], [], color=INK, marker=">"), Line2D([], [], color=GREY, linestyle=":")]
    meanings = ["to a favoured mutant; thicker is likelier", "neutral drift"]
    ax.legend(key, meanings, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
    ax.set(xlim=(-1.5, 1.5), ylim=(min(y for _, y in places.values()) - 0.5, 1.5), aspect="equal")
    ax.set_axis_off()
