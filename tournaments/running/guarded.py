"""The life of a process that a `Guard` has started."""

import ctypes
import functools
import io
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from arena.engine.lineup import Lineup
from arena.tournaments.running.watch import SharedMemory, Watch, WatchedBuffers

_SET_PARENT_DEATH_SIGNAL = 1


def serve(load: Callable[[], Lineup], pipe: Connection, shared: SharedMemory) -> None:
    """Play each job that comes down `pipe`, and send back the result, the error, and whatever is printed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and kills this process
    _die_with_parent()
    multiprocessing.current_process().daemon = False  # a strategy may start processes of its own
    sys.stdout, sys.stderr = _Relay(pipe, "stdout"), _Relay(pipe, "stderr")
    lineup, memory = None, shared.map()
    shared.unlink()
    while True:
        try:
            job = pipe.recv()
        except EOFError:
            return
        try:
            lineup = lineup or _watched(load(), memory)
            pipe.send(("played", job.play(lineup)))
        except BaseException as error:
            pipe.send(("raised", (_portable(error), _portable(error.__cause__))))


def _watched(lineup: Lineup, memory: Any) -> Lineup:
    lineup.make_buffers = functools.partial(WatchedBuffers, Watch(memory, lineup.game.player_count))
    if lineup.interpreted:
        from threadpoolctl import threadpool_limits

        # OpenMP's threads do not survive a fork, and a library that waited for them would hang.
        threadpool_limits(1)
    return lineup


def _die_with_parent() -> None:
    """Otherwise an entrant that hangs would outlive a kill -9, and keep the folder locked."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    else:
        threading.Thread(target=_outlive, args=(os.getppid(),), daemon=True).start()


def _outlive(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _portable(error: BaseException | None) -> BaseException | None:
    """`error` in a form that survives pickling, with its traceback as a note."""
    if error is None:
        return None
    try:
        twin: BaseException = pickle.loads(pickle.dumps(error))
    except Exception:
        twin = RuntimeError(repr(error))
    if not type(error).__module__.startswith("arena."):
        twin.add_note("".join(traceback.format_tb(error.__traceback__)).rstrip())
    return twin


class _Relay(io.TextIOBase):
    """Hands what a strategy prints to the parent, whose streams may be redirected or a notebook's."""

    def __init__(self, pipe: Connection, stream: str) -> None:
        self._pipe, self._stream = pipe, stream

    def write(self, text: str) -> int:
        self._pipe.send((self._stream, text))
        return len(text)
