"""Python players inside the compiled loop, which calls back to them through ctypes."""

import contextlib
import ctypes
import numbers
import random
import threading
from collections.abc import Callable, Generator, Iterator
from typing import Any

import numpy as np

from arena.engine.buffers import Buffers
from arena.engine.layout import PLAYER, SEAT, TABLE
from arena.engine.program import Observe, Program
from arena.engine.view import Prefixes, View

# The loop passes the seat's address, which these know already, and converting it would take time.
_CALLBACK = ctypes.CFUNCTYPE(None)
_TURN, _OBSERVERS = map((TABLE.names or ()).index, ("turn", "observers"))
_CHOICE, _ENTRANT, _STREAM, _PLAYER = map(
    (SEAT.names or ()).index, ("choice", "entrant", "own_stream", "player_at")
)
_OBSERVE_OFFSET = 8 * (PLAYER.names or ()).index("observe_at")
_NUMBERS: Any = (numbers.Real, np.bool_)
GENERATORS_LOCK = threading.RLock()

_Calls = Generator[None]


class InterpretedSeat:
    """Plays whichever entrant the loop puts in seat `index`.

    The callbacks resume generators. Those wait inside their `try`, so even a Ctrl-C that arrives
    on the way in is caught; from a function, ctypes would print it and carry on.

    Attributes:
        raised: what the player last raised.
        returned: what the player last returned.
    """

    def __init__(self, buffers: Buffers, index: int, program_of: Callable[[int], Program]) -> None:
        self.raised: BaseException | None = None
        self.returned: Any = None
        self._buffers, self._index, self._program_of = buffers, index, program_of
        self._histories = Prefixes(buffers.mine[index]), Prefixes(buffers.theirs[index])
        self._view: Any = None
        self._observe: Observe = None
        self._played: dict[int, Program] = {}
        self._calls = [self._guarded(self._acts()), self._guarded(self._observations())]
        for calls in self._calls:
            next(calls)
        self._callbacks = [_CALLBACK(calls.__next__) for calls in self._calls]
        self.act_at, self.observe_at = (
            ctypes.cast(each, ctypes.c_void_p).value or 0 for each in self._callbacks
        )

    def close(self, finished: bool) -> None:
        """Call when the loop has returned. Raises if a player kept state where it would outlive its match."""
        for calls in self._calls:
            calls.close()
        self._callbacks.clear()
        if self._view is not None:
            self._view._expire()
        if finished:
            for program in self._played.values():
                program.watch.check()

    def _guarded(self, calls: _Calls) -> _Calls:
        try:
            yield from calls
        except GeneratorExit:
            raise
        except BaseException as error:
            self.raised = error
        while True:
            yield

    def _acts(self) -> _Calls:
        table, own = self._buffers.table_words, self._buffers.seat_words[self._index]
        while True:
            yield
            if not table[_TURN]:
                act, view = self._begin_match(), self._view
            self.returned = action = act(view)
            if isinstance(action, int) and 0 <= action < 2**31:
                own[_CHOICE] = action
            elif _is_whole(action) and 0 <= action < 2**31:
                own[_CHOICE] = int(action)

    def _observations(self) -> _Calls:
        own = self._buffers.seat_words[self._index]
        while True:
            yield
            if self._observe is not None:
                self._observe(self._view)
            own[_CHOICE] = 0

    def _begin_match(self) -> Any:
        own = self._buffers.seat_words[self._index]
        program = self._played[own[_ENTRANT]] = self._program_of(own[_ENTRANT])
        random.seed(own[_STREAM])
        np.random.seed(own[_STREAM] % 2**32)
        if self._view is not None:
            self._view._expire()
        self._view = View(self._buffers, self._index, program, *self._histories)
        program.watch.start()
        act, self._observe = program.begin()
        # A callback costs as much as a simple player does, so spare it where there is nothing to call.
        observe_at = 0 if self._observe is None else self.observe_at
        ctypes.c_int64.from_address(own[_PLAYER] + _OBSERVE_OFFSET).value = observe_at
        self._buffers.table_words[_OBSERVERS] |= observe_at
        return act


def _is_whole(action: Any) -> bool:
    """1.0 counts, as it does in compiled code."""
    return isinstance(action, _NUMBERS) and bool(action % 1 == 0)


@contextlib.contextmanager
def borrowed_generators() -> Iterator[None]:
    """Matches seed `random` and `numpy.random` for the players; the caller gets its own states back.

    Meanwhile a generator that is made without a seed takes one from `random`, not from the system.
    """
    seeder: Any = np.random.bit_generator
    with GENERATORS_LOCK:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        system_bits, seed = seeder.randbits, random.Random.seed

        def seed_from_match(self: random.Random, a: Any = None, version: int = 2) -> None:
            seed(self, random.getrandbits(128) if a is None else a, version)

        try:
            seeder.randbits = random.getrandbits
            random.Random.seed = seed_from_match  # type: ignore[method-assign]
            yield
        finally:
            seeder.randbits = system_bits
            random.Random.seed = seed  # type: ignore[method-assign]
            random.setstate(python_state)
            np.random.set_state(numpy_state)
