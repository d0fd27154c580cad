"""The engine's records in memory that two processes share, so that one can see where the other stands."""

import contextlib
import mmap
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from arena.engine.buffers import Buffers
from arena.engine.layout import NO_CHOICE, SEAT, TABLE
from arena.jit.pointers import address_of


class SharedMemory:
    """Room for the records. A fork has `inherited` it; a new interpreter finds it by a file's name."""

    def __init__(self, players: int, *, inherited: bool) -> None:
        size = TABLE.itemsize + players * SEAT.itemsize
        self._place: mmap.mmap | Path
        if inherited:
            self._place = mmap.mmap(-1, size)
        else:
            with tempfile.NamedTemporaryFile(prefix="arena-", delete=False) as file:
                file.write(bytes(size))
            self._place = Path(file.name)

    def map(self) -> mmap.mmap:
        if isinstance(self._place, mmap.mmap):
            return self._place
        with self._place.open("r+b") as file:
            return mmap.mmap(file.fileno(), 0)

    def unlink(self) -> None:
        """Remove the name. Whoever has mapped the memory keeps it."""
        if isinstance(self._place, Path):
            with contextlib.suppress(OSError):
                self._place.unlink()


class Watch:
    """Costs the watched process nothing: the match loop writes these records anyway."""

    def __init__(self, memory: Any, players: int) -> None:
        self.tables = np.frombuffer(memory, TABLE, 1)
        self.seats = np.frombuffer(memory, SEAT, players, TABLE.itemsize)

    @property
    def asked(self) -> int | None:
        """The seat whose player has been called and has not answered."""
        waiting = np.flatnonzero(self.seats["choice"] == NO_CHOICE)
        return int(waiting[0]) if len(waiting) else None

    @property
    def position(self) -> tuple[int | None, ...]:
        """Changes with every call to a player."""
        return self.asked, *(int(self.tables[0][field]) for field in ("pairing", "repetition", "turn"))


class WatchedBuffers(Buffers):
    """Buffers whose table and seats are those of `watch`."""

    def __init__(self, watch: Watch, table: np.void, capacity: int, memory_size: int) -> None:
        super().__init__(table, capacity, memory_size)
        watch.tables[0], watch.seats[:] = self.table, self.seats
        self.table, self.seats, self.address = watch.tables[0], watch.seats, address_of(watch.tables)
        self.table["seats_at"], self.seats["table_at"] = address_of(self.seats), self.address
        self.table_words = watch.tables.view(np.int64).data
        self.seat_words = [row.data for row in self.seats.view(np.int64).reshape(len(self.seats), -1)]
