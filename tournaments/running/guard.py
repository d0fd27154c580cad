"""A process that plays for this one, so that an entrant that hangs or crashes can be named and stopped."""

import contextlib
import multiprocessing
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arena.core.errors import StrategyError
from arena.engine.interpreter import GENERATORS_LOCK
from arena.engine.lineup import Lineup, error_in_play
from arena.tournaments.running.guarded import serve
from arena.tournaments.running.pieces import Played, Work
from arena.tournaments.running.watch import SharedMemory, Watch

# A fork starts at once and pickles nothing, but only Linux's system libraries survive one.
CAN_FORK = sys.platform == "linux"
_TICK_SECONDS = 0.1


class StoppedError(StrategyError):
    """An entrant hung or killed its process, which only a guard can survive."""


@dataclass(frozen=True)
class Brief:
    """What a guard must know of a lineup without loading it. `timeout` is in seconds, for one move."""

    names: list[str]
    players: int
    seed: int
    timeout: float | None

    @classmethod
    def of(cls, lineup: Lineup, timeout: float | None) -> Brief:
        return cls([each.name for each in lineup.entrants], lineup.game.player_count, lineup.seed, timeout)


class Guard:
    """Plays one job at a time in a process of its own, which gets its lineup by calling `load`."""

    def __init__(self, load: Callable[[], Lineup], brief: Brief, *, fork: bool) -> None:
        context: Any
        if fork:
            context = multiprocessing.get_context("fork")
        else:
            from loky.backend import get_context

            context = get_context("loky")  # unlike spawn, it does not run the user's script again
        self._memory = SharedMemory(brief.players, inherited=fork)
        self._brief, self._watch = brief, Watch(self._memory.map(), brief.players)
        self._failure: BaseException | None = None
        # A fork would copy this lock for ever, were another thread to hold it.
        with GENERATORS_LOCK, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pipe, theirs = context.Pipe()
            self._process = context.Process(target=serve, args=(load, theirs, self._memory), daemon=True)
            # A daemon, such as a Dask worker, may not leave orphans; this process dies with its parent.
            parent = multiprocessing.current_process()
            was_daemon, parent.daemon = parent.daemon, False
            try:
                self._process.start()
            finally:
                parent.daemon = was_daemon
                theirs.close()

    def play(self, job: Work) -> Played:
        if self._failure is None:
            try:
                self._pipe.send(job)
                return self._answer()
            except EOFError, OSError:
                self._failure = self._death()
            except BaseException as error:
                self._failure = error
        raise self._failure

    def kill(self) -> None:
        """Ends the process at once. Any thread may call it."""
        with contextlib.suppress(OSError):  # it may have just ended
            if self._process.is_alive():
                os.kill(self._process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    def close(self) -> None:
        self.kill()
        self._process.join()
        self._pipe.close()
        self._memory.unlink()

    def _answer(self) -> Played:
        clock = _Clock(self._watch)
        while True:
            if self._pipe.poll(_TICK_SECONDS):
                kind, content = self._pipe.recv()
                if kind == "played":
                    assert isinstance(content, Played)
                    return content
                if kind == "raised":
                    raise content[0] from content[1]
                with contextlib.suppress(OSError):
                    getattr(sys, kind).write(content)
            elif not self._process.is_alive():
                raise EOFError
            timeout = self._brief.timeout
            if timeout is not None and clock.waited() > timeout:
                error = self._blame(f"hung for {timeout:g} s", "if it is only slow, raise --timeout")
                self.kill()
                raise error

    def _death(self) -> StrategyError:
        self._process.join(1)
        code = self._process.exitcode or 0
        cause = f"exit code {code}" if code >= 0 else signal.strsignal(-code)
        hint = "the system does that when memory runs out" * (cause == "Killed")
        if self._watch.asked is None:
            return StrategyError(
                f"a worker process ended between moves ({cause}); run the same command again"
            )
        return self._blame(f"killed its process ({cause})", hint)

    def _blame(self, deed: str, cure: str) -> StrategyError:
        names = [self._brief.names[entrant] for entrant in self._watch.seats["entrant"]]
        table, seat = self._watch.tables[0], self._watch.asked or 0
        return StoppedError(*error_in_play(table, names, seat, self._brief.seed, deed, cure).args)


class _Clock:
    """Times the move in hand."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._position = watch, watch.position
        self._looked, self._waited = time.monotonic(), 0.0

    def waited(self) -> float:
        now = time.monotonic()
        if now - self._looked >= _TICK_SECONDS / 2:
            position = self._watch.position
            stuck = position == self._position and position[0] is not None
            # A longer gap means that this process was suspended too, as by Ctrl-Z.
            self._waited = self._waited + min(now - self._looked, 1.0) if stuck else 0.0
            self._position, self._looked = position, now
        return self._waited
