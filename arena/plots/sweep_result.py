"""A sweep: each entrant's score along one axis, or who leads over two."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from arena.core.arguments import one_of
from arena.core.errors import InputError
from arena.plots.parts import (
    count_along,
    legend_beside,
    slant_if_crowded,
)
from arena.plots.style import DASHES, MARKERS, PALE, PALETTE
from arena.tournaments.sweep_result import SweepResult

_MEANINGS = {
    "score": "Mean payoff a turn",
    "cooperation": "Rate of cooperation",
    "wins": "Matches won",
    "rank": "Rank",
}
_MOST_NAMED = 14


def size(result: SweepResult, **options: Any) -> tuple[float, float]:
    return 7.6, 4.8


def draw(result: SweepResult, ax: Axes, value: str = "score", at: dict[str, Any] | None = None) -> None:
    """`value` is "score", "cooperation", "wins" or "rank". `at` holds axes still, as in {"turns": 200}.

    With one free axis there is a line for each entrant. With more, a map shows who ranks first.
    """
    table, held = result.table, at or {}
    for axis, wanted in held.items():
        values = table[one_of(axis, "an axis in `at`", result.axes)]
        table = table[values == one_of(wanted, axis, values.unique().tolist())]
    if result.results[0].schedule.format == "field":
        table = table[table["seat"] == "entrant"].drop(columns="seat")
    elif "seat" in table:
        table = table.assign(name=table["name"] + " (" + table["seat"] + ")")
    free = [axis for axis in result.axes if axis not in held]
    if not free:
        raise InputError("`at` holds every axis still; leave one free")
    free = [axis for axis in free if table[axis].nunique() > 1] or free[:1]
    one_of(value, "value", _MEANINGS)
    if len(free) == 1:
        _draw_lines(table, free[0], value, ax)
    else:
        _draw_leaders(table, free, ax)
    title = result.summary + "".join(f", {axis} {wanted}" for axis, wanted in held.items())
    ax.set_title(title.replace(": ", "\n", 1))


def _draw_lines(table: pd.DataFrame, axis: str, value: str, ax: Axes) -> None:
    numeric = pd.api.types.is_numeric_dtype(table[axis])
    table = table.sort_values(axis) if numeric else table
    names = table.groupby("name")["score"].mean().sort_values(ascending=False, kind="stable").index
    sampled, lines = value == "score" and bool((table["high"] > table["low"]).any()), []
    for place, name in enumerate(names):
        own = table[table["name"] == name]
        if place >= _MOST_NAMED:
            lines += ax.plot(own[axis], own[value], color=PALE, linewidth=0.8, zorder=1)
            continue
        colour, dashes = PALETTE[place % len(PALETTE)], DASHES[place // len(PALETTE)]
        marker = MARKERS[place % len(MARKERS)] if len(own) <= 25 else ""
        lines += ax.plot(own[axis], own[value], dashes, color=colour, marker=marker, markersize=4)
        if sampled:
            ax.fill_between(own[axis], own["low"], own["high"], color=colour, alpha=0.15, linewidth=0)
    labels = [*names[:_MOST_NAMED], *[f"{len(names) - _MOST_NAMED} others"] * (len(names) > _MOST_NAMED)]
    legend_beside(ax, lines[: len(labels)], labels)
    if numeric and 0 < 100 * table[axis].min() <= table[axis].max():
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
    elif not numeric:
        slant_if_crowded(ax)
    if value == "rank":
        ax.invert_yaxis()
        count_along(ax.yaxis)
    ax.set(xlabel=axis.capitalize(), ylabel=_MEANINGS[value] + ", with 95% band" * sampled)
    ax.grid(True)


def _draw_leaders(table: pd.DataFrame, axes: list[str], ax: Axes) -> None:
    """Columns are the first axis, and rows the combinations of the others."""
    if "seat" in table:
        table = table[table["seat"] == table["seat"].iloc[0]]
    leaders = table[table["best_rank"] == 1].groupby(axes, sort=False)["name"]
    grid = leaders.agg(_leader).unstack(axes[0])
    names = sorted(set(grid.to_numpy().ravel()))
    colours = {name: PALETTE[place % len(PALETTE)] for place, name in enumerate(names)}
    hatches = {name: ("", "//", "..", "xx")[place // len(PALETTE) % 4] for place, name in enumerate(names)}
    for (row, column), name in np.ndenumerate(grid.to_numpy()):
        look: dict[str, Any] = {"color": colours[name], "hatch": hatches[name]}
        ax.bar(column, 1, 1, row - 0.5, edgecolor="white", **look)
    ax.set_xticks(range(grid.shape[1]), list(map(_label, grid.columns)))
    ax.set_yticks(range(grid.shape[0]), list(map(_label, grid.index)))
    ax.set(xlabel=axes[0].capitalize(), ylabel=", ".join(axes[1:]).capitalize())
    ax.set(xlim=(-0.5, grid.shape[1] - 0.5), ylim=(-0.5, grid.shape[0] - 0.5))
    slant_if_crowded(ax)
    patches = [Patch(facecolor=colours[name], hatch=hatches[name], edgecolor="white") for name in names]
    legend_beside(ax, patches, names, title="Ranks first")


def _leader(names: pd.Series) -> str:
    tied = sorted(names)
    return " = ".join(tied) if len(tied) <= 2 else "a tie of three or more"


def _label(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_label, value))
    return f"{value:g}" if isinstance(value, float) else str(value)
