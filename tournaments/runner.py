"""Plays a schedule: compiled pairings on threads, interpreted ones here or in worker processes."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from arena.core.arrays import Ints
from arena.core.errors import StrategyError
from arena.engine.lineup import Lineup
from arena.engine.tally import Tallies
from arena.tournaments.pieces import Piece, cut

Progress = Callable[[float], None]

# Long enough to hide the cost of handing a piece out, and short enough to share the work evenly.
_COMPILED_TURNS = 8_000_000
_LEAST_COMPILED_TURNS = 500_000
_INTERPRETED_TURNS = 20_000
_TURNS_TO_SET_UP_A_MATCH = 20
_MOST_PAIRINGS = 20_000
_PIECES_IN_FLIGHT = 8
# Starting processes takes about this long, so they are used only for longer work.
_PROCESS_SECONDS = 3.0

_worker_lineup: Lineup


class Runner:
    def __init__(
        self, lineup: Lineup, pairings: Ints, repetitions: int, workers: int, progress: Progress | None
    ) -> None:
        self._lineup, self._pairings, self._repetitions = lineup, pairings, repetitions
        self._workers, self._progress = workers, progress
        self._match_cost = lineup.conditions.mean_length + _TURNS_TO_SET_UP_A_MATCH
        self._tallies = Tallies.empty(len(pairings), lineup.game.player_count, lineup.game.joint_count)
        self._played = 0

    def run(self) -> Tallies:
        slow = self._lineup.needs_interpreter[self._pairings, np.arange(self._pairings.shape[1])].any(axis=1)
        # Python players are the likeliest to fail, so they go first.
        self._run_interpreted(np.flatnonzero(slow))
        self._run_compiled(np.flatnonzero(~slow))
        return self._tallies

    def _run_compiled(self, rows: Ints) -> None:
        fair_share = len(rows) * self._repetitions * self._match_cost / (8 * self._workers)
        turns = (
            _COMPILED_TURNS
            if self._workers == 1
            else np.clip(fair_share, _LEAST_COMPILED_TURNS, _COMPILED_TURNS)
        )
        matches = min(turns / self._match_cost, _MOST_PAIRINGS * self._repetitions)
        stop = np.zeros(1, dtype=np.int64)
        # Even one worker is a thread, which leaves this one free to hear Ctrl-C.
        with ThreadPoolExecutor(self._workers) as threads:
            try:
                self._share(
                    cut(rows, self._repetitions, matches),
                    lambda piece: threads.submit(
                        _play, self._lineup, self._pairings[piece.pairings], piece.repetitions, stop
                    ),
                )
            finally:
                stop[0] = 1
                threads.shutdown(cancel_futures=True)

    def _run_interpreted(self, rows: Ints) -> None:
        pieces = cut(rows, self._repetitions, _INTERPRETED_TURNS / self._match_cost)
        started, total = time.monotonic(), len(rows) * self._repetitions
        may_share = self._workers > 1
        for piece in pieces:
            self._merge(piece, self._lineup.play(self._pairings[piece.pairings], piece.repetitions))
            elapsed = time.monotonic() - started
            if (
                may_share
                and elapsed > _PROCESS_SECONDS / 10
                and elapsed * (total / self._played - 1) > _PROCESS_SECONDS
            ):
                may_share = False
                self._run_in_processes(pieces)

    def _run_in_processes(self, pieces: Iterator[Piece]) -> None:
        """Play the remaining pieces, unless a player cannot be sent to another process."""
        import cloudpickle
        from loky import BrokenProcessPool, ProcessPoolExecutor

        try:
            parcel = cloudpickle.dumps(self._lineup)
        except (pickle.PicklingError, TypeError):
            return
        processes = ProcessPoolExecutor(self._workers, initializer=_set_up_worker, initargs=(parcel,))
        try:
            self._share(
                pieces,
                lambda piece: processes.submit(
                    _play_in_worker, self._pairings[piece.pairings], piece.repetitions
                ),
            )
        except BrokenProcessPool as error:
            suspects = ", ".join(self._lineup.interpreted)
            raise StrategyError(f"a worker process died while playing {suspects}; try workers=1") from error
        finally:
            processes.shutdown(kill_workers=True)

    def _share(
        self, pieces: Iterator[Piece], submit: Callable[[Piece], "Future[tuple[Tallies, dict[str, str]]]"]
    ) -> None:
        """Merge pieces in order, with few enough in flight that memory does not grow with the work."""
        waiting: deque[tuple[Piece, Future[tuple[Tallies, dict[str, str]]]]] = deque()

        def merge_oldest() -> None:
            piece, future = waiting.popleft()
            tallies, interpreted = future.result()
            self._lineup.interpreted.update(interpreted)
            self._merge(piece, tallies)

        for piece in pieces:
            waiting.append((piece, submit(piece)))
            if len(waiting) >= _PIECES_IN_FLIGHT * self._workers:
                merge_oldest()
        while waiting:
            merge_oldest()

    def _merge(self, piece: Piece, tallies: Tallies) -> None:
        if piece.repetitions.start > 0:
            earlier = self._tallies[piece.pairings]
            earlier.absorb(tallies)
            tallies = earlier
        self._tallies.rows[piece.pairings] = tallies.rows
        self._played += piece.matches
        if self._progress is not None:
            self._progress(self._played / (len(self._pairings) * self._repetitions))


def _play(
    lineup: Lineup, pairings: Ints, repetitions: range, stop: Ints | None
) -> tuple[Tallies, dict[str, str]]:
    return lineup.play(pairings, repetitions, stop), dict(lineup.interpreted)


def _set_up_worker(parcel: bytes) -> None:
    global _worker_lineup
    _worker_lineup = pickle.loads(parcel)


def _play_in_worker(pairings: Ints, repetitions: range) -> tuple[Tallies, dict[str, str]]:
    return _play(_worker_lineup, pairings, repetitions, None)
