"""Loads a strategy file for a study: within a time limit, and only once for all the points of a sweep."""

import contextlib
import hashlib
import signal
import threading
import traceback
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from arena.core.errors import StrategyError
from arena.engine.base import Strategy
from arena.engine.registry import get_all

# Loading may import large libraries or fit a model, so it gets this many times as long as a move.
_MOVES = 10

_loaded: ContextVar[dict[str, tuple[list[Strategy], str]]] = ContextVar("loaded")


class _Overdue(BaseException):
    """No `Exception`, so that the file does not catch it by the way."""


def load_file(path: Path, pick: str, timeout: float | None) -> tuple[list[Strategy], str]:
    """The strategies of a file, or the one that `pick` names as ":name", and the digest of the file."""
    # Unguarded play may change a file's globals, and the next point must not start from those.
    loaded, text = {} if timeout is None else _loaded.get({}), f"{path}{pick}"
    if text not in loaded:
        with _stopped_if_hung(path, timeout):
            loaded[text] = get_all([text]), hashlib.sha256(path.read_bytes()).hexdigest()
    return loaded[text]


@contextlib.contextmanager
def loading_each_file_once() -> Iterator[None]:
    """A file may take long to load, or fit a model that would differ the next time."""
    token = _loaded.set({})
    try:
        yield
    finally:
        _loaded.reset(token)


@contextlib.contextmanager
def _stopped_if_hung(path: Path, timeout: float | None) -> Iterator[None]:
    """Only the main thread hears an alarm, Windows has none, and one that is set already is left alone."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    can_ring = on_main_thread and hasattr(signal, "setitimer") and not signal.getitimer(signal.ITIMER_REAL)[0]
    if timeout is None or not can_ring:
        yield
        return

    def ring(*_: object) -> None:
        raise _Overdue

    before, seconds = signal.signal(signal.SIGALRM, ring), min(_MOVES * timeout, 1e8)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    except _Overdue as overdue:
        frames = traceback.extract_tb(overdue.__traceback__)
        lines = [f", at line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise StrategyError(
            f"{path} hung for {seconds:g} s while loading{''.join(lines[-1:])}; "
            "if it is only slow, raise --timeout"
        ) from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
