"""Several profiles of mixed strategies as one table of chances."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from arena.games.matrix import Game
from arena.plots.heat_map import draw_heat_map, heat_map_size

_FEW_ACTIONS = 10
_Profiles = Mapping[str, Sequence[Sequence[Any]]]


def profiles_size(game: Game, profiles: _Profiles) -> tuple[float, float]:
    return heat_map_size(_table(game, profiles))


def draw_profiles(game: Game, profiles: _Profiles, ax: Axes) -> None:
    draw_heat_map(_table(game, profiles), ax, "Chance")


def _table(game: Game, profiles: _Profiles) -> pd.DataFrame:
    """Of many actions, those that no profile uses are left out."""
    columns = [
        f"{name}: {label}"
        for name, labels in zip(game.players, game.actions, strict=True)
        for label in labels
    ]
    rows = [[float(chance) for mix in profile for chance in mix] for profile in profiles.values()]
    table = pd.DataFrame(rows, index=list(profiles), columns=columns)
    return table if len(columns) <= _FEW_ACTIONS else table.loc[:, table.any()]
