"""One run of open-ended evolution: the population's mean chances of C, and its payoff."""

from matplotlib.axes import Axes

from arena.core.arguments import whole_number
from arena.plots.parts import (
    count_along,
)
from arena.plots.style import INK
from arena.tournaments.evolution.open_ended import OUTCOMES, MemoryOneEvolution


def size(result: MemoryOneEvolution, repetition: int = 0) -> tuple[float, float]:
    return 8, 4.2


def draw(result: MemoryOneEvolution, ax: Axes, repetition: int = 0) -> None:
    repetition = whole_number(repetition, "repetition", least=0, most=len(result.final) - 1)
    run = result.history.xs(repetition)
    for outcome in OUTCOMES:
        ax.plot(run.index, run[outcome], linewidth=1.1, label=f"after {outcome.upper()}")
    ax.set(
        xlabel="Generation", ylabel="Mean chance of cooperating", ylim=(-0.02, 1.02), xlim=(0, run.index[-1])
    )
    count_along(ax.xaxis)
    beside = ax.twinx()
    lines = beside.plot(run.index, run["payoff"], color=INK, linewidth=0.8, linestyle="--", label="payoff")
    beside.set_ylabel("Mean payoff a turn")
    beside.spines["right"].set_visible(True)
    ax.legend(handles=[*ax.lines, *lines], loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=5)
    ax.set_title(f"{result.method}\nrun {repetition}, seed {result.seed}")
