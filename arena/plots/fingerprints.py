"""Fingerprints as a heat map."""

import pandas as pd
from matplotlib.axes import Axes

from arena.learners.unsupervised.fingerprinting import Fingerprints
from arena.plots.heat_map import draw_heat_map, heat_map_size

_MOST_FEATURES = 60


def size(result: Fingerprints) -> tuple[float, float]:
    return heat_map_size(_telling(result))


def draw(result: Fingerprints, ax: Axes) -> None:
    table = _telling(result)
    draw_heat_map(table, ax, "Share of turns" if result.method == "probes" else "tf-idf weight")
    if table.shape != result.table.shape:
        ax.set_title(f"The {table.shape[1]} of {result.table.shape[1]} features that vary most")


def _telling(result: Fingerprints) -> pd.DataFrame:
    ranks = result.table.var(ddof=0).rank(method="first", ascending=False)
    return result.table.loc[:, ranks <= _MOST_FEATURES]
