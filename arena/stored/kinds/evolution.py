"""A stored simulation of a population."""

from arena.core.folders import Folder
from arena.tournaments.evolution.trajectories import Simulation


def load(folder: Folder) -> Simulation:
    return Simulation.load(folder)
