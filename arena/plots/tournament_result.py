"""A tournament's ranking, or one of its matrices as a heat map."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from arena.core.arguments import one_of, whole_number
from arena.plots.heat_map import draw_heat_map, heat_map_size
from arena.plots.parts import (
    MOST_ROWS,
    cut_to,
    name_rows,
    rows_size,
)
from arena.plots.style import BLUE
from arena.tournaments.result import TournamentResult

_MATRICES = {
    "matrix": ("payoff_matrix", "Row's mean payoff a turn"),
    "cooperation": ("cooperation", "Row's rate of cooperation"),
    "wins": ("wins", "Row's share of matches won"),
}


def size(result: TournamentResult, kind: str = "ranking", top: int | None = MOST_ROWS) -> tuple[float, float]:
    return rows_size(len(_best(result, top))) if kind == "ranking" else heat_map_size(result.payoff_matrix)


def draw(result: TournamentResult, ax: Axes, kind: str = "ranking", top: int | None = MOST_ROWS) -> None:
    """`kind` is "ranking", of the `top` of each roster (None for all), "matrix", "cooperation" or "wins"."""
    if one_of(kind, "kind", ["ranking", *_MATRICES]) == "ranking":
        _draw_ranking(_best(result, top), len(result.ranking), ax)
    else:
        attribute, meaning = _MATRICES[kind]
        table = getattr(result, attribute)
        if len(result.schedule.rosters) == 1:
            table = table.loc[result.ranked_names, result.ranked_names]
        draw_heat_map(table, ax, meaning, shares=kind != "matrix")
    ax.set_title(result.summary.replace(": ", "\n", 1))


def _best(result: TournamentResult, top: int | None) -> pd.DataFrame:
    ranking = result.ranking
    count = len(ranking) if top is None else whole_number(top, "top")
    return (ranking.groupby("seat") if "seat" in ranking else ranking).head(count)


def _draw_ranking(ranking: pd.DataFrame, entrants: int, ax: Axes) -> None:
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
    name_rows(ax, names)
    ax.grid(True)
    ax.set_xlabel("Mean payoff a turn" + ", with 95% interval" * sampled + cut_to(len(ranking), entrants))
