"""What can be kept of an entrant without its code."""

import functools
import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.core.errors import ArenaError, StrategyError
from arena.engine.agent import Agent
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy
from arena.engine.program import Program
from arena.engine.registry import STRATEGIES, get
from arena.games.stochastic import StochasticGame
from arena.jit.fingerprint import fingerprint
from arena.tournaments.entrants import Origin
from arena.tournaments.running.trust import is_foreign
from arena.tournaments.schedule import Schedule


@dataclass(repr=False, eq=False)
class Record(Strategy):
    """An entrant as plain data. It cannot play.

    Attributes:
        rule: what it does, in a sentence, if anyone has said.
        form: "machine", "compiled" or "interpreted".
        source: the name or file that enters it again; empty for an object made in Python.
        fingerprint: changes with anything that could change its play.
        automata: a machine's arrays, for each seat that it took.
    """

    name: str
    rule: str
    form: str
    source: str
    fingerprint: str
    automata: dict[int, Automaton] = field(default_factory=dict)

    def seated(self, game: StochasticGame, seat: int) -> Automaton:
        raise StrategyError(
            f"{self.name} is only the record of an entrant; enter {self.source or 'it'} again"
        )


def records_of(schedule: Schedule, origins: Sequence[Origin], game: StochasticGame) -> list[Record]:
    return [
        entrant
        if isinstance(entrant, Record)
        else record_of(entrant, origins[at] if origins else Origin(), game, schedule, at)
        for at, entrant in enumerate(schedule.entrants)
    ]


def record_of(entrant: Strategy, origin: Origin, game: StochasticGame, schedule: Schedule, at: int) -> Record:
    """`entrant`, in the seats that the schedule's entrant number `at` takes."""
    seats = [0] if schedule.mirrored else np.flatnonzero(schedule.seats[at]).tolist()
    forms = {seat: entrant.seated(game, seat) for seat in seats}
    first = forms[seats[0]]
    source = origin.text or _catalogue_name(entrant, first, game, seats[0])
    is_named = bool(source) and not origin.file_digest
    entry = STRATEGIES.find(source.partition("(")[0]) if is_named else None
    return Record(
        entrant.name,
        rule=entry.summary if entry else _docstring(entrant),
        form=_kind_of(first),
        source=source,
        fingerprint=fingerprint(
            origin.file_digest, *(_essence(entrant, form, is_named) for form in forms.values())
        ),
        automata={seat: form for seat, form in forms.items() if isinstance(form, Automaton)},
    )


def _kind_of(form: Automaton | Program) -> str:
    if isinstance(form, Automaton):
        return "machine"
    return "interpreted" if isinstance(form.native, str) else "compiled"


def _essence(entrant: Strategy, form: Automaton | Program, is_named: bool) -> object:
    if isinstance(form, Automaton):
        return [np.ascontiguousarray(array) for array in (form.start, form.play, form.targets, form.chances)]
    # Arena's version, which a study also holds, vouches for its own code under any Python.
    vouched_for = is_named and not is_foreign(entrant, form)
    code = entrant.build if isinstance(entrant, Agent) else form.begin
    return None if vouched_for else code, form.memory, form.perspective.roles


def _catalogue_name(entrant: Strategy, form: Automaton | Program, game: StochasticGame, seat: int) -> str:
    """The name of an object that `strategies.get` made, and not of one that only shares its label."""
    name = entrant.name.rsplit("#", 1)[0]
    try:
        if STRATEGIES.loaded(name.partition("(")[0]) is None:
            return ""
        twin = get(name).renamed(entrant.name)
        essences = _essence(entrant, form, False), _essence(twin, twin.seated(game, seat), False)
    except ArenaError:
        return ""
    return name if fingerprint(essences[0]) == fingerprint(essences[1]) else ""


def _docstring(entrant: Strategy) -> str:
    build = getattr(entrant, "build", None)
    model = build.args[0] if isinstance(build, functools.partial) and build.args else build
    text = vars(entrant).get("__doc__") or (model is not None and model.__doc__) or ""
    return " ".join(inspect.cleandoc(text).split("\n\n")[0].split())
