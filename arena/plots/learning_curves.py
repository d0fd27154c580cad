"""Learning curves: the mean over runs, in a band that holds the middle four fifths of them."""

import numpy as np
from matplotlib.axes import Axes

from arena.core.arguments import one_of
from arena.learners.reinforcement.curves import LearningCurves
from arena.plots.parts import (
    count_along,
    legend_beside,
)

_AXES = {
    "reward": "Reward a turn",
    "distance": "Distance from the exact values (RMS)",
    "exploitability": "Exploitability",
}


def draw(result: LearningCurves, ax: Axes, *, measure: str | None = None) -> None:
    """By default, the last measure that was taken."""
    first = next(iter(result.runs.values()))
    measures = list(first[0].columns)[1:]
    measure = one_of(measure or measures[-1], "measure", measures)
    for name, runs in result.runs.items():
        steps = max((run.columns["step"] for run in runs), key=len)
        # A run that stopped early, being stable, stays where it was.
        values = np.array([np.interp(steps, run.columns["step"], run.columns[measure]) for run in runs])
        (line,) = ax.plot(steps, values.mean(axis=0), label=name, marker="." if len(steps) < 10 else "")
        ax.fill_between(
            steps, *np.quantile(values, [0.1, 0.9], axis=0), color=line.get_color(), alpha=0.2, lw=0
        )
    if measure in ("distance", "exploitability"):
        ax.set_ylim(bottom=0)
    count_along(ax.xaxis)
    ax.set(xlabel="Steps", ylabel=_AXES.get(measure, measure))
    ax.set_title(
        first[0].learner.learned_game.name + f": mean and middle 80% of {len(first)} runs" * (len(first) > 1)
    )
    ax.grid(axis="y")
    legend_beside(ax)
