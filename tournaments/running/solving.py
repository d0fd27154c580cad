"""Fills a ledger with exact values, some pairings at a time, so that they too are saved and resumed."""

import numpy as np

from arena.core.arguments import Progress
from arena.tournaments.exact import ExactPlay
from arena.tournaments.result import TournamentResult
from arena.tournaments.running.ledger import Ledger
from arena.tournaments.running.pieces import Piece, Played

_PAIRINGS_AT_ONCE = 50_000


def solve_into(ledger: Ledger, plan: TournamentResult, workers: int, progress: Progress | None) -> None:
    left, total = np.flatnonzero(ledger.done == 0), len(ledger.done)
    exact = ExactPlay(plan.schedule, plan.game, plan.conditions, long_run=plan.long_run, workers=workers)
    for start in range(0, len(left), _PAIRINGS_AT_ONCE):
        rows = left[start : start + _PAIRINGS_AT_ONCE]

        def report(share: float, done: int = total - len(left) + start, count: int = len(rows)) -> None:
            if progress is not None:
                progress((done + share * count) / total)

        ledger.add(Piece(rows, range(1)), Played([exact.tallies(rows, report).rows], {}))
        ledger.save()
