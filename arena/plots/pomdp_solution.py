"""A controller's value over beliefs, as the upper edge of its alpha vectors."""

import numpy as np
from matplotlib.axes import Axes

from arena.plots.parts import (
    legend_beside,
)
from arena.plots.style import PALE, PALETTE
from arena.solvers.stochastic.hidden_state import PomdpSolution


def draw(result: PomdpSolution, ax: Axes) -> None:
    """The axis runs from certainty of the first state to certainty of the last."""
    beliefs = np.linspace(0, 1, 501)
    lines = result.vectors[:, [0, -1]] @ [1 - beliefs, beliefs]
    best, chosen = lines.max(axis=0), result.actions[lines.argmax(axis=0)]
    ax.plot(beliefs, lines[:50].T, color=PALE)
    for action in np.unique(chosen):
        colour = PALETTE[action % len(PALETTE)]
        ax.plot(
            beliefs,
            np.where(chosen == action, best, np.nan),
            color=colour,
            lw=2.5,
            label=result.action_labels[action],
        )
    margin = np.ptp(best) / 4 or 1
    ax.set(xlim=(0, 1), ylim=(best.min() - margin, best.max() + margin), ylabel="Value")
    ax.set_title("The value of each belief, over the plans in grey")
    ax.set_xlabel(f"Chance of {result.state_labels[-1]}, rather than {result.state_labels[0]}")
    legend_beside(ax, title="Best action")
