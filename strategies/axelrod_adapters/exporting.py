"""Arena's strategies as Axelrod's players."""

from typing import Any

from arena.engine.registry import PlayerLike, get
from arena.strategies.axelrod_adapters.library import axelrod


def to_axelrod(strategy: PlayerLike) -> Any:
    """Any strategy, or its name, as a player for Axelrod's matches, tournaments and Moran processes."""
    axelrod()
    from arena.strategies.axelrod_adapters.exported import ArenaPlayer

    return ArenaPlayer(get(strategy))
