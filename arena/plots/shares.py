"""Shares over time, as lines."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from arena.plots.parts import (
    count_along,
    legend_beside,
    spelled,
)
from arena.plots.style import DASHES, PALETTE

REST = "#BBBBBB"


def colours(weights: pd.Series[float]) -> list[str]:
    """A colour for each strategy. If there are too many, those of most weight get one and the rest are grey."""
    named = np.sort(np.argsort(-weights.to_numpy(), kind="stable")[: len(PALETTE)]).tolist()
    return [PALETTE[named.index(place)] if place in named else REST for place in range(len(weights))]


def draw_shares(
    shares: pd.DataFrame, ax: Axes, low: pd.DataFrame | None = None, high: pd.DataFrame | None = None
) -> None:
    key: dict[str, Any] = {}
    grey = []
    for label, colour in zip(shares.columns, colours(shares.mean()), strict=True):
        (line,) = ax.plot(
            shares.index, shares[label], color=colour, linewidth=1.3, zorder=2 + (colour != REST)
        )
        if colour == REST:
            grey.append(line)
            continue
        # Dashes let the earlier of two equal lines show through.
        twins = sum(np.allclose(other.get_ydata(), shares[label], atol=0.005) for other in key.values())
        line.set_linestyle(DASHES[twins % len(DASHES)])
        key[spelled(label)] = line
        if low is not None and high is not None:
            ax.fill_between(shares.index, low[label], high[label], color=colour, alpha=0.15, linewidth=0)
    if grey:
        key[f"{len(grey)} other{'s' * (len(grey) > 1)}"] = grey[0]
    legend_beside(ax, key.values(), key.keys())
    ax.set_xlabel(str(shares.index.name).capitalize())
    ax.set_ylabel("Share" if low is None else "Mean share, with 95% interval")
    ax.set_xlim(shares.index[0], shares.index[-1])
    if shares.index.dtype.kind == "i":
        count_along(ax.xaxis)
    ax.set_ylim(-0.02, 1.02)
