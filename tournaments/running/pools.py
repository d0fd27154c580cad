"""Workers on this machine. Each pool takes jobs, and stops at once when it is left."""

import contextlib
import functools
import pickle
import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from arena.engine.lineup import Lineup
from arena.tournaments.running.pieces import Played, Work


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Work], Future[Played]]
    count_workers: Callable[[], int]


@contextlib.contextmanager
def threads(lineup: Lineup, count: int) -> Iterator[Pool]:
    """Even one worker is a thread, which leaves the caller free to hear Ctrl-C."""
    stop = np.zeros(1, dtype=np.int64)
    executor = ThreadPoolExecutor(count)
    try:
        yield Pool(lambda job: executor.submit(job.play, lineup, stop), lambda: count)
    finally:
        stop[0] = 1
        executor.shutdown(cancel_futures=True)


@contextlib.contextmanager
def processes(lineup: Lineup, count: int, timeout: float | None) -> Iterator[Pool]:
    """Guarded processes; or a thread, where there is no fork and an entrant cannot be pickled."""
    from arena.tournaments.running import guard
    from arena.tournaments.running.parcels import UnsendableError, pack

    try:
        load = (lambda: lineup) if guard.CAN_FORK else functools.partial(pickle.loads, pack(lineup))
    except UnsendableError:
        with threads(lineup, 1) as pool:
            yield pool
        return
    idle: queue.SimpleQueue[guard.Guard] = queue.SimpleQueue()

    def play(job: Work) -> Played:
        worker = idle.get()
        try:
            return worker.play(job)
        finally:
            idle.put(worker)

    started = []
    executor = ThreadPoolExecutor(count)
    try:
        for _ in range(count):
            started.append(guard.Guard(load, guard.Brief.of(lineup, timeout), fork=guard.CAN_FORK))
            idle.put(started[-1])
        yield Pool(lambda job: executor.submit(play, job), lambda: count)
    finally:
        for worker in started:
            worker.kill()
        executor.shutdown(cancel_futures=True)
        for worker in started:
            worker.close()
