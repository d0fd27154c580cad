"""Shares over time, as lines."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from arena.plots.style import PALETTE

REST = "#BBBBBB"


def colours(weights: "pd.Series[float]") -> list[str]:
    """A colour for each strategy. If there are too many, those of most weight get one and the rest are grey."""
    named = np.sort(np.argsort(-weights.to_numpy(), kind="stable")[: len(PALETTE)]).tolist()
    return [PALETTE[named.index(place)] if place in named else REST for place in range(len(weights))]


def spelled(label: object) -> str:
    return ": ".join(label) if isinstance(label, tuple) else str(label)


def draw_shares(
    shares: pd.DataFrame, ax: Axes, low: pd.DataFrame | None = None, high: pd.DataFrame | None = None
) -> None:
    key, grey = {}, []
    for label, colour in zip(shares.columns, colours(shares.mean()), strict=True):
        (line,) = ax.plot(
            shares.index, shares[label], color=colour, linewidth=1.3, zorder=2 + (colour != REST)
        )
        if colour == REST:
            grey.append(line)
            continue
        key[spelled(label)] = line
        if low is not None and high is not None:
            ax.fill_between(shares.index, low[label], high[label], color=colour, alpha=0.15, linewidth=0)
    if grey:
        key[f"{len(grey)} other{'s' * (len(grey) > 1)}"] = grey[0]
    ax.legend(key.values(), key.keys(), loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    ax.set_xlabel(str(shares.index.name).capitalize())
    ax.set_ylabel("Share" if low is None else "Mean share, with 95% interval")
    ax.set_xlim(shares.index[0], shares.index[-1])
    ax.set_ylim(-0.02, 1.02)
