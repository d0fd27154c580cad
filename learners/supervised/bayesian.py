"""The agent that keeps a posterior over what its opponent is."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np

from arena.core.arguments import one_of, probability
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.core.exact import Number
from arena.engine.agent import Agent
from arena.engine.base import Strategy, Tailored
from arena.engine.perspective import Perspective
from arena.engine.registry import PlayerLike, get_all
from arena.games.stochastic import StochasticGame
from arena.learners.supervised.candidates import USUAL_CANDIDATES, Candidates
from arena.learners.supervised.evidence import log_evidence
from arena.learners.supervised.learner import Habits, Learner
from arena.learners.supervised.planning import action_values
from arena.learners.supervised.posterior import RULES, hypothesis_weights
from arena.learners.supervised.situations import Situations

_PRIOR_COUNT = 0.5


def bayesian_agent(
    candidates: Iterable[PlayerLike] | None = None,
    *,
    rule: str = "bayes",
    error: Number = 0.02,
    name: str = "bayesian",
    **habits: Any,
) -> Strategy:
    """An agent that weighs named candidates against "some strategy of memory k", for k up to `depth`.

    Half the prior is on the candidates. The rest is on the depths, each with Jeffreys' prior on its
    chances, so an opponent that is not listed is still learned. The agent plays the action whose
    long-run value is highest on average over the hypotheses, as `rule` weights them.

    Args:
        candidates: machines; by default seven classics, in a two-player game that has C and D.
        rule: "bayes" for the posterior, or "map" or "ml" for one hypothesis.
        error: the chance that a candidate's move is replaced by another.
        habits: as in `Habits`.
    """
    one_of(rule, "rule", RULES)
    settings, slip = Habits(**habits), probability(error, "error", below_one=True)
    if slip == 0:
        raise InputError(
            "error is 0, so one slip would rule a candidate out; give a small chance, such as 0.01"
        )
    listed = None if candidates is None else get_all(candidates)

    def build(game: StochasticGame, seat: int) -> Agent:
        situations = settings.situations(Perspective(game, seat))
        classics_fit = game.player_count == 2 and game.cooperation and all(own.all() for own in game.legal)
        players = USUAL_CANDIDATES * bool(classics_fit) if listed is None else listed
        if not players:
            return Agent(functools.partial(TableBeliefs, situations, settings, rule), roles=False)
        pack = Candidates.of(players, game, 1 - seat)
        chances = pack.executed(slip)
        values = action_values(pack.perspective, chances, pack.following, settings.discount)
        known = pack, np.log(np.maximum(chances, 1e-300)), values
        return Agent(functools.partial(CandidateBeliefs, situations, settings, rule, *known), roles=False)

    return Tailored(build, name)


class TableBeliefs(Learner):
    """A posterior over memory depths, and over the chances at each."""

    def __init__(self, situations: Situations, habits: Habits, rule: str) -> None:
        super().__init__(situations, habits)
        self._rule = rule
        self._depths = [Situations(self.perspective, depth) for depth in range(situations.depth + 1)]
        self._evidence = np.zeros(len(self._depths))

    def predict(self) -> Floats:
        pooled = [each.pooled(self.counts) for each in self._depths]
        self._evidence = np.array([log_evidence(counts, _PRIOR_COUNT) for counts in pooled])
        weights = hypothesis_weights(np.zeros(len(pooled)), self._evidence, self._rule)
        tables = [self.situations.extended(counts + _PRIOR_COUNT) for counts in pooled]
        return np.tensordot(weights, tables, axes=1)


class CandidateBeliefs(TableBeliefs):
    """Adds named machines, given with their log chances and action values in each mode."""

    def __init__(
        self,
        situations: Situations,
        habits: Habits,
        rule: str,
        pack: Candidates,
        logs: Floats,
        values: Floats,
    ) -> None:
        super().__init__(situations, habits, rule)
        self._pack, self._logs, self._known_values = pack, logs, values
        self._modes = pack.first
        self._log_likelihoods = np.zeros(len(pack.names))
        self._weights = np.zeros(len(pack.names) + 1)

    def predict(self) -> Floats:
        chances = super().predict()
        named, tables = len(self._modes), len(self._depths)
        log_prior = -np.log([named] * named + [tables] * tables)
        scores = np.concatenate([self._log_likelihoods, self._evidence])
        weights = hypothesis_weights(log_prior, scores, self._rule)
        self._weights = np.append(weights[:named], weights[named:].sum())
        return chances

    def preferences(self, situation: int, state: int) -> Floats:
        known = self._weights[:-1] @ self._known_values[self._modes, state]
        preferences: Floats = known + self._weights[-1] * self.values[situation]
        return preferences

    def observe(self, view: Any) -> None:
        super().observe(view)
        mine, theirs = view.mine[-1], view.theirs[-1]
        # The tables are not scored on the first turns, so neither are the candidates.
        if view.turn > self.situations.depth:
            self._log_likelihoods += self._logs[self._modes, view.states[-1], theirs]
        self._modes = self._pack.following[self._modes, mine, theirs, view.state]
