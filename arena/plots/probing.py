"""The turns that it takes to know each candidate."""

from matplotlib.axes import Axes

from arena.learners.supervised.probing import Probing
from arena.plots.parts import (
    count_along,
    name_rows,
    rows_size,
)


def size(result: Probing) -> tuple[float, float]:
    return rows_size(len(result.plan), 0.3)


def draw(result: Probing, ax: Axes) -> None:
    plan = result.plan.sort_values("turns", kind="stable")
    bars = ax.barh(range(len(plan)), plan["turns"])
    name_rows(ax, plan.index)
    ax.bar_label(
        bars, [f"{mine} gets {theirs}" for mine, theirs in plan[["probes", "replies"]].to_numpy()], padding=4
    )
    ax.margins(x=0.35)
    count_along(ax.xaxis)
    ax.set_xlabel("Turns of probing until it is known")
