"""Plays a schedule: arena's compiled players on threads, users' code in guarded processes, or all on a cluster."""

import contextlib
import itertools
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

import numpy as np

from arena.core.arguments import Progress
from arena.core.arrays import Ints
from arena.engine import streams
from arena.engine.lineup import Lineup
from arena.tournaments.running import pools
from arena.tournaments.running.ledger import Ledger
from arena.tournaments.running.pieces import BLOCK, Piece, Played, cut
from arena.tournaments.running.trust import needs_guard

# Long enough to hide the cost of handing a piece out, and short enough to share the work evenly.
_COMPILED_TURNS = 16_000_000
_LEAST_COMPILED_TURNS = 500_000
_INTERPRETED_TURNS = 20_000
# On a cluster, pieces are longer by the number of its workers, so the scheduler's load stays the same.
_TIMES_LONGER = (8, 512)
_TURNS_TO_SET_UP_A_MATCH = 20
_PIECES_IN_FLIGHT = 8
# Machines play this many turns in a few milliseconds, which a thread would only add to.
_TURNS_WITHOUT_A_THREAD = 2_000_000
# Arena's own interpreted players move to processes once this much work is known to be left.
_PROCESS_SECONDS = 3.0
_TICK_SECONDS = 0.2


class Runner:
    """Fills a ledger. `timeout` is the seconds that one move of a user's code may take; None guards nothing."""

    def __init__(
        self, lineup: Lineup, ledger: Ledger, workers: int, timeout: float | None, progress: Progress | None
    ) -> None:
        self._lineup, self._ledger, self._workers = lineup, ledger, workers
        self._timeout, self._progress = timeout, progress
        self._match_cost = lineup.conditions.mean_length + _TURNS_TO_SET_UP_A_MATCH
        self._played = float(ledger.done.sum(dtype=np.float64))
        pairings, left = ledger.pairings, ledger.done < ledger.repetitions
        slow = lineup.needs_interpreter[pairings, np.arange(pairings.shape[1])].any(axis=1)
        guarded = needs_guard(lineup)[pairings].any(axis=1) & (timeout is not None)
        # By whether they are guarded and interpreted. The likeliest to fail go first.
        self._stages = {
            (is_guarded, is_slow): rows
            for is_guarded, is_slow in itertools.product((True, False), repeat=2)
            if len(rows := np.flatnonzero(left & (guarded == is_guarded) & (slow == is_slow)))
        }

    def run(self, client: Any = None) -> None:
        """Whatever ends the run, the pieces that were finished are in the ledger, and saved."""
        self._ledger.interpreted |= self._lineup.interpreted
        try:
            if self._stages and client is None:
                self._run_here()
            elif self._stages:
                self._run_on_cluster(client)
        finally:
            self._ledger.save()

    def _run_here(self) -> None:
        lineup = self._lineup
        for (guarded, slow), rows in self._stages.items():
            pieces = self._cut(rows, slow, self._workers, 1)
            if not slow and not guarded and self._turns_left(rows) < _TURNS_WITHOUT_A_THREAD:
                for piece in pieces:
                    self._add(piece, self._ledger.job(piece).play(lineup))
                continue
            self._load_kernels(slow)
            if not guarded:
                with pools.threads(lineup, 1 if slow else self._workers) as pool:
                    may_move = slow and self._workers > 1 and self._timeout is not None
                    self._share(self._while_short(pieces, rows) if may_move else pieces, pool)
            if first := list(itertools.islice(pieces, self._workers)):
                with pools.processes(lineup, len(first), self._timeout if guarded else None) as pool:
                    self._share(itertools.chain(first, pieces), pool)

    def _run_on_cluster(self, client: Any) -> None:
        from arena.tournaments.running.cluster import Cluster

        with contextlib.closing(Cluster(client, self._lineup, self._timeout)) as cluster:
            for (guarded, slow), rows in self._stages.items():
                workers = cluster.count_workers()
                pieces = self._cut(rows, slow, workers, int(np.clip(workers, *_TIMES_LONGER)))
                self._share(pieces, cluster.pool(guarded=guarded or slow))

    def _load_kernels(self, slow: bool) -> None:
        """Compile here, where Ctrl-C is heard, and once instead of in every fork."""
        self._lineup.play(self._ledger.pairings[:0], range(0))
        if slow:
            streams.draw_at(0, 0)
            streams.uniform_at(0, 0)

    def _turns_left(self, rows: Ints) -> float:
        return float((self._ledger.repetitions - self._ledger.done[rows]).sum(dtype=float)) * self._match_cost

    def _cut(self, rows: Ints, slow: bool, workers: int, scale: int) -> Iterator[Piece]:
        least, most = (
            (_INTERPRETED_TURNS / 10, _INTERPRETED_TURNS)
            if slow
            else (_LEAST_COMPILED_TURNS, _COMPILED_TURNS)
        )
        left = self._turns_left(rows)
        fair_share = (
            left if workers == 1 or left < _TURNS_WITHOUT_A_THREAD * (not slow) else left / (8 * workers)
        )
        matches = min(max(fair_share, least), most * scale) / self._match_cost
        # Slow pairings are saved a few repetitions at a time, if there are enough to keep all workers busy.
        within_blocks = slow and (len(rows) >= 2 * workers or self._ledger.repetitions <= BLOCK)
        return cut(
            rows, self._ledger.done[rows], self._ledger.repetitions, matches, within_blocks=within_blocks
        )

    def _while_short(self, pieces: Iterator[Piece], rows: Ints) -> Iterator[Piece]:
        """Yields pieces until the rest is seen to be worth starting processes for."""
        started, before, left = time.monotonic(), self._played, self._turns_left(rows) / self._match_cost
        for piece in pieces:
            yield piece
            elapsed, played = time.monotonic() - started, self._played - before
            if (
                elapsed > _PROCESS_SECONDS / 10
                and played
                and elapsed * (left / played - 1) > _PROCESS_SECONDS
            ):
                return

    def _share(self, pieces: Iterator[Piece], pool: pools.Pool) -> None:
        """Add pieces in order, with few enough in flight that memory does not grow with the work."""
        ledger = self._ledger
        waiting: deque[tuple[Piece, Future[Played]]] = deque()

        def add_oldest() -> None:
            try:
                played = waiting[0][1].result(_TICK_SECONDS)
            except TimeoutError:
                ledger.save(only_if_due=True)
            else:
                self._add(waiting.popleft()[0], played)

        try:
            for piece in pieces:
                while piece.continues and not ledger.follows(piece):
                    add_oldest()
                waiting.append((piece, pool.submit(ledger.job(piece))))
                while len(waiting) > 1 + _PIECES_IN_FLIGHT * (pool.count_workers() - 1):
                    add_oldest()
            while waiting:
                add_oldest()
        finally:
            for piece, promise in waiting:
                with contextlib.suppress(Exception):  # the first failure is the one to report
                    if promise.done() and ledger.follows(piece):
                        ledger.add(piece, promise.result())

    def _add(self, piece: Piece, played: Played) -> None:
        self._ledger.add(piece, played)
        self._ledger.save(only_if_due=True)
        self._played += piece.matches
        if self._progress is not None:
            self._progress(self._played / (len(self._ledger.done) * self._ledger.repetitions))
