"""A stored tournament."""

from arena.tournaments.storage.tables import read_result as load

__all__ = ["load"]
