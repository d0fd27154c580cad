"""A folder made by `arena train --out`."""

from arena.core.folders import Folder
from arena.learners.reinforcement.training import Training, read_training


def load(folder: Folder) -> Training:
    return read_training(folder)
