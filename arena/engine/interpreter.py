"""Python players inside the compiled loop, which calls back to them through ctypes."""

import contextlib
import ctypes
import numbers
import random
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from arena.engine.buffers import Buffers
from arena.engine.layout import SEAT, TABLE
from arena.engine.program import Act, Observe, Program
from arena.engine.view import View

_CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_int64)
_TURN = (TABLE.names or ()).index("turn")
_CHOICE, _ENTRANT, _STREAM = map((SEAT.names or ()).index, ("choice", "entrant", "own_stream"))
_GLOBAL_GENERATORS = threading.RLock()


class InterpretedSeat:
    """Plays whichever entrant the loop puts in seat `index`.

    Attributes:
        raised: what the player last raised.
        returned: what the player last returned.
    """

    def __init__(self, buffers: Buffers, index: int, program_of: Callable[[int], Program]) -> None:
        self.raised: BaseException | None = None
        self.returned: Any = None
        table, own = buffers.table_words, buffers.seat_words[index]
        view: Any = None
        player_act: Act
        player_observe: Observe = None

        def act(_: int) -> None:
            nonlocal view, player_act, player_observe
            try:
                if not table[_TURN]:
                    program = program_of(own[_ENTRANT])
                    _seed_global_generators(own[_STREAM])
                    view = View(buffers, index, program)
                    player_act, player_observe = program.begin()
                self.returned = action = player_act(view)
                if type(action) is int and 0 <= action < 2**31:
                    own[_CHOICE] = action
                elif isinstance(action, numbers.Real | np.bool_) and 0 <= float(action) < 2**31:
                    own[_CHOICE] = int(float(action)) if float(action).is_integer() else -1
            except BaseException as error:
                self.raised = error

        def observe(_: int) -> None:
            try:
                if player_observe is not None:
                    player_observe(view)
                own[_CHOICE] = 0
            except BaseException as error:
                self.raised = error

        self._callbacks = [_CALLBACK(act), _CALLBACK(observe)]
        self.act_at, self.observe_at = (ctypes.cast(each, ctypes.c_void_p).value for each in self._callbacks)


def _seed_global_generators(stream: int) -> None:
    random.seed(stream)
    np.random.seed(stream % 2**32)


@contextlib.contextmanager
def borrowed_generators() -> Iterator[None]:
    """Matches seed `random` and `numpy.random` for the players; the caller gets its own states back."""
    with _GLOBAL_GENERATORS:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)
