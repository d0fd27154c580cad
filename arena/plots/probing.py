"""The rounds that it takes to know each candidate."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from arena.learners.supervised.probing import Probing


def size(result: Probing) -> tuple[float, float]:
    return 6.4, min(1.4 + 0.3 * len(result.plan), 150)


def draw(result: Probing, ax: Axes) -> None:
    plan = result.plan.sort_values("rounds", kind="stable")
    bars = ax.barh(range(len(plan)), plan["rounds"])
    ax.set_yticks(range(len(plan)), plan.index)
    ax.bar_label(
        bars, [f"{mine} gets {theirs}" for mine, theirs in plan[["probes", "replies"]].to_numpy()], padding=4
    )
    ax.invert_yaxis()
    ax.margins(x=0.35)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel("Rounds of probing until it is known")
