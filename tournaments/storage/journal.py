"""A ledger that is saved as it grows.

Each piece holds the whole state of the pairings that advanced since the piece before. Two pieces
are kept for every pairing, so that a damaged one loses little and the folder does not grow with
the repetitions. Entrants are known by a key of label and fingerprint, so work is never mixed.
"""

import json
import time

import numpy as np

from arena.core.arrays import Array, Ints
from arena.core.folders import Folder, different_study
from arena.games.stochastic import StochasticGame
from arena.tournaments.running.ledger import TORN, Ledger
from arena.tournaments.running.pieces import BLOCK, Piece, Played

_LEAST_SECONDS = 0.25
# The wait after a save is this many times what it took, which bounds its share of the run.
_PATIENCE = 25
_MOST_PAIRINGS = 20_000


class Journal(Ledger):
    extensible = True

    def __init__(
        self,
        folder: Folder,
        keys: Ints,
        names: list[str],
        pairings: Ints,
        game: StochasticGame,
        repetitions: int,
    ) -> None:
        super().__init__(pairings, game, repetitions)
        self._folder, self._keys = folder, keys
        self._names = dict(zip(map(str, keys.tolist()), names, strict=True))
        self._unsaved = np.zeros(len(pairings), dtype=bool)
        # [newest or the one before, pairing]: the number of a piece that holds it.
        self._holders = np.zeros((2, len(pairings)), dtype=np.int64)
        self._numbers = sorted(int(name) for name in folder.pieces() if name.isdecimal())
        self._last = max(self._numbers, default=0)
        self._rows = _Finder(keys[pairings])
        for number in self._numbers:
            if (piece := folder.read_piece(_name(number))) is not None:
                self._restore(number, piece)
        self._due = time.monotonic() + _LEAST_SECONDS

    def add(self, piece: Piece, played: Played) -> None:
        self._unsaved[piece.pairings] = True
        super().add(piece, played)

    def save(self, *, only_if_due: bool = False) -> None:
        started = time.monotonic()
        if only_if_due and started < self._due:
            return
        rows = np.flatnonzero(self._unsaved & (self.done != TORN))
        for start in range(0, len(rows), _MOST_PAIRINGS):
            self._write(rows[start : start + _MOST_PAIRINGS])
        if len(rows):
            self._remove_outdated()
        now = time.monotonic()
        self._due = now + max(_LEAST_SECONDS, _PATIENCE * (now - started))

    def _write(self, rows: Ints) -> None:
        self._last += 1
        done = self.done[rows]
        reasons = {
            key: self.interpreted[name] for key, name in self._names.items() if name in self.interpreted
        }
        self._folder.write_piece(
            _name(self._last),
            {
                "entrants": self._keys[self.pairings[rows]],
                "done": done,
                "closed": self.closed.rows[rows[done >= BLOCK]],
                "open": self.open.rows[rows[done % BLOCK > 0]],
                "interpreted": np.frombuffer(json.dumps(reasons).encode(), dtype=np.uint8),
            },
        )
        self._numbers.append(self._last)
        self._hold(rows, self._last)
        self._unsaved[rows] = False

    def _hold(self, rows: Ints, number: int) -> None:
        self._holders[1, rows] = self._holders[0, rows]
        self._holders[0, rows] = number

    def _remove_outdated(self) -> None:
        needed = np.isin(self._numbers, self._holders).tolist()
        for number, is_needed in zip(self._numbers, needed, strict=True):
            if not is_needed:
                self._folder.remove_piece(_name(number))
        self._numbers = [number for number, is_needed in zip(self._numbers, needed, strict=True) if is_needed]

    def _restore(self, number: int, piece: dict[str, Array]) -> None:
        rows, done = self._rows.find(piece["entrants"]), piece["done"]
        wanted = (rows >= 0) & (done >= self.done[rows])
        check_repetitions(self._folder, int(done[wanted].max(initial=0)), self.repetitions)
        for tallies, stored, held in (
            (self.closed, piece["closed"], done >= BLOCK),
            (self.open, piece["open"], done % BLOCK > 0),
        ):
            tallies.rows[rows[held & wanted]] = stored[wanted[held]]
        self.done[rows[wanted]] = done[wanted]
        self._hold(rows[wanted], number)
        reasons = json.loads(piece["interpreted"].tobytes())
        self.interpreted |= {self._names[key]: why for key, why in reasons.items() if key in self._names}


def check_repetitions(folder: Folder, held: int, asked: int) -> None:
    if held > asked:
        raise different_study(
            folder, f"it already has {held:,} repetitions, and they can be raised but not lowered"
        )


class _Finder:
    """Finds rows of entrants' keys among those of a schedule."""

    def __init__(self, keys: Ints) -> None:
        self._keys = keys
        self._sorted: tuple[Array, Ints] | None = None

    def find(self, keys: Ints) -> Ints:
        """The row of each, or -1."""
        if self._sorted is None:
            order = np.argsort(_as_bytes(self._keys))
            self._sorted = _as_bytes(self._keys)[order], order
        known, order = self._sorted
        rows = order[np.minimum(np.searchsorted(known, _as_bytes(keys)), len(order) - 1)]
        return np.where((self._keys[rows] == keys).all(axis=1), rows, -1)


def _as_bytes(keys: Ints) -> Array:
    return np.ascontiguousarray(keys, dtype="<i8").view(f"S{8 * keys.shape[1]}").ravel()


def _name(number: int) -> str:
    return f"{number:08}"
