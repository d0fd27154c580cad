"""The result of a tournament, as tables."""

import itertools
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints
from arena.engine.conditions import Conditions
from arena.engine.tally import Tallies
from arena.games.stochastic import StochasticGame
from arena.tournaments.estimates import Standings, pairing_scores, standings
from arena.tournaments.schedule import Schedule


@dataclass(frozen=True, repr=False, eq=False)
class TournamentResult:
    """Scores are mean payoffs a turn. A matrix has a row for each player and a column for each opponent.

    With a roster for each seat, rows are the first seat's and columns the second's. With three or
    more seats, a cell is the mean over the groups that hold both.

    Attributes:
        seed: repeats the run, also if it was drawn.
        interpreted: for each entrant that ran in the interpreter, the reason.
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

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """A row for each entrant, best first (seat by seat, if each has its own roster).

        `low` and `high` bound the score with 95% confidence. An entrant is in a statistical tie with
        those from `best_rank` to `worst_rank`. `wins` counts the matches won in one round-robin.
        """
        schedule, standing = self.schedule, self._standings
        entrants = schedule.pairings.ravel()
        alone = schedule.same_entrant.sum(axis=2) == 1
        wins = np.bincount(entrants, (self._win_shares * alone).ravel())
        cooperation = np.bincount(entrants, (schedule.weights * self._cooperation_rates).ravel())
        tables = []
        for seat, order in enumerate(self._ranked_rosters):
            beats, scores = standing.beats[np.ix_(order, order)], standing.scores[order]
            level = np.isclose(scores[1:], scores[:-1], rtol=1e-14, atol=0)
            places = np.arange(1, len(order) + 1)
            columns = {
                "rank": np.maximum.accumulate(np.where(np.r_[False, level], 0, places)),
                "name": self._labels(order),
                "score": scores,
                "low": scores - standing.margins[order],
                "high": scores + standing.margins[order],
                "best_rank": 1 + beats.sum(axis=0),
                "worst_rank": len(order) - beats.sum(axis=1),
                "wins": wins[order],
                "cooperation": cooperation[order],
            }
            own_roster = {"seat": self.game.players[seat]} if len(schedule.rosters) > 1 else {}
            tables.append(pd.DataFrame(own_roster | columns))
        return tables[0] if len(tables) == 1 else pd.concat(tables, ignore_index=True)

    @property
    def ranked_names(self) -> list[str]:
        return self._labels(np.concatenate(self._ranked_rosters))

    @cached_property
    def ties(self) -> pd.DataFrame:
        """Whether the difference of two scores is within chance, by a t test at 5% for each pair."""
        order, beats = np.concatenate(self._ranked_rosters), self._standings.beats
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

    def _matrix(self, values: Floats, only_seat: int | None = None) -> pd.DataFrame:
        schedule, size = self.schedule, len(self.schedule.entrants)
        totals, counts = np.zeros((2, size * size))
        for mine, theirs in itertools.permutations(range(self.game.player_count), 2):
            if only_seat in (None, mine) or schedule.mirrored:
                cells = schedule.pairings[:, mine] * size + schedule.pairings[:, theirs]
                totals += np.bincount(cells, values[:, mine], size * size)
                counts += np.bincount(cells, minlength=size * size)
        means = np.divide(totals, counts, out=np.full(size * size, np.nan), where=counts > 0).reshape(
            size, size
        )
        rosters = schedule.rosters * (self.game.player_count + 1)
        rows, columns = rosters[only_seat or 0], rosters[0 if only_seat else 1]
        return pd.DataFrame(means[np.ix_(rows, columns)], self._labels(rows), self._labels(columns))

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
        names = np.array(self.schedule.names, dtype=object)
        index = pd.MultiIndex.from_arrays(list(names[seatings.T]), names=self.game.players)
        return pd.DataFrame(values.reshape(len(values), -1), index, columns).sort_index()

    @property
    def summary(self) -> str:
        """The settings, in one line."""
        sampling = (
            f"{self.repetitions:,} repetitions, seed {self.seed}"
            if self.method == "simulation"
            else self.method
        )
        twins = "" if len(self.schedule.rosters) > 1 else f", {'with' if self.self_play else 'no'} self-play"
        return f"{self.game.name}: {self.conditions}, {sampling}{twins}"

    def __repr__(self) -> str:
        return f"{self.summary}\n{self.ranking.to_string(index=False, max_rows=40, float_format='{:.4f}'.format)}"
