"""The result of a tournament, as tables."""

import itertools
import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Floats, Ints
from arena.core.display import as_html, as_text
from arena.core.errors import InputError, UnknownNameError
from arena.engine.automaton import Automaton
from arena.engine.conditions import Conditions
from arena.engine.tally import Tallies
from arena.games.matrix import Game
from arena.games.stochastic import StochasticGame
from arena.tournaments.entrants import Origin
from arena.tournaments.estimates import Standings, pairing_scores, standings
from arena.tournaments.records import Record, records_of
from arena.tournaments.schedule import Schedule
from arena.tournaments.spreadsheets import write_csv

TABLES = ("ranking", "payoff_matrix", "wins", "cooperation", "outcomes", "pairings", "ties", "entrants")
MAX_CELLS = 25_000_000
_LAYOUTS = {"seats": "", "field": ", against a field", "graph": ", on a graph", "groups": ", in fixed groups"}


@dataclass(frozen=True, repr=False, eq=False)
class TournamentResult:
    """Scores are mean payoffs a turn. A matrix has a row for each player and a column for each opponent.

    With a roster for each seat, rows are the first seat's and columns the second's; against a
    field, the columns are the field. With three or more seats, a cell is the mean over the groups that
    hold both. It is NaN for two who never met.

    Attributes:
        seed: repeats the run, also if it was drawn.
        interpreted: for each entrant that ran in the interpreter, the reason.
        method: "simulation" or "exact".
        long_run: whether matches never end, whatever `conditions` says.
        matrix_game: the game with its exact payoffs, if it is a matrix game.
        origins, game_source: what was written for each entrant and for the game.
    """

    game: StochasticGame
    conditions: Conditions
    repetitions: int
    self_play: bool
    seed: int
    schedule: Schedule
    tallies: Tallies
    interpreted: dict[str, str] = field(default_factory=dict)
    method: str = "simulation"
    long_run: bool = False
    matrix_game: Game | None = None
    origins: tuple[Origin, ...] = ()
    game_source: str = ""

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """A row for each entrant, best first (roster by roster, under `seat`, if there are several).

        `low` and `high` bound the score with 95% confidence. An entrant is in a statistical tie with
        those from `best_rank` to `worst_rank`. `wins` counts the matches won in one round-robin.
        """
        schedule, standing = self.schedule, self._standings
        entrants = schedule.pairings.ravel()
        alone = schedule.same_entrant.sum(axis=2) == 1
        wins = np.bincount(entrants, (self._win_shares * alone).ravel())
        cooperation = np.bincount(entrants, (schedule.weights * self._cooperation_rates).ravel())
        ahead, behind = self._leads_by_side
        tables = []
        for order in self._ranked_rosters:
            scores = standing.scores[order]
            level = np.isclose(scores[1:], scores[:-1], rtol=1e-14, atol=0)
            places = np.arange(1, len(order) + 1)
            columns = {
                "rank": np.maximum.accumulate(np.where(np.r_[False, level], 0, places)),
                "name": self._labels(order),
                "score": scores,
                "low": scores - standing.margins[order],
                "high": scores + standing.margins[order],
                "best_rank": 1 + behind[order],
                "worst_rank": len(order) - ahead[order],
                "wins": wins[order],
                "cooperation": cooperation[order],
            }
            tables.append(pd.DataFrame(self._places(order) | columns, copy=False))
        return tables[0] if len(tables) == 1 else pd.concat(tables, ignore_index=True)

    @property
    def ranked_names(self) -> list[str]:
        return self._labels(np.concatenate(self._ranked_rosters))

    @cached_property
    def ties(self) -> pd.DataFrame:
        """Whether the difference of two scores is within chance, by a t test at 5% for each pair."""
        order = np.concatenate(self._ranked_rosters)
        _check_cells(len(order), len(order))
        beats = np.vstack([leads for _, leads in self._standings.leads()])
        return pd.DataFrame(~(beats | beats.T)[np.ix_(order, order)], self.ranked_names, self.ranked_names)

    @cached_property
    def payoff_matrix(self) -> pd.DataFrame:
        """The row's mean payoff a turn against the column, in roster order."""
        return self._matrix(self._scores)

    def payoffs_of(self, seat: int) -> pd.DataFrame:
        """The payoff matrix of those who sit in `seat`, counting only their matches there."""
        return self._matrix(
            self._scores, whole_number(seat, "seat", least=0, most=self.game.player_count - 1)
        )

    @cached_property
    def wins(self) -> pd.DataFrame:
        """The share of their matches in which the row earned the most."""
        return self._matrix(self._win_shares)

    @cached_property
    def cooperation(self) -> pd.DataFrame:
        """The share of the row's moves that were cooperation; NaN in a game that has none."""
        return self._matrix(self._cooperation_rates)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """How often each joint action was played, with a row for each seating."""
        names = [", ".join(actions) for actions in itertools.product(*self.game.actions)]
        return self._by_seating(self._frequencies, names)

    @cached_property
    def pairings(self) -> pd.DataFrame:
        """Each seat's mean payoff a turn, with a row for each seating."""
        return self._by_seating(self._scores, list(self.game.players))

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """A row for each entrant as listed, with its `rule` in a sentence, `form`, `source` and `fingerprint`."""
        order = np.concatenate(self.schedule.rosters)
        facts = ("name", "rule", "form", "source", "fingerprint")
        columns = {fact: [getattr(self.records[entrant], fact) for entrant in order] for fact in facts}
        return pd.DataFrame(self._places(order) | columns)

    def automaton(self, name: str) -> Automaton | None:
        """The arrays of an entrant in its first seat, or None if it is not a machine."""
        if name not in self.schedule.names:
            raise UnknownNameError(f"no entrant is called {name!r}; see the result's entrants")
        return next(iter(self.records[self.schedule.names.index(name)].automata.values()), None)

    @cached_property
    def records(self) -> list[Record]:
        """What can be kept of each entrant without its code, in the schedule's order."""
        return records_of(self.schedule, self.origins, self.game)

    @cached_property
    def spec(self) -> dict[str, Any]:
        """The keys of a spec file that repeats the run. An object made in Python appears as "<its name>"."""
        from arena.tournaments.specs.writing import spec_of

        return spec_of(self)

    def to_csv(self, path: str | os.PathLike[str], table: str = "ranking") -> None:
        """Save one of the tables so that a spreadsheet takes no name for a formula."""
        write_csv(getattr(self, one_of(table, "table", TABLES)), path)

    def _places(self, entrants: Ints) -> dict[str, Any]:
        schedule = self.schedule
        sides = [schedule.sides[side] for side in schedule.side_of[entrants]] if schedule.sides else []
        nodes = [schedule.nodes[entrant] for entrant in entrants] if schedule.nodes else []
        return {title: cells for title, cells in (("seat", sides), ("node", nodes)) if cells}

    @property
    def _leads_by_side(self) -> Ints:
        """For each entrant, how many of its own roster it is clearly ahead of, and how many behind."""
        sides = self.schedule.side_of
        counts = np.zeros((2, len(sides)), dtype=np.int64)
        for rows, leads in self._standings.leads():
            leads &= sides[rows, None] == sides
            counts[0, rows] = leads.sum(axis=1)
            counts[1] += leads.sum(axis=0)
        return counts

    @cached_property
    def _scores(self) -> Floats:
        return pairing_scores(self.tallies)

    @cached_property
    def _standings(self) -> Standings:
        return standings(self.schedule, self.tallies, self._scores)

    @cached_property
    def _ranked_rosters(self) -> list[Ints]:
        scores = self._standings.scores
        return [roster[np.lexsort((roster, -scores[roster]))] for roster in self.schedule.rosters]

    @property
    def _win_shares(self) -> Floats:
        return self.tallies.wins / self.tallies.counts[:, None]

    @property
    def _frequencies(self) -> Floats:
        counts = self.tallies.outcomes
        shares: Floats = (counts / counts.sum(axis=1, keepdims=True)).reshape(-1, *self.game.shape)
        return shares

    @cached_property
    def _cooperation_rates(self) -> Floats:
        if self.game.cooperation is None:
            return np.full(self.schedule.pairings.shape, np.nan)
        shares = self._frequencies
        taken = [shares.take(action, axis=1 + seat) for seat, action in enumerate(self.game.cooperation)]
        return np.stack([each.reshape(len(shares), -1).sum(axis=1) for each in taken], axis=1)

    def _labels(self, entrants: Ints) -> list[str]:
        return [self.schedule.names[entrant] for entrant in entrants]

    @cached_property
    def _axes(self) -> list[pd.Index]:
        return [pd.Index(self._labels(roster)) for roster in self.schedule.rosters]

    def _matrix(self, values: Floats, only_seat: int | None = None) -> pd.DataFrame:
        schedule = self.schedule
        sides = (only_seat, 0) if only_seat and schedule.format == "seats" else (0, len(self._axes) > 1)
        rows, columns = (schedule.rosters[side] for side in sides)
        size = _check_cells(len(rows), len(columns))
        # Whoever is on neither axis lands in one spare cell.
        row_of, column_of = np.full((2, len(schedule.entrants)), size)
        row_of[rows], column_of[columns] = np.arange(len(rows)) * len(columns), np.arange(len(columns))
        totals, counts = np.zeros((2, size + 1))
        for mine, theirs in itertools.permutations(range(self.game.player_count), 2):
            if only_seat in (None, mine) or schedule.mirrored:
                cells = row_of[schedule.pairings[:, mine]] + column_of[schedule.pairings[:, theirs]]
                np.minimum(cells, size, out=cells)
                totals += np.bincount(cells, values[:, mine], size + 1)
                counts += np.bincount(cells, minlength=size + 1)
        means = np.divide(totals, counts, out=np.full(size + 1, np.nan), where=counts > 0)[:size]
        index, header = (self._axes[side].view() for side in sides)
        return pd.DataFrame(means.reshape(len(rows), -1), index, header, copy=False)

    def _by_seating(self, values: Floats, columns: list[str]) -> pd.DataFrame:
        """`values` is [pairing, seat] or [pairing, a1, ..., an]. Two who met once are listed both ways round."""
        seatings = self.schedule.pairings
        if self.schedule.mirrored and self.game.player_count == 2:
            unlike = seatings[:, 0] != seatings[:, 1]
            swapped = values[unlike, ::-1] if values.ndim == 2 else values[unlike].swapaxes(1, 2)
            seatings, values = (
                np.vstack([seatings, seatings[unlike, ::-1]]),
                np.concatenate([values, swapped]),
            )
        level = sorted(set(self.schedule.names))
        place = {name: index for index, name in enumerate(level)}
        codes = np.array([place[name] for name in self.schedule.names])[seatings.T]
        order = np.lexsort(codes[::-1])
        levels: Any = [pd.Index(level)] * len(codes)
        index = pd.MultiIndex(levels, list(codes[:, order]), names=self.game.players, verify_integrity=False)
        return pd.DataFrame(values.reshape(len(values), -1)[order], index, columns, copy=False)

    @property
    def summary(self) -> str:
        """The settings, in one line."""
        sampling = (
            f"{self.repetitions:,} repetitions, seed {self.seed}"
            if self.method == "simulation"
            else self.method
        )
        layout = _LAYOUTS.get(self.schedule.format, f", {'with' if self.self_play else 'no'} self-play")
        conditions = str(self.conditions)
        if self.long_run:
            conditions = conditions.replace(f"{self.conditions.turns:,} turns", "endless matches")
        return f"{self.game.name}: {conditions}, {sampling}{layout}"

    def __repr__(self) -> str:
        return as_text(self.summary, self.ranking)

    def _repr_html_(self) -> str:
        return as_html(self.summary, self.ranking)


def _check_cells(rows: int, columns: int) -> int:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"that table would have {rows * columns:,} cells, past the limit of {MAX_CELLS:,}; use pairings"
        )
    return rows * columns
