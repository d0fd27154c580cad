"""The result of a tournament, as tables."""

from __future__ import annotations

import itertools
import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Floats, Ints
from arena.core.display import as_html, as_text
from arena.core.folders import FolderLike
from arena.engine.automaton import Automaton
from arena.engine.conditions import Conditions
from arena.engine.tally import Tallies
from arena.games.matrix import Game
from arena.games.stochastic import StochasticGame
from arena.tournaments.entrants import Origin
from arena.tournaments.estimates import Standings, pairing_scores, standings
from arena.tournaments.frames import as_matrix, by_seating, check_cells
from arena.tournaments.records import Record, records_of
from arena.tournaments.schedule import Schedule
from arena.tournaments.spreadsheets import write_csv

if TYPE_CHECKING:
    from arena.engine.match import MatchResult

TABLES = ("ranking", "payoff_matrix", "wins", "cooperation", "outcomes", "pairings", "ties", "entrants")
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
            places = np.arange(1, len(order) + 1)
            places[1:][scores[:-1] - scores[1:] <= 1e-14 * np.abs(scores[:-1])] = (
                0  # level with the one above
            )
            columns = {
                "rank": np.maximum.accumulate(places),
                "name": schedule.labels(order),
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
        return self.schedule.labels(np.concatenate(self._ranked_rosters))

    @cached_property
    def ties(self) -> pd.DataFrame:
        """Whether the difference of two scores is within chance, by a t test at 5% for each pair."""
        order = np.concatenate(self._ranked_rosters)
        check_cells(len(order), len(order))
        beats = np.vstack([leads for _, leads in self._standings.leads()])
        return pd.DataFrame(~(beats | beats.T)[np.ix_(order, order)], self.ranked_names, self.ranked_names)

    @cached_property
    def payoff_matrix(self) -> pd.DataFrame:
        """The row's mean payoff a turn against the column, in roster order."""
        return as_matrix(self.schedule, self._scores)

    def payoffs_of(self, seat: int) -> pd.DataFrame:
        """The payoff matrix of those who sit in `seat`, counting only their matches there."""
        return as_matrix(
            self.schedule, self._scores, whole_number(seat, "seat", least=0, most=self.game.player_count - 1)
        )

    @cached_property
    def wins(self) -> pd.DataFrame:
        """The share of their matches in which the row earned the most."""
        return as_matrix(self.schedule, self._win_shares)

    @cached_property
    def cooperation(self) -> pd.DataFrame:
        """The share of the row's moves that were cooperation; NaN in a game that has none."""
        return as_matrix(self.schedule, self._cooperation_rates)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """How often each joint action was played, with a row for each seating."""
        names = [", ".join(actions) for actions in itertools.product(*self.game.actions)]
        return by_seating(self.schedule, self._frequencies, self.game.players, names)

    @cached_property
    def pairings(self) -> pd.DataFrame:
        """Each seat's mean payoff a turn, with a row for each seating."""
        return by_seating(self.schedule, self._scores, self.game.players, self.game.players)

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """A row for each entrant as listed, with its `rule` in a sentence, `form`, `source` and `fingerprint`."""
        order = np.concatenate(self.schedule.rosters)
        facts = ("name", "rule", "form", "source", "fingerprint")
        columns = {fact: [getattr(self.records[entrant], fact) for entrant in order] for fact in facts}
        return pd.DataFrame(self._places(order) | columns)

    def automaton(self, name: str) -> Automaton | None:
        """The arrays of an entrant in its first seat, or None if it is not a machine."""
        return next(iter(self.records[self.schedule.find(name)].automata.values()), None)

    def replay(self, *names: str, repetition: int = 0) -> MatchResult:
        """Play one of the matches again, to see its moves. A loaded result runs the entrants' files for that."""
        from arena.tournaments.replaying import replay

        return replay(self, names, repetition)

    @cached_property
    def records(self) -> list[Record]:
        """What can be kept of each entrant without its code, in the schedule's order."""
        return records_of(self.schedule, self.origins, self.game)

    @cached_property
    def spec(self) -> dict[str, Any]:
        """The keys of a spec file that repeats the run. An object made in Python appears as "<its name>"."""
        from arena.tournaments.specs.writing import spec_of

        return spec_of(self)

    def save(self, folder: FolderLike) -> None:
        """Keep it as `out=` would have, for `arena.load` and the report."""
        from arena.tournaments.storage.study import open_study

        with open_study(folder, self) as study:
            study.finish(self)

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
