"""The best-response diagram."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from arena.core.exact import spell
from arena.plots import game as table
from arena.plots.mixes import draw_profiles, profiles_size
from arena.plots.style import BLUE, INK, ORANGE
from arena.solvers.matrix.equilibrium import SHOWN, Equilibria

# As a share of the axis, with a little to spare.
_DIGIT_WIDTH = 0.026


def size(result: Equilibria) -> tuple[float, float]:
    game = result.game
    if game.shape == (2, 2):
        return 5.2, 6
    if table.fits(game):
        return table.size(game)
    return profiles_size(game, _profiles(result))


def draw(result: Equilibria, ax: Axes) -> None:
    """Curves for a 2x2 game, a marked table for a larger one, and otherwise the equilibria's strategies."""
    if result.game.shape == (2, 2):
        _draw_curves(result, ax)
    elif table.fits(result.game):
        _draw_table(result, ax)
    else:
        draw_profiles(result.game, _profiles(result), ax)
        ax.set_title(
            f"{'' if result.complete and len(result) <= SHOWN else 'Some '}Nash equilibria of {result.game.name}"
        )


def _profiles(result: Equilibria) -> dict[str, Any]:
    return {
        f"Equilibrium {number}": found.strategies for number, found in enumerate(result.equilibria[:SHOWN], 1)
    }


def _draw_curves(result: Equilibria, ax: Axes) -> None:
    game = result.game
    for player, (payoffs, colour, width) in enumerate(
        ((game.exact[0], BLUE, 6), (game.exact[1].T, ORANGE, 2.5))
    ):
        label, edge = f"{game.players[player]}'s best responses", payoffs[0] - payoffs[1]
        if any(edge):
            ax.plot(*_curve(edge)[:: 1 - 2 * player], color=colour, linewidth=width, label=label)
        else:
            ax.add_patch(Rectangle((0, 0), 1, 1, color=colour, alpha=0.25, label=label))
    points = np.array([[float(mix[0]) for mix in found.strategies] for found in result])
    for members in (convex for part in result.components for convex in part.convex_sets if len(convex) == 2):
        ax.plot(*points[list(members)].T, color=INK, linewidth=3.5)
    ax.scatter(
        points[:, 0], points[:, 1], s=90, color=INK, edgecolor="white", zorder=3, label="Nash equilibria"
    )
    for player, axis in enumerate((ax.xaxis, ax.yaxis)):
        ticks: list[Any] = []
        for tick in [*(found.strategies[player][0] for found in result if not found.pure), 0, 1]:
            ticks += [tick] * all(_are_apart(tick, other) for other in ticks)
        axis.set_ticks(list(map(float, ticks)), list(map(spell, ticks)))
        axis.set_label_text(f"Chance that {game.players[player]} plays {game.actions[player][0]}")
    ax.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), aspect="equal", title=game.name)
    ax.grid()
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4.5)


def _are_apart(tick: Any, other: Any) -> bool:
    return bool(abs(tick - other) >= _DIGIT_WIDTH * (1 + len(spell(tick) + spell(other)) / 2))


def _curve(edge: Sequence[Any]) -> tuple[list[float], list[float]]:
    """(Own, other's) chances of the first action along the best responses, given its edge against each action."""
    at_one, at_zero = edge
    if at_one * at_zero > 0:
        return [float(at_one > 0)] * 2, [0.0, 1.0]
    tie, rising = float(at_zero / (at_zero - at_one)), float(at_one > at_zero)
    return [1 - rising, 1 - rising, rising, rising], [0.0, tie, tie, 1.0]


def _draw_table(result: Equilibria, ax: Axes) -> None:
    game = result.game
    mixed = np.zeros(game.shape, dtype=bool)
    for found in result:
        mixed[np.ix_(*found.supports)] |= not found.pure
    table.draw_table(game, ax, mixed, "in a mixed one")
