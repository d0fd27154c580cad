"""How near to equilibrium the frequencies of play have come."""

from matplotlib.axes import Axes
from matplotlib.ticker import StrMethodFormatter

from arena.solvers.matrix.adaptive import AdaptivePlay


def draw(result: AdaptivePlay, ax: Axes) -> None:
    ax.plot(result.steps, result.regrets)
    ax.set(xscale="log", yscale="log" if result.regrets.all() else "linear")
    for axis, form in ((ax.xaxis, "{x:,.0f}"), (ax.yaxis, "{x:g}")):
        axis.set_major_formatter(StrMethodFormatter(form))
    ax.minorticks_off()
    ax.set(xlabel="Turns", ylabel=f"Gain a turn from deviating (0 in {result.goal} equilibrium)")
    ax.set_title(f"{result.method.capitalize()} in {result.game.name}")
    ax.grid()
