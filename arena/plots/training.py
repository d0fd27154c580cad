"""The learning curve of one training."""

from matplotlib.axes import Axes

from arena.learners.reinforcement.curves import LearningCurves
from arena.learners.reinforcement.training import Training
from arena.plots import learning_curves


def draw(result: Training, ax: Axes, *, measure: str | None = None) -> None:
    learning_curves.draw(LearningCurves({result.learner.name: [result]}, result.seed), ax, measure=measure)
