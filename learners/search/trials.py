"""Scoring a whole population of strategies against a field, in one call to the engine."""

from collections.abc import Sequence

import numpy as np

from arena.core.arrays import Floats
from arena.engine.base import Strategy
from arena.engine.conditions import Conditions
from arena.engine.lineup import Lineup
from arena.engine.registry import get
from arena.games.stochastic import StochasticGame
from arena.tournaments.estimates import pairing_scores
from arena.tournaments.formats import against_field
from arena.tournaments.runner import Runner
from arena.tournaments.running.ledger import Ledger
from arena.tournaments.running.trust import needs_guard
from arena.tournaments.tournament import DEFAULT_TIMEOUT


class Trial:
    """A field, made ready once. Candidates of one name meet the same random draws, which sharpens comparisons."""

    def __init__(
        self, field: Sequence[Strategy], game: StochasticGame, conditions: Conditions, workers: int
    ) -> None:
        schedule = against_field([get("random").renamed("candidate")], field, game)
        self._lineup = Lineup(schedule.entrants, game, conditions, 0, seats=schedule.seats)
        self._pairings, self._own = schedule.pairings, schedule.pairings == schedule.rosters[0][0]
        self._weights = schedule.weights[self._own]
        self._workers = workers
        self._timeout = DEFAULT_TIMEOUT if needs_guard(self._lineup).any() else None

    def scores(self, candidates: Sequence[Strategy], repetitions: int, seed: int) -> Floats:
        """Each candidate's mean payoff a turn against the field."""
        lineup = self._lineup.joined(candidates, seed)
        numbers = len(self._lineup.entrants) + np.arange(len(candidates))
        # Opponent by opponent, so that one opponent's code and tables stay in the processor's cache.
        pairings = np.where(self._own[:, None], numbers[:, None], self._pairings[:, None])
        ledger = Ledger(pairings.reshape(-1, lineup.game.player_count), lineup.game, repetitions)
        Runner(lineup, ledger, self._workers, self._timeout, None).run()
        scores = pairing_scores(ledger.total()).reshape(pairings.shape).swapaxes(1, 2)[self._own]
        means: Floats = (self._weights[:, None] * scores).sum(axis=0)
        return means
