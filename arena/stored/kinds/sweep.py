"""A stored sweep."""

from arena.tournaments.storage.sweeps import read_sweep as load

__all__ = ["load"]
