"""Entrants made ready to play one game under one set of conditions."""

import contextlib
import functools
import traceback
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from arena.core.arrays import Array, Bools, Floats, Ints
from arena.core.errors import InputError, StrategyError
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy
from arena.engine.batch import play_batch
from arena.engine.buffers import Buffers
from arena.engine.conditions import Conditions
from arena.engine.interpreter import InterpretedSeat, borrowed_generators
from arena.engine.layout import PLAYER
from arena.engine.packing import Packer
from arena.engine.program import Program
from arena.engine.streams import label_key
from arena.engine.tally import Tallies
from arena.games.stochastic import StochasticGame
from arena.jit.pointers import address_of

MAX_RECORDED_TURNS = 100_000_000
_FELL_BACK = "compiled code could not follow it, as when an integer outgrows 2**53"


class Lineup:
    """Plays any pairings of its entrants. Threads may share one, and it pickles for other processes.

    Args:
        entrants: their names key the random streams.
        seats: [entrant, seat], whether the entrant will ever take that seat. By default, all.
        shortcuts: whether a match without chance is played once, and only as far as its cycle.
        reused: the entrants that, like the game, never change, so that their seating can be remembered.

    Attributes:
        interpreted: for each entrant that runs in the interpreter, the reason.
        make_buffers: makes the working memory of each call; replace it to watch play from outside.
    """

    make_buffers: Callable[[np.void, int, int], Buffers] = Buffers

    def __init__(
        self,
        entrants: Sequence[Strategy],
        game: StochasticGame,
        conditions: Conditions,
        seed: int,
        *,
        seats: Bools | None = None,
        shortcuts: bool = True,
        reused: Container[int] = (),
    ) -> None:
        self.entrants, self.game, self.conditions, self.seed = list(entrants), game, conditions, seed
        self._options: dict[str, Any] = {"seats": seats, "shortcuts": shortcuts}
        self._packers = [Packer(game, conditions)]  # they own the arrays that the records point to
        self._table = self._packers[0].table(seed, shortcuts)
        self._players = np.zeros((len(entrants), game.player_count), dtype=PLAYER)
        self.forms: dict[tuple[int, int], Automaton | Program] = {}
        self.interpreted: dict[str, str] = {}
        self.needs_interpreter = np.zeros(self._players.shape, dtype=bool)
        shared: dict[object, tuple[Automaton | Program, np.void, Packer]] = {}
        for index, seat in np.argwhere(np.ones(self._players.shape) if seats is None else seats).tolist():
            entrant = self.entrants[index]
            seated, like = _seated_again if index in reused else _seated, (_likeness(entrant), seat)
            form, record, packer = shared.get(like) or seated(entrant, game, seat, conditions)
            if index in reused or isinstance(form, Automaton):
                shared[like] = form, record, packer
            self._players[index, seat] = record
            self._players["label_key"][index, seat] = label_key(entrant.name)
            self.forms[index, seat] = form
            self._packers.append(packer)
            if isinstance(form, Program) and isinstance(form.native, str):
                self.interpreted[entrant.name] = form.native
                self.needs_interpreter[index, seat] = True
        self._is_program = self._players["action_count"] > 0

    def joined(self, newcomers: Sequence[Strategy], seed: int) -> Self:
        """This lineup and then `newcomers`, under another seed. Only they are made ready anew."""
        both = type(self)(newcomers, self.game, self.conditions, seed, shortcuts=self._options["shortcuts"])
        shifted = {(index + len(self.entrants), seat): form for (index, seat), form in both.forms.items()}
        both.entrants, both.forms = self.entrants + both.entrants, self.forms | shifted
        both.interpreted = self.interpreted | both.interpreted
        for name in ("_players", "_is_program", "needs_interpreter"):
            setattr(both, name, np.concatenate([getattr(self, name), getattr(both, name)]))
        both._options |= {"seats": both._players["width"] > 0}
        both._packers += self._packers
        return both

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Lineup, **self._options), (
            self.entrants,
            self.game,
            self.conditions,
            self.seed,
        )

    def play(
        self, pairings: Ints, repetitions: range, stop: Ints | None = None, onto: Floats | None = None
    ) -> Tallies:
        """Tally `repetitions` of each pairing, a row of entrants by seat. Setting `stop[0]` abandons it.

        Given `onto`, the rows of the repetitions just before, it continues their fold to the same bits.
        """
        buffers = self._buffers(self._is_program.any())
        return self._play(buffers, pairings, repetitions, stop, keep_moves=False, onto=onto)

    def record(self, pairing: Sequence[int], repetition: int, slots: list[int]) -> tuple[Buffers, Tallies]:
        """Play one match and keep its moves. Seat i gets the streams that seat `slots[i]` would."""
        buffers = self._buffers(True)
        buffers.assign_slots(slots)
        repetitions = range(repetition, repetition + 1)
        return buffers, self._play(buffers, np.array([pairing]), repetitions, None, keep_moves=True)

    def _buffers(self, with_history: object) -> Buffers:
        capacity = self.conditions.longest if with_history else 0
        if capacity > MAX_RECORDED_TURNS:
            raise InputError(
                f"a match could last {capacity:,} turns, and the limit is {MAX_RECORDED_TURNS:,} when its "
                "moves are kept; only machines in a tournament can play longer"
            )
        return self.make_buffers(self._table, capacity, int(self._players["memory_size"].max()))

    def _play(
        self,
        buffers: Buffers,
        pairings: Ints,
        repetitions: range,
        stop: Ints | None,
        *,
        keep_moves: bool,
        onto: Floats | None = None,
    ) -> Tallies:
        pairings = np.ascontiguousarray(pairings, dtype=np.int64)
        stop = np.zeros(1, dtype=np.int64) if stop is None else stop
        tallies = Tallies.empty(len(pairings), self.game.player_count, self.game.joint_count)
        if onto is not None:
            tallies.rows[:] = onto
        table = buffers.table
        table["pairings_at"], table["tallies_at"] = address_of(pairings), address_of(tallies.rows)
        table["first"], table["last"], table["stop_at"] = (
            repetitions.start,
            repetitions.stop,
            address_of(stop),
        )
        slow = self.needs_interpreter[pairings, np.arange(pairings.shape[1])].any()
        usual = self.needs_interpreter if slow else None
        while not self._run(buffers, len(pairings), usual, keep_moves) and not stop[0]:
            # A compiled player failed. Python either plays the pairing through or says what is wrong.
            failed = self.entrants[buffers.seats["entrant"][table["failed_seat"]]]
            tallies.rows[table["pairing"]] = 0 if onto is None else onto[table["pairing"]]
            buffers.counts[:] = 0
            self._run(buffers, table["pairing"] + 1, self._is_program, keep_moves)
            self.interpreted[failed.name] = _FELL_BACK
        return tallies

    def _run(self, buffers: Buffers, end: int, interpret: Bools | None, keep_moves: bool) -> bool:
        """Play up to pairing `end`. False if stopped or a compiled player failed; raises if a Python one did."""
        table, players, seats = buffers.table, self._players, []
        if interpret is not None:
            players = players.copy()
            for index in range(self.game.player_count):
                seats.append(InterpretedSeat(buffers, index, functools.partial(self._program, seat=index)))
                for field, value in (
                    ("act_at", seats[-1].act_at),
                    ("observe_at", seats[-1].observe_at),
                    ("certain", 0),
                    ("interpreted", 1),
                ):
                    players[field][interpret[:, index], index] = value
        table["players_at"], table["pairing_count"], table["failed_seat"] = address_of(players), end, -1
        with contextlib.nullcontext() if interpret is None else borrowed_generators():
            finished = play_batch(buffers.address, keep_moves)
        for seat in seats:
            seat.close(finished)
        index = int(table["failed_seat"])
        if index >= 0 and interpret is not None and interpret[buffers.seats["entrant"][index], index]:
            raise self._failure(buffers.seats["entrant"], table, seats[index]) from seats[index].raised
        return finished

    def _program(self, entrant: int, seat: int) -> Program:
        form = self.forms[entrant, seat]
        assert isinstance(form, Program)
        return form

    def _failure(self, pairing: Array, table: np.void, seat: InterpretedSeat) -> BaseException:
        if isinstance(seat.raised, KeyboardInterrupt):
            return KeyboardInterrupt()
        index = int(table["failed_seat"])
        names = [self.entrants[entrant].name for entrant in pairing]
        if seat.raised is not None:
            return error_in_play(table, names, index, self.seed, f"raised {_with_place(seat.raised)}")
        view = self._program(int(pairing[index]), index).perspective
        labels = self.game.actions[index]
        legal = [f"{own} ({labels[view.played[own]]})" for own in np.flatnonzero(view.legal[table["state"]])]
        cure = f"return a legal action: {', '.join(legal[:20])}"
        return error_in_play(table, names, index, self.seed, f"returned {seat.returned!r:.80}", cure)


def _likeness(entrant: Strategy) -> object:
    """The same for renamed copies of one strategy, of which a graph may hold thousands."""
    return type(entrant), *((key, id(value)) for key, value in vars(entrant).items() if key != "name")


def _seated(
    entrant: Strategy, game: StochasticGame, seat: int, conditions: Conditions
) -> tuple[Automaton | Program, np.void, Packer]:
    form, record, packer = entrant.seated(game, seat), np.zeros(1, dtype=PLAYER)[0], Packer(game, conditions)
    packer.player(record, entrant.name, form, seat)
    return form, record, packer


_seated_again = functools.lru_cache(maxsize=512)(_seated)


def error_in_play(
    table: np.void, names: Sequence[str], seat: int, seed: int, deed: str, cure: str = ""
) -> StrategyError:
    """Says what the player in `seat` did, and where `table` stood. `names` are the match's, by seat."""
    others = " and ".join(name for index, name in enumerate(names) if index != seat)
    where = f"at turn {table['turn']}{f' against {others}' * bool(others)}"
    replay = f"(seed {seed}, repetition {table['repetition']})"
    return StrategyError(f"{names[seat]} {deed} {where} {replay}{f'; {cure}' * bool(cure)}")


def _with_place(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
    place = f" in {Path(theirs[0].filename).name}, line {theirs[0].lineno}," if theirs else ""
    return f"{type(error).__name__}({str(error)!r}){place}"
