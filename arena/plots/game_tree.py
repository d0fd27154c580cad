"""A game tree, from left to right."""

import itertools
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch

from arena.core.errors import InputError
from arena.core.exact import spell
from arena.games.tree import GameTree
from arena.plots.style import GREY, INK, PALETTE
from arena.solvers.matrix.payoffs import spell_all

MOST_NODES = 400


def size(tree: GameTree) -> tuple[float, float]:
    depths, heights = _layout(tree)
    longest = max((len(move) for node in tree.nodes for move in node.moves), default=0)
    return min(2.5 + max(1.5, 0.4 + 0.1 * longest) * max(depths), 60), max(3, 1.4 + 0.3 * max(heights))


def draw(tree: GameTree, ax: Axes, behaviour: Sequence[Sequence[Any]] | None = None) -> None:
    """Nodes of an information set share a number and dashes. With `behaviour`, likelier moves are heavier."""
    depths, heights = _layout(tree)
    for index, node in enumerate(tree.nodes):
        x, y, place = depths[index], heights[index], node.information_set
        colour = GREY if place is None else _colour(tree.information_sets[place].seat)
        played = behaviour[place] if behaviour is not None and place is not None else None
        for move, child in enumerate(tree.children[index]):
            chance = node.chances[move] if node.chances else played[move] if played else None
            weight = 1.2 if played is None else 0.5 + 2.5 * float(played[move])
            ax.plot([x, x + 0.25, x + 1], [y, heights[child], heights[child]], color=colour, linewidth=weight)
            label = node.moves[move] + (f" {spell(chance)}" if chance is not None and 0 < chance < 1 else "")
            ax.annotate(
                label, (x + 0.28, heights[child]), (0, 3), textcoords="offset points", size=8, color=INK
            )
        if node.moves:
            ax.plot(x, y, "s" if place is None else "o", color=colour, markersize=11, zorder=3)
            if place is not None and len(tree.information_sets[place].nodes) > 1:
                ax.text(x, y, str(place + 1), color="white", size=7, weight="bold", ha="center", va="center")
        else:
            ax.text(x + 0.04, y, spell_all(node.payoffs), va="center", size=9, color=INK)
    for number, hidden in enumerate(tree.information_sets):
        style: dict[str, Any] = {
            "arrowstyle": "-",
            "linestyle": "--",
            "color": _colour(hidden.seat),
            "alpha": 0.7,
        }
        for pair in itertools.pairwise(hidden.nodes):
            start, end = ((depths[member], heights[member]) for member in pair)
            bend = min(0.4, (1 + 0.4 * (number % 3)) / (abs(end[1] - start[1]) or 1))
            ax.add_patch(FancyArrowPatch(start, end, connectionstyle=f"arc3,rad={bend}", **style))
    for player, name in enumerate(tree.players):
        ax.plot([], [], "o", color=_colour(player), label=name)
    if any(node.chances for node in tree.nodes):
        ax.plot([], [], "s", color=GREY, label="Chance")
    ax.set(xlim=(-0.2, max(depths) + 0.6), ylim=(max(heights) + 0.5, -0.8), title=tree.name)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4 if max(map(len, tree.players)) < 16 else 1)
    ax.set_axis_off()


def _colour(player: int) -> str:
    return PALETTE[player % len(PALETTE)]


def _layout(tree: GameTree) -> tuple[list[float], list[float]]:
    """Each end has a line of its own, and every other node lies midway between its first and last child."""
    if len(tree.nodes) > MOST_NODES:
        raise InputError(f"{tree.name} has {len(tree.nodes):,} nodes; a figure can show {MOST_NODES}")
    depths: list[float] = []
    for node in tree.nodes:
        depths.append(depths[node.parent] + 1 if depths else 0)
    heights = [count - 1.0 for count in itertools.accumulate(int(not node.moves) for node in tree.nodes)]
    for index, children in reversed(list(enumerate(tree.children))):
        if children:
            heights[index] = (heights[children[0]] + heights[children[-1]]) / 2
    return depths, heights
