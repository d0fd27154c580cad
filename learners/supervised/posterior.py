"""Bayes' rule over hypotheses, and over the strategies that a player might be using."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from arena.core.arguments import distributions, float_array, one_of, probability
from arena.core.arrays import Floats
from arena.core.display import as_html, as_text
from arena.core.errors import InputError
from arena.engine.registry import PlayerLike
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.learners.supervised.candidates import USUAL_CANDIDATES, Candidates, read_moves, require_one_state

RULES = ("bayes", "map", "ml")


def hypothesis_weights(log_prior: Floats, log_likelihoods: Floats, rule: str) -> Floats:
    """The posterior for "bayes". All weight on the most probable hypothesis for "map", the likeliest for "ml"."""
    scores = log_likelihoods if rule == "ml" else log_prior + log_likelihoods
    weights = np.exp(scores - scores.max()) if rule == "bayes" else np.arange(len(scores)) == scores.argmax()
    shares: Floats = weights / weights.sum()
    return shares


@dataclass(frozen=True, repr=False)
class Posterior:
    """Exact beliefs after some evidence. Ties go to the first hypothesis.

    Attributes:
        table: a row for each hypothesis, with its `prior`, `log_likelihood` and `posterior`.
        predictions: [hypothesis, outcome], the chance that each gives to what comes next.
    """

    table: pd.DataFrame
    predictions: pd.DataFrame

    @property
    def map(self) -> Any:
        """The maximum a posteriori hypothesis."""
        return self.table["posterior"].idxmax()

    @property
    def maximum_likelihood(self) -> Any:
        return self.table["log_likelihood"].idxmax()

    def predict(self, rule: str = "bayes") -> pd.Series[float]:
        """The chance of each outcome: Bayes-optimal, or by the "map" or the "ml" hypothesis alone."""
        log_prior, log_likelihoods = (
            _log(self.table["prior"].to_numpy()),
            self.table["log_likelihood"].to_numpy(),
        )
        weights = hypothesis_weights(log_prior, log_likelihoods, one_of(rule, "rule", RULES))
        return pd.Series(weights @ self.predictions.to_numpy(), self.predictions.columns, name="chance")

    def __repr__(self) -> str:
        return as_text(self.table)

    def _repr_html_(self) -> str:
        return as_html(self.table)


def bayes_rule(predictions: Any, likelihoods: Any, prior: Any = None) -> Posterior:
    """The posterior from each hypothesis's chance of the evidence.

    `predictions` is an array or DataFrame [hypothesis, next outcome]. `likelihoods` and `prior` are
    lists in its order, or keyed by its labels. The prior is uniform by default.

    >>> bayes_rule([[1, 0], [0, 1], [0, 1]], [0.4, 0.3, 0.3]).predict().round(2).tolist()
    [0.4, 0.6]
    """
    table = pd.DataFrame(predictions)
    table = pd.DataFrame(distributions(table.to_numpy(), "predictions"), table.index, table.columns)
    return _posterior(table, _log(_for_each(likelihoods, table.index, "likelihoods")), prior)


def infer_strategy(
    theirs: Any,
    mine: Any,
    candidates: Iterable[PlayerLike] = USUAL_CANDIDATES,
    *,
    game: GameLike = DEFAULT_GAME,
    seat: int = 1,
    error: float = 0.05,
    prior: Any = None,
) -> Posterior:
    """Which candidate in `seat` made the moves `theirs` against `mine`, slipping with chance `error`.

    >>> infer_strategy("CCDCC", mine="CDCCC").map
    'tft'
    """
    stage = require_one_state(as_stochastic_game(game))
    pack = Candidates.of(candidates, stage, seat)
    their_moves, my_moves = read_moves(theirs, pack.their_labels), read_moves(mine, stage.actions[1 - seat])
    if len(their_moves) != len(my_moves):
        raise InputError(
            f"there are {len(their_moves)} of their moves and {len(my_moves)} of mine; give as many"
        )
    modes = pack.modes(my_moves, their_moves, np.zeros(len(my_moves) + 1, dtype=np.int64))
    chances = pack.executed(probability(error, "error"))[:, 0]
    predictions = pd.DataFrame(chances[modes[-1]], list(pack.names), list(pack.their_labels))
    return _posterior(predictions, _log(chances[modes[:-1], their_moves[:, None]]).sum(axis=0), prior)


def _posterior(predictions: pd.DataFrame, log_likelihoods: Floats, prior: Any) -> Posterior:
    weights = np.ones(len(predictions)) if prior is None else _for_each(prior, predictions.index, "prior")
    scores = _log(weights) + log_likelihoods
    if not np.isfinite(scores).any():
        raise InputError("no hypothesis allows the evidence; add one that does, or allow for errors")
    columns = {
        "prior": weights / weights.sum(),
        "log_likelihood": log_likelihoods,
        "posterior": softmax(scores),
    }
    return Posterior(pd.DataFrame(columns, predictions.index), predictions)


def _for_each(values: Any, hypotheses: Any, what: str) -> Floats:
    if isinstance(values, Mapping | pd.Series):
        if set(values.keys()) != set(hypotheses):
            raise InputError(
                f"{what} is for {list(values.keys())}; give a number for each of {list(hypotheses)}"
            )
        values = [values[name] for name in hypotheses]
    numbers = float_array(values, what)
    if numbers.shape != (len(hypotheses),) or (numbers < 0).any():
        raise InputError(
            f"{what} is {values}; give a number, 0 or more, for each of {len(hypotheses)} hypotheses"
        )
    return numbers


def _log(chances: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(chances)
