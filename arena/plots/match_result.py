"""The moves of one match, as a strip for each player, or as a replay if the game has a board."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from arena.engine.match import MatchResult
from arena.plots import replay
from arena.plots.options import check_options
from arena.plots.parts import (
    count_along,
    legend_beside,
)
from arena.plots.style import PALETTE


def size(result: MatchResult, **options: Any) -> tuple[float, float]:
    if result.game.board is not None:
        check_options(options, replay.draw)
        return replay.size(result, **options)
    return 8, 1.6 + 0.4 * len(result.names)


def draw(result: MatchResult, ax: Axes, **options: Any) -> None:
    figure: Any = _draw_strips if result.game.board is None else replay.draw
    check_options(options, figure)
    figure(result, ax, **options)


def _draw_strips(result: MatchResult, ax: Axes) -> None:
    labels = list(dict.fromkeys(label for own in result.game.actions for label in own))
    codes = [np.array([labels.index(label) for label in own]) for own in result.game.actions]
    strips = [own[moves] for own, moves in zip(codes, result.actions.T, strict=True)]
    few = len(labels) <= len(PALETTE)
    colours = ListedColormap(PALETTE[: len(labels)]) if few else colormaps["viridis"]
    image = ax.imshow(
        strips, cmap=colours, vmin=-0.5, vmax=len(labels) - 0.5, aspect="auto", interpolation="nearest"
    )
    ax.hlines(np.arange(len(strips) - 1) + 0.5, -0.5, len(result.actions) - 0.5, color="white", linewidth=3)
    if few:
        patches = [Patch(color=colour) for colour in PALETTE[: len(labels)]]
        legend_beside(ax, patches, labels)
    else:
        ends = [0, len(labels) // 2, len(labels) - 1]
        ax.figure.colorbar(image, ax=ax, label="Action").set_ticks(ends, labels=[labels[end] for end in ends])
    ax.set_yticks(range(len(strips)), result.names)
    count_along(ax.xaxis)
    ax.set_xlabel("Turn")
    ax.set_title(f"{result.game.name}: {result.conditions}, seed {result.seed}")
