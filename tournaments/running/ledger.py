"""How far every pairing has got."""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.engine.tally import Tallies
from arena.games.stochastic import StochasticGame
from arena.tournaments.running.pieces import BLOCK, Job, Piece, Played, blocks

TORN = -1
_ROWS_AT_ONCE = 20_000


class Ledger:
    """The tallies so far. A subclass keeps them on disk, through `save`.

    Attributes:
        done: [pairing], how many repetitions are tallied.
        closed: the merger of each pairing's whole blocks.
        open: the fold over its block in hand, where `done` is not at the end of one.
    """

    # Whether the last, short block stays apart, so that a later run can continue it.
    extensible = False

    def __init__(self, pairings: Ints, game: StochasticGame, repetitions: int) -> None:
        self.pairings, self.repetitions = pairings, repetitions
        self.done = np.zeros(len(pairings), dtype=np.int64)
        self.closed = Tallies.empty(len(pairings), game.player_count, game.joint_count)
        self.open = Tallies.empty(len(pairings), game.player_count, game.joint_count)
        self.interpreted: dict[str, str] = {}

    def follows(self, piece: Piece) -> bool:
        """Whether everything before `piece` is tallied."""
        return bool((self.done[piece.pairings] == piece.repetitions.start).all())

    def job(self, piece: Piece) -> Job:
        onto = self.open.rows[piece.pairings] if piece.continues else None
        return Job(self.pairings[piece.pairings], piece.repetitions, onto)

    def add(self, piece: Piece, played: Played) -> None:
        self.interpreted |= played.interpreted
        # Ctrl-C can fall between any two lines, and half-added rows must not be saved.
        self.done[piece.pairings] = TORN
        for block, rows in zip(blocks(piece.repetitions), played.blocks, strict=True):
            if block.stop % BLOCK and (self.extensible or block.stop < self.repetitions):
                self.open.rows[piece.pairings] = rows
            else:
                self._close(piece.pairings, rows, is_first=block.start < BLOCK)
        self.done[piece.pairings] = piece.repetitions.stop

    def save(self, *, only_if_due: bool = False) -> None:
        """Keep what has been added. Without a folder there is nothing to do."""

    def total(self) -> Tallies:
        """The tallies of the finished run. Nothing may be added or saved afterwards."""
        if not self.extensible or self.repetitions % BLOCK == 0:
            return self.closed
        if self.repetitions < BLOCK:
            return self.open
        for start in range(0, len(self.done), _ROWS_AT_ONCE):
            some = slice(start, start + _ROWS_AT_ONCE)
            self.closed[some].absorb(self.open[some])
        return self.closed

    def _close(self, pairings: Ints, rows: Floats, *, is_first: bool) -> None:
        if not is_first:
            earlier = self.closed[pairings]
            earlier.absorb(Tallies(rows, earlier.players))
            rows = earlier.rows
        self.closed.rows[pairings] = rows
