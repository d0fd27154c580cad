"""Workers on a Dask cluster. They play the same jobs as local ones, so a lost worker costs only time."""

import contextlib
import functools
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from arena.core.errors import ArenaError, InputError
from arena.engine.lineup import Lineup
from arena.tournaments.running.guard import Brief, Guard
from arena.tournaments.running.parcels import pack
from arena.tournaments.running.pieces import Played, Work
from arena.tournaments.running.pools import Pool

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 300
_RECOUNT_SECONDS = 5
_IDLE_SECONDS = 600
_LEAVE_SECONDS = 2
_RETRIES = 5


class ClusterError(ArenaError):
    """The cluster cannot be reached, or cannot play."""


@contextlib.contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A client for `scheduler`, which is an address, or already a client and then stays open."""
    if not isinstance(scheduler, str):
        if not hasattr(scheduler, "nthreads"):
            raise InputError(f"scheduler is {scheduler!r:.80}; give an address or a distributed.Client")
        yield scheduler
        return
    try:
        import distributed
    except ImportError:
        raise ClusterError('a scheduler needs Dask; pip install "distributed>=2025.1"') from None
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"cannot reach a scheduler at {scheduler}: {error}; give the address that `dask scheduler` prints"
        ) from None
    with client:
        yield client


class Cluster:
    """Sends a lineup to the workers once, and then jobs."""

    def __init__(self, client: Any, lineup: Lineup, timeout: float | None) -> None:
        self._client = client
        parcel = _Parcel(
            uuid.uuid4().hex, version("arena-gametheory"), Brief.of(lineup, timeout), pack(lineup)
        )
        self._token = parcel.token
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(
                "the scheduler has no workers; start some with `dask worker ADDRESS`"
            ) from None
        # A task rather than scattered data, so that the scheduler can make it again for a new worker.
        self._parcel = client.submit(functools.partial(_unwrap, parcel), key=f"arena-lineup-{parcel.token}")
        self._counted, self._count, self._jobs = -np.inf, 1, 0

    def count_workers(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._counted = time.monotonic()
            with contextlib.suppress(Exception):  # the jobs report a lost scheduler
                self._count = max(1, sum(self._client.nthreads().values()))
        return self._count

    def pool(self, *, guarded: bool) -> Pool:
        def submit(job: Work) -> Future[Played]:
            self._jobs += 1
            promise: Future[Played] = Future()
            send = functools.partial(
                self._client.submit, _play, self._parcel, _Sealed(job), guarded, priority=-self._jobs
            )
            _fulfil(promise, send, f"arena-piece-{self._token}-{self._jobs}", _RETRIES)
            return promise

        return Pool(submit, self.count_workers)

    def close(self) -> None:
        """Stops whatever the workers still play. They may be gone, and that must not hide the first error."""

        def release() -> None:
            with contextlib.suppress(Exception):
                self._client.cancel(self._parcel)
                self._client.run(_release, self._token, on_error="ignore")

        leaving = threading.Thread(target=release, daemon=True)
        leaving.start()
        leaving.join(_LEAVE_SECONDS)


def _fulfil(promise: Future[Played], send: Callable[..., Any], key: str, retries: int) -> None:
    """Send a job, and fetch its result on Dask's own thread, so that the caller's never waits on the network."""
    from distributed import KilledWorker

    def fetch(future: Any) -> None:
        try:
            promise.set_result(future.result())
        except KilledWorker:
            # Dask blames the task after three deaths, but an entrant is guarded and cannot be the cause.
            if retries:
                _fulfil(promise, send, key, retries - 1)
            else:
                promise.set_exception(
                    ClusterError("workers keep dying; see their logs, then run the same command")
                )
        except BaseException as error:
            promise.set_exception(_explained(error))

    try:
        send(key=f"{key}-{retries}").add_done_callback(fetch)
    except Exception as error:
        promise.set_exception(_explained(error))


def _explained(error: BaseException) -> BaseException:
    if isinstance(error, ArenaError | KeyboardInterrupt):
        return error
    if isinstance(error, CancelledError) or "Closed" in type(error).__name__:
        return ClusterError("the scheduler was lost; start it again and run the same command")
    return ClusterError(
        f"the cluster failed with {error!r}; check that every machine has the same Python and packages"
    )


class _Sealed:
    """Dask looks inside dataclasses for tasks, which takes longer than sending them."""

    def __init__(self, job: Work) -> None:
        self.job = job


@dataclass(frozen=True)
class _Parcel:
    token: str
    version: str
    brief: Brief
    lineup: bytes


class _Desk:
    """What one thread of a worker keeps between the jobs of one run."""

    def __init__(self, parcel: _Parcel) -> None:
        self._load, self._brief = functools.partial(pickle.loads, parcel.lineup), parcel.brief
        self._stop = np.zeros(1, dtype=np.int64)
        self._lineup: Lineup | None = None
        self._guard: Guard | None = None
        self.idle_since = np.inf

    def play(self, job: Work, guarded: bool) -> Played:
        self.idle_since = np.inf
        try:
            if guarded:
                # Not a fork, which would copy locks that the worker's other threads hold.
                self._guard = self._guard or Guard(self._load, self._brief, fork=False)
                return self._guard.play(job)
            self._lineup = self._lineup or self._load()
            return job.play(self._lineup, self._stop)
        finally:
            self.idle_since = time.monotonic()

    def clear(self) -> None:
        self._stop[0] = 1
        if self._guard is not None:
            self._guard.kill()


_desks: dict[tuple[str, int], _Desk] = {}


def _unwrap(parcel: _Parcel) -> _Parcel:
    return parcel


def _play(parcel: _Parcel, sealed: _Sealed, guarded: bool) -> Played:
    key = parcel.token, threading.get_ident()
    if key not in _desks:
        if parcel.version != (here := version("arena-gametheory")):
            raise ClusterError(f"a worker has arena {here}; install {parcel.version} on every machine")
        _release(None)
        _desks[key] = _Desk(parcel)
    return _desks[key].play(sealed.job, guarded)


def _release(token: str | None) -> None:
    """Clear the desks of one run, and any that a killed client left long ago."""
    for key, desk in list(_desks.items()):
        if key[0] == token or time.monotonic() - desk.idle_since > _IDLE_SECONDS:
            _desks.pop(key, None)
            desk.clear()
