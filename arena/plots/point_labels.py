"""Labels beside points, placed so that they cover neither each other nor the points."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import ScaledTranslation

from arena.core.arrays import Floats
from arena.plots.style import GREY, INK

# The spots that a label may take: a way from its point, and a distance in typographic points.
_ANGLES, _DISTANCES = (grid.ravel() for grid in np.meshgrid(np.arange(16) * np.pi / 8, [7, 18, 32, 48]))
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LEADERS = np.linspace(_DISTANCES[0], _DISTANCES, 8)[..., None] * _WAYS  # points on the line to each
# What a spot costs, beside its distance.
_COVERING, _OUTSIDE, _CROSSING, _CONFUSING = 1000, 300, 45, 15
_MARGINS = (0.16, 0.26, 0.38)
_MOST_AT_A_POINT, _MOST_MARKS = 3, 500


def label_points(ax: Axes, labels: Iterable[tuple[str, Sequence[Any]]]) -> None:
    """Each label is (text, point). The margins widen if that makes room; one with no free spot is left out."""
    texts = _by_point(labels)
    if not texts:
        return
    ax.margins(_MARGINS[0])
    figure: Any = ax.get_figure(root=True)
    figure.draw_without_rendering()
    look: dict[str, Any] = {"size": 8, "color": INK, "ha": "center", "va": "center", "zorder": 7}
    notes = [ax.annotate(text, at, (0, 0), textcoords="offset points", **look) for at, text in texts.items()]
    scale = figure.dpi / 72
    halves = np.array([note.get_window_extent().size for note in notes]) / (2 * scale) + 1
    offsets = _WAYS * (_DISTANCES[:, None] + halves[:, None] / np.abs(_WAYS).max(axis=1, keepdims=True))
    tries = []
    for margin in _MARGINS:
        ax.margins(margin)
        ax.autoscale_view()
        spots, costs = _choose(ax, np.array(list(texts)), offsets, halves, scale)
        tries.append((costs.mean() + 100 * margin, margin, spots, costs))
    _, margin, spots, costs = min(tries, key=lambda each: each[0])
    ax.margins(margin)
    for note, own, spot, cost in zip(notes, offsets, spots, costs, strict=True):
        if cost >= _COVERING:
            note.remove()
            continue
        side = ("right", "center", "left")[1 + int(np.sign(round(_WAYS[spot, 0], 1)))]
        halo = [withStroke(linewidth=2, foreground="white", alpha=0.7)]
        note.set(position=tuple(own[spot]), multialignment=side, path_effects=halo, in_layout=False)
        if _DISTANCES[spot] > _DISTANCES[0]:
            xs, ys = np.outer(_WAYS[spot], [3, _DISTANCES[spot]]) / 72
            from_the_point = figure.dpi_scale_trans + ScaledTranslation(*note.xy, cast(Any, ax.transData))
            ax.add_artist(Line2D(xs, ys, color=GREY, linewidth=0.5, transform=from_the_point, zorder=6))


def _by_point(labels: Iterable[tuple[str, Sequence[Any]]]) -> dict[tuple[float, float], str]:
    merged: dict[tuple[float, float], list[str]] = {}
    for text, (x, y) in labels:
        merged.setdefault((float(f"{float(x):.9g}"), float(f"{float(y):.9g}")), []).append(text)
    for texts in merged.values():
        if len(texts) > _MOST_AT_A_POINT:
            texts[_MOST_AT_A_POINT - 1 :] = [f"and {len(texts) - _MOST_AT_A_POINT + 1} more"]
    return {point: "\n".join(texts) for point, texts in merged.items()}


def _choose(
    ax: Axes, points: Floats, offsets: Floats, halves: Floats, scale: float
) -> tuple[list[int], Floats]:
    """The cheapest spot for each label in turn, and its cost. Other things equal, it points outwards."""
    places, obstacles = ax.transData.transform(points) / scale, _obstacles(ax) / scale
    low, high = ax.bbox.get_points() / scale
    taken, reaches = places, np.full(places.shape, 4.0)
    spots, costs = [], []
    for place, own, half in zip(places, offsets, halves, strict=True):
        centres, (dx, dy) = place + own, place - (low + high) / 2
        leaders = (place + _LEADERS).reshape(-1, 2)
        near = (np.abs(taken - place) < reaches + _DISTANCES[-1]).all(axis=1)
        blocked = _meet(leaders, taken[near], reaches[near]).reshape(len(_LEADERS), -1).any(axis=0)
        cost = (
            _COVERING * (blocked | _meet(centres, taken, half + reaches) | (centres - half < low).any(axis=1))
            + _OUTSIDE * (centres + half > high).any(axis=1)
            + _CROSSING * _meet(centres, obstacles, half)
            + _CONFUSING * _meet(centres, places[(places != place).any(axis=1)], half + 10)
            + _DISTANCES
            - 5 * np.cos(_ANGLES - np.arctan2(dy, dx))
        )
        spots.append(int(cost.argmin()))
        costs.append(cost.min())
        if cost.min() < _COVERING:
            leader = place + _LEADERS[:, spots[-1]]
            taken = np.vstack([taken, centres[spots[-1]], leader])
            reaches = np.vstack([reaches, half, np.zeros_like(leader)])
    return spots, np.array(costs)


def _meet(centres: Floats, others: Floats, reach: Floats) -> Any:
    """Whether each of `centres` is within `reach` of any of `others`, both across and up."""
    across, up = (np.abs(centres[:, None, axis] - others[:, axis]) < reach[..., axis] for axis in (0, 1))
    return (across & up).any(axis=1)


def _obstacles(ax: Axes) -> Floats:
    """In pixels, points on the edges of the polygons drawn so far, and the marks that are no crowd."""
    paths = [patch.get_transform().transform_path(patch.get_path()).interpolated(60) for patch in ax.patches]
    paths += [
        ax.transData.transform_path(line.get_path())
        for line in ax.lines
        if line.get_linestyle() == "None" and len(line.get_path()) <= _MOST_MARKS
    ]
    return np.concatenate([np.empty((0, 2)), *(np.asarray(path.vertices) for path in paths)])
