"""Stored runs of the open-ended evolution of memory-one strategies."""

from arena.core.folders import Folder
from arena.tournaments.evolution.open_ended import MemoryOneEvolution


def load(folder: Folder) -> MemoryOneEvolution:
    return MemoryOneEvolution.load(folder)
