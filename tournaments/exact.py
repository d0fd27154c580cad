"""A tournament of machines without sampling: each pairing is solved as a Markov chain."""

import numpy as np

from arena.core.arguments import Progress
from arena.core.arrays import Ints
from arena.engine.conditions import Conditions
from arena.engine.tally import Tallies
from arena.games.stochastic import StochasticGame
from arena.solvers.repeated.pairings import Pairings
from arena.tournaments.schedule import Schedule


class ExactPlay:
    """The tallies that endless repetitions would tend to, as those of one match that leaves nothing to chance.

    With `long_run`, the length in `conditions` is ignored and matches never end: scores are long-run
    averages, or discounted values if there is a discount. Who wins a match does not follow from
    expected payoffs, so wins are NaN. Entrants that are not machines are refused by name.
    """

    def __init__(
        self,
        schedule: Schedule,
        game: StochasticGame,
        conditions: Conditions,
        *,
        long_run: bool = False,
        workers: int = 1,
    ) -> None:
        self._pairings = Pairings(
            schedule.entrants, schedule.pairings, game, conditions.noise, conditions.restart, workers
        )
        self._game, self._discount, self._long_run = game, conditions.discount, long_run
        self._turns = None if long_run else conditions.turns
        self._survival = 1.0 if long_run or conditions.continuation is None else conditions.continuation

    def tallies(self, rows: Ints | slice = slice(None), progress: Progress | None = None) -> Tallies:
        """For those rows of the schedule."""
        totals, outcomes = self._pairings.expected(
            self._turns, self._survival * self._discount, rows, progress
        )
        if self._discount < 1 and not self._long_run:
            # A simulation counts every move alike, whatever the discount.
            outcomes = self._pairings.expected(self._turns, self._survival, rows)[1]
        tallies = Tallies.empty(len(totals), self._game.player_count, self._game.joint_count)
        tallies.counts[:] = 1
        tallies.wins[:] = np.nan
        tallies.origin[:] = totals
        tallies.outcomes[:] = outcomes / outcomes.sum(axis=1, keepdims=True)
        return tallies
