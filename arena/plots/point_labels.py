"""Labels beside points, placed so that they cover neither each other nor the points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from arena.core.arrays import Floats

_DISTANCES = (9, 20, 34, 50)
_ANGLES = np.arange(16) * np.pi / 8
_MOST_LINES = 3


def label_points(ax: Axes, labels: Sequence[tuple[str, Sequence[Any], str]], centre: Floats) -> None:
    """Each label is (text, point, colour). It points away from `centre` where there is room."""
    merged: dict[tuple[float, float, str], list[str]] = {}
    for text, (x, y), colour in labels:
        merged.setdefault((float(f"{float(x):.9g}"), float(f"{float(y):.9g}"), colour), []).append(text)
    figure: Any = ax.figure
    figure.draw_without_rendering()
    scale, frame = figure.dpi / 72, ax.get_window_extent()
    spots = [ax.transData.transform(place[:2]) for place in merged]
    taken = [Bbox([spot - 5 * scale, spot + 5 * scale]) for spot in spots]
    outlines = _along_the_outlines(ax)
    for ((x, y, colour), texts), spot in zip(merged.items(), spots, strict=True):
        shown = (
            texts if len(texts) <= _MOST_LINES else [*texts[: _MOST_LINES - 1], f"and {len(texts) - 2} more"]
        )
        look: dict[str, Any] = {"fontsize": 8, "color": colour, "ha": "center", "va": "center", "zorder": 7}
        note = ax.annotate("\n".join(shown), (x, y), (0, 0), textcoords="offset points", **look)
        note.set_path_effects([withStroke(linewidth=2, foreground="white", alpha=0.7)])
        note.set_in_layout(False)
        half = np.array(note.get_window_extent().size) / 2 + scale
        dx, dy = spot - ax.transData.transform(centre)
        options = []
        for distance in _DISTANCES:
            for angle in _ANGLES:
                way = np.array([np.cos(angle), np.sin(angle)])
                offset = way * distance * scale + half * way / np.abs(way).max()
                box = Bbox([spot + offset - half, spot + offset + half])
                outside = not (frame.contains(*box.min) and frame.contains(*box.max))
                cost = (
                    1000 * box.count_overlaps(taken)
                    + 300 * outside
                    + distance
                    - 8 * np.cos(angle - np.arctan2(dy, dx))
                )
                cost += 25 * bool(box.count_contains(outlines))
                options.append((cost, distance, way, offset, box))
        _, distance, way, offset, box = min(options, key=lambda option: option[0])
        note.set_position(tuple(offset / scale))
        taken.append(box)
        if distance > _DISTANCES[0]:
            leader = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 4}
            ax.annotate("", (x, y), tuple(way * distance), textcoords="offset points", arrowprops=leader)


def _along_the_outlines(ax: Axes) -> Floats:
    """Points on the edges of the polygons drawn so far, in pixels."""
    paths = [patch.get_transform().transform_path(patch.get_path()) for patch in ax.patches]
    return np.concatenate([np.empty((0, 2)), *(np.asarray(path.interpolated(60).vertices) for path in paths)])
