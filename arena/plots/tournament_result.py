"""A tournament's ranking, or one of its matrices as a heat map."""

import numpy as np
from matplotlib.axes import Axes

from arena.core.arguments import one_of
from arena.plots.heat_map import draw_heat_map, heat_map_size
from arena.plots.style import BLUE
from arena.tournaments.result import TournamentResult

_MATRICES = {
    "matrix": ("payoff_matrix", "Row's mean payoff a turn"),
    "cooperation": ("cooperation", "Row's rate of cooperation"),
    "wins": ("wins", "Row's share of matches won"),
}


def size(result: TournamentResult, kind: str = "ranking") -> tuple[float, float]:
    if kind == "ranking":
        return 6.4, min(1.6 + 0.22 * len(result.ranking), 150)
    return heat_map_size(result.payoff_matrix)


def draw(result: TournamentResult, ax: Axes, kind: str = "ranking") -> None:
    """`kind` is "ranking", "matrix", "cooperation" or "wins"."""
    if one_of(kind, "kind", ["ranking", *_MATRICES]) == "ranking":
        _draw_ranking(result, ax)
    else:
        attribute, meaning = _MATRICES[kind]
        table = getattr(result, attribute)
        if len(result.schedule.rosters) == 1:
            table = table.loc[result.ranked_names, result.ranked_names]
        draw_heat_map(table, ax, meaning)
    ax.set_title(result.summary.replace(": ", "\n", 1), fontsize="medium")


def _draw_ranking(result: TournamentResult, ax: Axes) -> None:
    ranking = result.ranking
    places = np.arange(len(ranking))
    names = ranking["name"] + " (" + ranking["seat"] + ")" if "seat" in ranking else ranking["name"]
    margins = (ranking["high"] - ranking["score"]).fillna(0)
    sampled = bool(margins.any())
    ax.errorbar(
        ranking["score"],
        places,
        xerr=margins if sampled else None,
        fmt="o",
        color=BLUE,
        markersize=4,
        capsize=3,
    )
    ax.set_yticks(places, names)
    ax.set_ylim(len(ranking) - 0.5, -0.5)
    ax.grid(True)
    ax.set_xlabel("Mean payoff a turn" + ", with 95% interval" * sampled)
