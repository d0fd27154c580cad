"""What a player sees. `compiled_view` gives compiled functions the same attributes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from arena.core.arrays import Array
from arena.core.errors import StrategyError
from arena.engine.layout import SEAT, TABLE
from arena.engine.program import Program
from arena.engine.shown import Numbers, read_only
from arena.engine.streams import SIGNAL, draw_at, uniform_at

if TYPE_CHECKING:
    from arena.engine.buffers import Buffers

_MOST_PREFIXES = 5000
_slice = np.ndarray.__getitem__
_TURN, _STATE, _DONE, _KEY, _TURNS = map((TABLE.names or ()).index, ("turn", "state", "done", "key", "turns"))
_STREAM, _DRAWS, _MINE, _THEIRS = map(
    (SEAT.names or ()).index, ("own_stream", "own_draws", "my_defections", "their_defections")
)


class Prefixes(dict[int, Numbers]):
    """[turn]: a history as far as that turn. Making one costs as much as a simple player, so matches share them."""

    def __init__(self, moves: Array) -> None:
        self._moves = read_only(moves)

    def __missing__(self, turn: int) -> Any:
        prefix: Any = _slice(self._moves, slice(turn))
        if turn < _MOST_PREFIXES:
            self[turn] = prefix
        return prefix


class _Over:
    """Stands in for the buffers of a match that has ended, since the next match reuses them."""

    def __getitem__(self, _: object) -> Any:
        raise StrategyError(
            "this view is of a match that is over; copy what you need from it during the match"
        )

    __getattr__ = __getitem__


class View:
    """The match so far, read-only but for `memory`. Actions are in the terms of a `Perspective`."""

    __slots__ = ("_buffers", "_index", "_memory", "_mine", "_own", "_perspective", "_table", "_theirs")

    def __init__(
        self, buffers: Buffers, index: int, program: Program, mine: Prefixes, theirs: Prefixes
    ) -> None:
        self._buffers, self._index, self._perspective = buffers, index, program.perspective
        self._table, self._own = buffers.table_words, buffers.seat_words[index]
        self._mine, self._theirs = mine, theirs
        self._memory = buffers.memory[index, : len(program.memory)].view(Numbers)

    def _expire(self) -> None:
        over: Any = _Over()
        self._buffers = self._table = self._own = self._memory = over

    @property
    def turn(self) -> int:
        """The number of turns played so far."""
        return self._table[_TURN]

    @property
    def mine(self) -> Any:
        """My moves so far, as executed."""
        return self._mine[self._table[_TURN]]

    @property
    def theirs(self) -> Any:
        """Their moves so far, as executed."""
        return self._theirs[self._table[_TURN]]

    @property
    def intended(self) -> Any:
        """My moves so far as I chose them, before noise."""
        return read_only(self._buffers.intended[self._index, : self.turn])

    @property
    def memory(self) -> Any:
        """My own floats, kept from turn to turn."""
        return self._memory

    def random(self) -> float:
        """The next float in [0, 1) from my own stream."""
        self._own[_DRAWS] += 1
        return float(uniform_at(self._own[_STREAM], self._own[_DRAWS]))

    @property
    def signal(self) -> float:
        """A float in [0, 1), new each turn, that all players see."""
        return float(uniform_at(draw_at(self._table[_KEY], SIGNAL), self.turn))

    @property
    def my_defections(self) -> int:
        """How many of my moves were not action 0."""
        return self._own[_MINE]

    @property
    def their_defections(self) -> int:
        return self._own[_THEIRS]

    @property
    def my_score(self) -> float:
        """My total payoff so far, undiscounted."""
        return float(self._buffers.seats["score"][self._index])

    @property
    def their_score(self) -> float:
        """The mean of the others' totals."""
        others = self._buffers.seats["score"].tolist()
        del others[self._index]
        return float(sum(others) / max(len(others), 1))

    @property
    def moves(self) -> Any:
        """[turn, seat]: everyone's moves, in the game's own actions."""
        return read_only(self._buffers.moves[: self.turn])

    @property
    def rewards(self) -> Any:
        """[turn, seat]: everyone's payoffs."""
        return read_only(self._buffers.rewards[: self.turn])

    @property
    def state(self) -> int:
        """The state of the game."""
        return self._table[_STATE]

    @property
    def states(self) -> Any:
        """The state in which each turn so far was played."""
        return read_only(self._buffers.states[: self.turn])

    @property
    def done(self) -> bool:
        """For `observe`: whether the turn ended in a terminal state."""
        return bool(self._table[_DONE])

    @property
    def legal(self) -> Any:
        """[my action]: whether it is legal now."""
        return read_only(self._perspective.legal[self.state])

    @property
    def payoffs(self) -> Any:
        """[mine, theirs]: my payoffs in this state."""
        return read_only(self._perspective.payoffs[self.state])

    @property
    def their_payoffs(self) -> Any:
        """[mine, theirs]: the others' mean payoffs in this state."""
        return read_only(self._perspective.their_payoffs[self.state])

    @property
    def horizon(self) -> int:
        """The length of the match, or -1 if it is random."""
        return self._table[_TURNS] or -1

    @property
    def seat(self) -> int:
        return self._index

    @property
    def player_count(self) -> int:
        return self._perspective.game.player_count

    @property
    def state_count(self) -> int:
        return self._perspective.state_count

    @property
    def action_count(self) -> int:
        return self._perspective.action_count

    @property
    def their_action_count(self) -> int:
        return self._perspective.their_action_count
