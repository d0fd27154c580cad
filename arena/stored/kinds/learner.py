"""A folder made by `Learner.save`."""

from arena.core.folders import Folder
from arena.learners.reinforcement.learner import Learner
from arena.learners.reinforcement.storage import read_learner


def load(folder: Folder) -> Learner:
    return read_learner(folder)
