"""The chance of each action as rationality grows."""

from matplotlib.axes import Axes

from arena.plots.style import PALETTE
from arena.solvers.matrix.logit import QuantalResponse

_DASHES = ("-", "--", ":", "-.")
_MOST_NAMED = 16


def draw(result: QuantalResponse, ax: Axes) -> None:
    game = result.game
    for player, (name, labels, path) in enumerate(zip(game.players, game.actions, result.path, strict=True)):
        for action, label in enumerate(labels):
            colour, dashes = PALETTE[action % len(PALETTE)], _DASHES[player % len(_DASHES)]
            ax.plot(result.rationalities, path[:, action], dashes, color=colour, label=f"{name}: {label}")
    ax.set(
        xlabel="Rationality", ylabel="Chance", ylim=(-0.02, 1.02), title=f"Logit equilibria of {game.name}"
    )
    if sum(game.shape) <= _MOST_NAMED:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
