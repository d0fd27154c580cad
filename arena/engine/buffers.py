"""The working memory of one call to the engine. Each thread has its own."""

import numpy as np

from arena.engine.layout import SEAT, TABLE
from arena.engine.machine_pairs import LANE_WORDS, LANES, MAX_JOINT_ACTIONS
from arena.jit.pointers import address_of

# Room after each buffer, so that two threads never write to one cache line.
_PADDING = 16


class Buffers:
    """A copy of `table`, its seats, and room for `capacity` turns of history."""

    def __init__(self, table: np.void, capacity: int, memory_size: int) -> None:
        players, joints = int(table["player_count"]), int(table["joint_count"])
        self._tables = np.array([table, table], dtype=TABLE)
        self.table = self._tables[0]
        self.seats = np.zeros(players + 1, dtype=SEAT)[:players]
        self.memory = np.zeros((players, memory_size + _PADDING))
        self.mine, self.theirs, self.intended = np.empty((3, players, capacity), dtype=np.int64)
        self.moves = np.empty((capacity, players), dtype=np.int64)
        self.rewards = np.empty((capacity, players))
        self.states = np.empty(capacity, dtype=np.int64)
        self.counts = np.zeros(joints + _PADDING, dtype=np.int64)
        self._lanes = np.empty(
            LANES * (LANE_WORDS + min(joints, MAX_JOINT_ACTIONS)) + _PADDING, dtype=np.int64
        )
        self._draws = np.zeros(2 * LANES + _PADDING, dtype=np.int64)
        self.address = address_of(self._tables)
        # Python reads a memoryview several times faster than a numpy record.
        self.table_words = self._tables.view(np.int64).data
        self.seat_words = [row.data for row in self.seats.view(np.int64).reshape(players, -1)]
        for field, array in [
            ("seats_at", self.seats),
            ("counts_at", self.counts),
            ("lanes_at", self._lanes),
            ("draws_at", self._draws),
            ("moves_at", self.moves),
            ("history_rewards_at", self.rewards),
            ("states_at", self.states),
        ]:
            self.table[field] = address_of(array)
        self.seats["index"], self.seats["table_at"] = np.arange(players), self.address
        for name in ("memory", "mine", "theirs", "intended"):
            rows = getattr(self, name)
            self.seats[f"{name}_at"] = address_of(rows) + rows.strides[0] * np.arange(players)
        self.assign_slots(list(range(players)))

    def assign_slots(self, slots: list[int]) -> None:
        """Say which player's random streams each seat gets."""
        self.seats["slot"] = slots
        self.seats["shift"] = [32 * (slot % 2) for slot in slots]
