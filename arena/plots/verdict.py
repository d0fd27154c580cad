"""The discounts at which a pair is Nash, and at which it is subgame perfect."""

from matplotlib.axes import Axes

from arena.core.exact import spell
from arena.plots.style import BLUE, GREEN, GREY, PALE
from arena.solvers.repeated.verdict import Verdict


def size(result: Verdict) -> tuple[float, float]:
    return 6.4, 2.4


def draw(result: Verdict, ax: Axes) -> None:
    for row, discounts, colour in (
        (1, result.nash_discounts, BLUE),
        (0, result.subgame_perfect_discounts, GREEN),
    ):
        ax.plot([0, 1], [row, row], color=PALE, lw=8, solid_capstyle="butt")
        if not discounts:
            ax.annotate(
                str(discounts), (0.5, row), (0, 8), textcoords="offset points", ha="center", fontsize=8
            )
        for low, high in discounts.intervals:
            ax.plot([float(low), float(high)], [row, row], color=colour, lw=8, solid_capstyle="butt")
            if low == high:
                ax.plot(float(low), row, "o", color=colour, ms=8)
            for end, lift in {high: -16, low: 8}.items():
                if 0 < end < 1:
                    ax.annotate(
                        spell(end),
                        (float(end), row),
                        (0, lift),
                        textcoords="offset points",
                        ha="center",
                        fontsize=8,
                    )
    ax.axvline(float(result.horizon.discount), color=GREY, linestyle=":")
    ax.set_yticks([1, 0], ["Nash", "Subgame perfect"])
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.6, 1.6), xlabel="Discount (dotted: the one checked)")
    ax.set_title(f"{' v '.join(result.names)} in {result.game.name}\n{result.horizon}")
