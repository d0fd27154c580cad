"""A text map with the default rules. A spec file can give others."""

from pathlib import Path

from arena.core.errors import GameError
from arena.core.tables import read_text
from arena.games.maps import from_map
from arena.games.stochastic import StochasticGame

MAX_BYTES = 50_000_000


def read(path: Path) -> StochasticGame:
    try:
        return from_map(read_text(path, MAX_BYTES), name=path.name)
    except GameError as error:
        raise GameError(f"{path.name}: {error}") from None
