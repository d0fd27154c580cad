"""Compiles many entrants at once. Each worker leaves its code in the cache, where the lineup then finds it."""

import logging
import os
from concurrent.futures import as_completed
from dataclasses import dataclass

import numpy as np
from numba.core import event

from arena.core.arguments import Progress
from arena.core.arrays import Ints
from arena.engine.base import Tailored
from arena.engine.conditions import Conditions
from arena.engine.lineup import Lineup
from arena.engine.rule import Rule
from arena.games.stochastic import StochasticGame
from arena.jit.cache import cache_folder
from arena.tournaments.running import pools
from arena.tournaments.running.pieces import Job, Played, Work
from arena.tournaments.schedule import Schedule

# Fewer compile here in about the time that workers would need to start.
_LEAST_FUNCTIONS = 6


@dataclass(frozen=True)
class _Seating:
    entrant: int
    seat: int

    def play(self, lineup: Lineup, stop: Ints | None = None) -> Played:
        lineup.entrants[self.entrant].seated(lineup.game, self.seat)
        return Played([], {})


def compile_entrants(
    schedule: Schedule, game: StochasticGame, workers: int, progress: Progress | None
) -> None:
    """Goes through the functions until one needs the compiler, and then shares out the rest."""
    functions = _seatings(schedule, Rule, "function")
    if len(functions) < _LEAST_FUNCTIONS:
        return
    nobody_seated = Lineup(schedule.entrants, game, Conditions(), 0, seats=np.zeros_like(schedule.seats))
    with event.install_recorder("numba:run_pass") as compiled:
        while functions and not compiled.buffer:
            functions.pop().play(nobody_seated)
    if len(functions) < _LEAST_FUNCTIONS - 1 or not os.access(cache_folder(), os.W_OK):
        return
    logging.getLogger("arena").warning("There are up to %d functions to compile, once.", len(functions) + 1)
    # The longest go first: the match loop, and teams.
    jobs: list[Work] = [
        Job(schedule.pairings[:0], range(0), None),
        *_seatings(schedule, Tailored, "build"),
        *functions,
    ]
    with pools.processes(nobody_seated, min(workers, len(functions) // 2), None) as pool:
        for done, promise in enumerate(as_completed(map(pool.submit, jobs)), start=1):
            promise.result()
            if progress is not None:
                progress(done / len(jobs))


def _seatings(schedule: Schedule, kind: type, code: str) -> list[_Seating]:
    """One entrant of that kind for each `code`, in one seat. Other seats and parameters seldom need more."""
    chosen = {
        id(getattr(each, code)): at for at, each in enumerate(schedule.entrants) if isinstance(each, kind)
    }
    return [_Seating(at, int(schedule.seats[at].argmax())) for at in chosen.values()]
