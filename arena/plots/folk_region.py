"""The payoff hull. It draws any `FolkRegion`, whatever kind of game that came from."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from arena.core.arguments import whole_number
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.plots.hull_layers import Layers, hull_layers
from arena.plots.options import check_options
from arena.plots.parts import (
    legend_beside,
)
from arena.plots.point_labels import label_points
from arena.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, RED, SKY
from arena.solvers.polygon import convex_hull
from arena.solvers.repeated.region import FolkRegion

_MOST_LABELS = 12
_CROWD = 2000
_SET_STYLES = ((RED, "-"), (GREEN, "--"), (PURPLE, "-."), (INK, ":"), (ORANGE, "-"), (BLUE, "--"))
_POINT_STYLES = (("s", GREEN), ("^", RED), ("v", PURPLE), ("P", BLUE))


def size(result: FolkRegion, **options: Any) -> tuple[float, float]:
    return 7.6, 4.8


def draw(
    result: FolkRegion,
    ax: Axes,
    *,
    seats: Sequence[int] = (0, 1),
    sets: Mapping[str, Iterable[Sequence[Any]]] | None = None,
    points: Mapping[str, Any] | None = None,
    **wanted: Any,
) -> None:
    """The feasible and enforceable regions, seen from the two `seats` if there are more.

    `sets` adds outlines, as {legend: vertices}. `points` adds marks, as {legend: points} or
    {legend: {label: point}}. The other options are those of `hull_layers`.
    """
    check_options(wanted, draw, hull_layers)
    seats = [whole_number(seat, "a seat", least=0, most=len(result.minmax) - 1) for seat in seats]
    if len(seats) != 2:
        raise InputError(f"seats is {seats}; give the two to draw, such as (0, 1)")

    def seen(listed: Iterable[Sequence[Any]]) -> list[tuple[Any, Any]]:
        return [(point[seats[0]], point[seats[1]]) for point in listed]

    made = hull_layers(result.game, **wanted)
    layers = Layers({**made.sets, **(sets or {})}, {**made.points, **(points or {})})
    _region(ax, seen(result.feasible), "Feasible", GREY, to_rgba(PALE, 0.8), 7)
    _region(ax, seen(result.enforceable), "Enforceable", BLUE, to_rgba(SKY, 0.45), 4)
    for (legend, vertices), (colour, dashes) in zip(layers.sets.items(), cycle(_SET_STYLES)):
        _region(ax, seen(vertices), legend, colour, None, 1.6, dashes)
    (threat,) = _floats(seen([result.minmax]))
    for line, level in zip((ax.axvline, ax.axhline), threat, strict=True):
        line(level, color=GREY, linewidth=0.7, linestyle=":", zorder=1)
    ax.plot(*threat, "X", color=RED, mec="white", ms=10, zorder=5, label=f"Minmax ({result.punishment})")
    _fair_points(ax, result, seats)
    outcomes = dict(zip(result.outcomes, seen(result.outcomes.values()), strict=True))
    ax.plot(*_floats(outcomes.values()).T, "o", color=INK, ms=3.5 if len(outcomes) < 50 else 1.5, zorder=6)
    if len(outcomes) > _MOST_LABELS or len(result.minmax) > 2:
        corners = {point: label for label, point in reversed(outcomes.items())}
        outcomes = {corners[v]: v for v in convex_hull(seen(result.feasible)) if v in corners}
    labels = [(_caption(label), point) for label, point in outcomes.items() if len(outcomes) <= _MOST_LABELS]
    for (legend, marks), (marker, colour) in zip(layers.points.items(), cycle(_POINT_STYLES)):
        named = isinstance(marks, Mapping)
        places = seen(marks.values() if named else marks)
        mark_points(ax, _floats(places), legend, marker, colour)
        if named and len(places) <= _MOST_LABELS:
            labels += zip(map(_wrapped, marks), places, strict=True)
    _frame(ax, result, seats)
    label_points(ax, labels)


def mark_points(ax: Axes, places: Floats, legend: str, marker: str, colour: str) -> None:
    """The more there are, the finer. A crowd goes into SVG and PDF as an image, which opens quickly."""
    look: dict[str, Any] = {"ms": 9, "mfc": "none", "mew": 1.3}
    if len(places) > _CROWD:
        look = {"ms": 1.5, "mew": 0, "alpha": 0.35, "rasterized": True, "zorder": 4}
        ax.plot([], [], marker, color=colour, ms=3, label=legend)  # a key that can be seen
        legend = ""
    elif len(places) > _MOST_LABELS:
        look = {"ms": 3, "alpha": 0.6}
    look.setdefault("zorder", 6)
    ax.plot(*places.T, marker, color=colour, label=legend, **look)


def label_axes(ax: Axes, game: Any, seats: Sequence[int]) -> None:
    ax.set_xlabel(f"{game.players[seats[0]]}'s payoff a turn")
    ax.set_ylabel(f"{game.players[seats[1]]}'s payoff a turn")
    ax.set_title(game.name + f", seen from two of {len(game.players)} players" * (len(game.players) > 2))


def _caption(label: str) -> str:
    """Actions that are numbers must not pass for coordinates, and a long list of them is stacked."""
    if not any(letter.isalpha() for letter in label):
        return f"actions {label}"
    return "\n".join(map(_wrapped, label.replace(", ", ",\n").splitlines())) if len(label) > 26 else label


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 20, break_long_words=False, break_on_hyphens=False)


def _floats(points: Iterable[Sequence[Any]]) -> Floats:
    return np.array(list(points), dtype=np.float64).reshape(-1, 2)


def _region(
    ax: Axes, points: Any, legend: str, edge: str, fill: Any, weight: float, dashes: str = "-"
) -> None:
    """A polygon; or, where it has no area, a line or dot as heavy as `weight`."""
    corners = _floats(convex_hull(points))
    order = 3 if fill is None else 2
    if len(corners) > 2:
        width = weight if fill is None else 1
        ax.fill(*corners.T, fc=fill or "none", ec=edge, lw=width, ls=dashes, label=legend, zorder=order)
        return
    look: dict[str, Any] = {"color": edge, "alpha": 1 if fill is None else 0.45, "zorder": order}
    if len(corners) == 2:
        ax.plot(*corners.T, lw=weight, ls=dashes, solid_capstyle="round", label=legend, **look)
    elif len(corners) == 1:
        ax.plot(*corners.T, "o", ms=10 + weight, mfc="none" if fill is None else edge, label=legend, **look)
    else:
        ax.plot([], [], " ", label=f"{legend}: empty")


def _fair_points(ax: Axes, result: FolkRegion, seats: Sequence[int]) -> None:
    if len(result.enforceable) < 2:
        return
    bargain, equal = (
        np.array(point, dtype=np.float64)[list(seats)] for point in (result.bargaining, result.egalitarian)
    )
    same = (
        np.abs(bargain - equal).max()
        <= 1e-6 * np.ptp(np.array(result.feasible, dtype=np.float64), axis=0).max()
    )
    legend = "Nash bargaining" + ", egalitarian" * bool(same)
    ax.plot(*bargain, "*", color=ORANGE, mec=INK, mew=0.5, ms=14, zorder=5, label=legend)
    if not same:
        ax.plot(*equal, "D", color=ORANGE, mec=INK, mew=0.5, ms=6, zorder=5, label="Egalitarian")


def _frame(ax: Axes, result: FolkRegion, seats: Sequence[int]) -> None:
    ax.margins(0.16)
    ax.set_box_aspect(1)
    label_axes(ax, result.game, seats)
    legend_beside(ax, labelspacing=1.1)
