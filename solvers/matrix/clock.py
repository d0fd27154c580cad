"""The time budget of a search."""

import contextlib
import math
import time
from collections.abc import Iterator

from arena.core.arguments import Progress
from arena.core.errors import InputError, SolverError
from arena.core.exact import exact


class OutOfBudgetError(SolverError):
    """A search has used up its time or memory."""


class Clock:
    """`alone` says that no other search will follow in this process."""

    def __init__(
        self, seconds: float | None = None, progress: Progress | None = None, alone: bool = False
    ) -> None:
        self.seconds = math.inf if seconds is None else float(exact(seconds, "seconds"))
        if self.seconds <= 0:
            raise InputError(f"seconds is {seconds}; give a positive number")
        self.alone = alone
        self._progress = progress
        self._started = time.monotonic()

    def check(self) -> None:
        """Report the share of the budget that is spent, and raise once all of it is."""
        share = (time.monotonic() - self._started) / self.seconds
        if share > 1:
            raise OutOfBudgetError(f"the search used up its {self.seconds:g} s")
        if self._progress is not None:
            self._progress(share)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For compiling, which would otherwise leave a machine's first search no time."""
        began = time.monotonic()
        yield
        self._started += time.monotonic() - began
