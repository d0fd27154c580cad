"""A tournament of machines without sampling: each pairing is solved as a Markov chain."""

from collections.abc import Callable

import numpy as np

from arena.engine.conditions import Conditions
from arena.engine.tally import Tallies
from arena.games.stochastic import StochasticGame
from arena.solvers.repeated.pairings import Pairings
from arena.tournaments.schedule import Schedule


def play_exactly(
    schedule: Schedule,
    game: StochasticGame,
    conditions: Conditions,
    progress: Callable[[float], None] | None = None,
    *,
    long_run: bool = False,
) -> Tallies:
    """The tallies that endless repetitions would tend to, as those of one match that leaves nothing to chance.

    With `long_run`, the length in `conditions` is ignored and matches never end: scores are long-run
    averages, or discounted values if there is a discount. Who wins a match does not follow from
    expected payoffs, so wins are NaN. Entrants that are not machines are refused by name.
    """
    pairings = Pairings(schedule.entrants, schedule.pairings, game, conditions.noise, conditions.restart)
    turns = None if long_run else conditions.turns
    survival = 1.0 if long_run or conditions.continuation is None else conditions.continuation
    totals, outcomes = pairings.expected(turns, survival * conditions.discount, progress)
    if conditions.discount < 1 and not long_run:
        # A simulation counts every move alike, whatever the discount.
        outcomes = pairings.expected(turns, survival)[1]
    tallies = Tallies.empty(len(totals), game.player_count, game.joint_count)
    tallies.counts[:] = 1
    tallies.wins[:] = np.nan
    tallies.origin[:] = totals
    tallies.outcomes[:] = outcomes / outcomes.sum(axis=1, keepdims=True)
    return tallies
