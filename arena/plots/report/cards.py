"""What the report says of each entrant, from its record alone."""

from dataclasses import dataclass

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.engine.automaton import Automaton
from arena.engine.machine import Machine
from arena.games.stochastic import StochasticGame
from arena.plots.diagram import MAX_STATES, Diagram, lay_out
from arena.solvers.repeated.graphs import state_graph
from arena.tournaments.records import Record
from arena.tournaments.result import TournamentResult

_MOST_TRANSITIONS = 5_000
_MOST_LINES_IN_A_STATE = 4


@dataclass(frozen=True)
class Card:
    """The `diagram` is of the first seat that the entrant took; `remark` says so, or why there is none."""

    entrant: int
    record: Record
    side: str
    remark: str
    diagram: Diagram | None


def cards_of(result: TournamentResult, entrants: Ints) -> list[Card]:
    schedule, cards = result.schedule, []
    drawn: dict[object, tuple[str, Diagram | None]] = {}
    for entrant in entrants.tolist():
        record = result.records[entrant]
        key = record.fingerprint, record.form, *record.automata
        if key not in drawn:
            drawn[key] = _portrait(record, result.game, schedule.mirrored)
        side = schedule.sides[schedule.side_of[entrant]] if schedule.sides else ""
        cards.append(Card(entrant, record, side, *drawn[key]))
    return cards


def svg_points(places: Floats) -> str:
    """A diagram is in inches with y upwards, and its SVG in points with y downwards."""
    return " ".join(f"{72 * x:.1f} {-72 * y:.1f}" for x, y in np.reshape(places, (-1, 2)).tolist())


def _portrait(record: Record, game: StochasticGame, mirrored: bool) -> tuple[str, Diagram | None]:
    if not record.automata:
        return f"Code, {record.form}. Only machines have diagrams.", None
    seat, automaton = next(iter(record.automata.items()))
    count = automaton.state_count
    what = f"A machine of {count:,} state{'s' * (count > 1)}"
    if count > MAX_STATES or automaton.targets.size > _MOST_TRANSITIONS:
        return f"{what}, too large to draw.", None
    if len(np.unique(automaton.play, axis=1)[0]) > _MOST_LINES_IN_A_STATE:
        return f"{what}, whose play varies with the game's state too much to draw.", None
    graph = state_graph(_machine(automaton, game, seat), game, seat)
    return what + f", as {game.players[seat]}" * (not mirrored) + ".", lay_out(graph)


def _machine(automaton: Automaton, game: StochasticGame, seat: int) -> Machine:
    """The machine that plays as `automaton` does in `seat`."""

    def by_mine_and_theirs(array: np.ndarray) -> np.ndarray:
        count, _, *rest = array.shape
        mine_first = np.moveaxis(array.reshape(count, *game.shape, *rest), 1 + seat, 1)
        return mine_first.reshape(count, game.shape[seat], -1, *rest)

    targets, chances = map(by_mine_and_theirs, (automaton.targets, automaton.chances))
    return Machine(automaton.play, targets, chances=chances, start=automaton.start)
