"""A stored breeding of a machine."""

from arena.core.folders import Folder
from arena.learners.search.breeding import Breeding


def load(folder: Folder) -> Breeding:
    return Breeding.load(folder)
