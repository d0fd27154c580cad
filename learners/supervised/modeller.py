"""The agent that plays by any model of its opponent."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.engine.agent import Agent
from arena.engine.base import Strategy, Tailored
from arena.engine.perspective import Perspective
from arena.games.stochastic import StochasticGame
from arena.learners.supervised.learner import Habits, Learner
from arena.learners.supervised.models import EstimatorModel, Model
from arena.learners.supervised.situations import Situations

FOLDS = 3
FEWEST_EXAMPLES = 12
SELECTION_GROWTH = 3


def opponent_modeller(*estimators: Any, name: str | None = None, **habits: Any) -> Strategy:
    """An agent that predicts the opponent's move from recent turns, explores, and plans ahead.

    Cross-validation picks among the estimators and the memory depths, whenever the data have tripled.

    Args:
        estimators: scikit-learn classifiers or regressors, bare or each in an `EstimatorModel`.
        habits: `depth`, `exploration`, `growth` and `discount`, as in `Habits`.

    >>> from arena import Match
    >>> from sklearn.linear_model import LogisticRegression
    >>> match = Match(opponent_modeller(LogisticRegression()), "tft", seed=1).play()
    >>> match.actions[-3:].tolist()
    [[0, 0], [0, 0], [0, 0]]
    """
    if not estimators:
        raise InputError("there is no model; give a scikit-learn classifier or regressor, such as SVC()")
    models = [each if isinstance(each, Model) else EstimatorModel(each) for each in estimators]
    settings = Habits(**habits)

    def build(game: StochasticGame, seat: int) -> Agent:
        situations = settings.situations(Perspective(game, seat))
        return Agent(functools.partial(Modeller, situations, settings, models), roles=False)

    return Tailored(build, name or type(getattr(models[0], "estimator", models[0])).__name__)


class Modeller(Learner):
    """One match of an `opponent_modeller`."""

    def __init__(self, situations: Situations, habits: Habits, models: Sequence[Model]) -> None:
        super().__init__(situations, habits)
        depths = [Situations(self.perspective, depth) for depth in range(situations.depth + 1)]
        self._options = [(shallower, model) for shallower in depths for model in models]
        self._chosen = self._options[-1]
        self._next_selection = FEWEST_EXAMPLES

    def predict(self) -> Floats:
        examples = int(self.counts.sum())
        if examples < FEWEST_EXAMPLES:
            return self.situations.extended(self.counts + 0.5)
        if examples >= self._next_selection and len(self._options) > 1:
            self._next_selection = examples * SELECTION_GROWTH
            folds = self.generator.multinomial(self.counts.astype(np.int64), [1 / FOLDS] * FOLDS)
            self._chosen = min(self._options, key=lambda option: self._held_out_loss(folds, *option))
        return self._fit(*self._chosen, self.counts)

    def _fit(self, shallower: Situations, model: Model, counts: Floats) -> Floats:
        if not counts.any():
            return self.situations.extended(counts)
        seed = int(self.generator.integers(2**31))
        return self.situations.extended(model.chances(shallower, shallower.pooled(counts), seed))

    def _held_out_loss(self, folds: Any, shallower: Situations, model: Model) -> float:
        """The Brier score, up to a constant. Unlike the log loss, one surprise cannot make it infinite."""
        loss = 0.0
        for held in np.moveaxis(folds, -1, 0):
            chances = self._fit(shallower, model, self.counts - held)
            loss += float((held * ((chances**2).sum(axis=1, keepdims=True) - 2 * chances)).sum())
        return round(loss, 6)
