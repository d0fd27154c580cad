"""Other libraries' players that may be entered as they are."""

from typing import Any

from arena.engine.base import Strategy
from arena.engine.registry import register_adapter


def _from_axelrod(player: Any) -> Strategy:
    from arena.strategies.axelrod_adapters.importing import from_axelrod

    return from_axelrod(player)


register_adapter("axelrod.player.Player", _from_axelrod)
