"""The chance of each action as rationality grows."""

from itertools import cycle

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
            ax.plot(result.rationalities, chances, dashes, color=next(colours), label=f"{name}: {label}")
    ax.set(
        xlabel="Rationality", ylabel="Chance", ylim=(-0.02, 1.02), title=f"Logit equilibria of {game.name}"
    )
    if sum(game.shape) <= _MOST_NAMED:
        legend_beside(ax)
