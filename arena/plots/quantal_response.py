"""The chance of each action as rationality grows."""

from itertools import cycle
from typing import Any

from matplotlib.axes import Axes

from arena.plots.parts import (
    legend_beside,
)
from arena.plots.style import DASHES, PALETTE
from arena.solvers.matrix.logit import QuantalResponse

_MOST_NAMED = 16


def draw(result: QuantalResponse, ax: Axes) -> None:
    game = result.game
    colours = cycle(PALETTE)
    for name, labels, path, dashes in zip(game.players, game.actions, result.path, cycle(DASHES)):
        for label, chances in zip(labels, path.T, strict=True):
            # Wide and pale for the first player, since in a symmetric game the others' lines lie on top.
            width, alpha = (5, 0.45) if dashes == DASHES[0] else (1.5, 1)
            look: dict[str, Any] = {
                "color": next(colours),
                "lw": width,
                "alpha": alpha,
                "label": f"{name}: {label}",
            }
            ax.plot(result.rationalities, chances, dashes, **look)
    ax.set(
        xlabel="Rationality", ylabel="Chance", ylim=(-0.02, 1.02), title=f"Logit equilibria of {game.name}"
    )
    if sum(game.shape) <= _MOST_NAMED:
        legend_beside(ax)
