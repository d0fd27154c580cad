"""The payoffs on which a population evolves, from a tournament, a one-shot game or a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arguments import Progress, float_array
from arena.core.arrays import Bools, Floats, Ints, frozen
from arena.core.errors import GameError, InputError, SolverError
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy
from arena.engine.registry import STRATEGIES, get
from arena.games.labels import action_index, unique_labels
from arena.games.matrix import Game
from arena.tournaments.exact import ExactPlay
from arena.tournaments.result import TournamentResult
from arena.tournaments.tournament import Tournament

MAX_PAYOFFS = 25_000_000
# Payoffs closer than this, relative to the largest, differ only by rounding.
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class PayoffTable:
    """Mean payoffs a turn, for one population or for two.

    Attributes:
        names: the strategies of each population.
        tables: for each population, [own strategy, opponent's]. With one population and a game of more
            than two players, there is an axis for each opponent.
        seats: the names of two populations.
        source: where the numbers come from, in words.
        tournament: the matches behind them, if any.
    """

    names: tuple[tuple[str, ...], ...]
    tables: tuple[Floats, ...]
    source: str
    seats: tuple[str, ...] = ()
    tournament: TournamentResult | None = None

    @classmethod
    def of_game(cls, game: Game) -> PayoffTable:
        """The actions are the strategies. An asymmetric game has a population for each seat."""
        source = f"{game.name}, played once"
        if game.player_count > 1 and game.is_symmetric:
            return cls(game.actions[:1], (game.payoffs[0],), source)
        _check_two_seats(game.player_count)
        return cls(game.actions, (game.payoffs[0], game.payoffs[1].T), source, game.players)

    @classmethod
    def of_table(cls, table: Any) -> PayoffTable:
        """From a square array or DataFrame of the row's payoffs."""
        labelled = isinstance(table, pd.DataFrame)
        if labelled and set(table.index) != set(table.columns):
            raise InputError("the payoff table's rows and columns have different labels; give both the same")
        values = float_array(table[table.index].to_numpy() if labelled else table, "the payoff table")
        if values.ndim != 2 or not 0 < len(values) == values.shape[1]:
            raise InputError(f"the payoff table has shape {values.shape}; give a square one")
        names = unique_labels(table.index if labelled else None, len(values), "strategies")
        return cls((names,), (frozen(values),), "given payoffs")

    @classmethod
    def of_tournament(cls, result: TournamentResult) -> PayoffTable:
        schedule, players = result.schedule, result.game.player_count
        if schedule.format not in ("round-robin", "seats"):
            raise InputError(f"not everyone met in this tournament ({schedule.format}); give a round-robin")
        if players == 1:
            raise GameError(f"{result.game.name} has one player; evolution needs two or more")
        names = tuple(tuple(schedule.names[entrant] for entrant in roster) for roster in schedule.rosters)
        twins = [_originals(result, roster) for roster in schedule.rosters]
        if len(names) > 1:
            _check_two_seats(players)
            both = (
                result.payoffs_of(seat).to_numpy()[np.ix_(twins[seat], twins[1 - seat])] for seat in (0, 1)
            )
            return cls(
                names, tuple(frozen(untangled(t)) for t in both), result.summary, result.game.players, result
            )
        if not result.self_play:
            raise InputError("the tournament had no self-play, but a population meets its own kind; allow it")
        table = result.payoff_matrix.to_numpy() if players == 2 else _group_table(result, names[0])
        return cls(names, (frozen(untangled(table[np.ix_(*twins * players)])),), result.summary, (), result)

    @property
    def labels(self) -> pd.Index:
        """The strategies; with two populations, (seat, strategy)."""
        if len(self.names) == 1:
            return pd.Index(self.names[0], name="strategy")
        pairs = [(seat, name) for seat, names in zip(self.seats, self.names, strict=True) for name in names]
        return pd.MultiIndex.from_tuples(pairs, names=["seat", "strategy"])

    def single(self, what: str) -> Floats:
        """The table of the one population that `what` needs."""
        if len(self.tables) > 1:
            raise InputError(
                f"{what} needs one population, and there is one for each seat; give one roster, whose players "
                "take every seat, or use replicator, ecological, rest_points or alpha_rank"
            )
        return self.tables[0]

    def pairwise(self, what: str) -> tuple[Floats, ...]:
        if self.tables[0].ndim > 2:
            raise GameError(f"{what} needs a game of two players; this one has {self.tables[0].ndim}")
        return self.tables

    def standardised(self, what: str) -> tuple[tuple[Floats, ...], float]:
        """Tables from 0 to at most 1, and their unit. Differences that are mere rounding are removed."""
        tables = [untangled(table) for table in self.pairwise(what)]
        unit = float(max(np.ptp(table) for table in tables)) or 1.0
        return tuple((table - table.min()) / unit for table in tables), unit

    def index(self, strategy: Any, what: str, population: int = 0) -> int:
        """The place of a strategy given by label, by any of its names, as an object or by number."""
        names = self.names[population]
        if isinstance(strategy, str):
            if strategy not in names and self.tournament and STRATEGIES.find(strategy.partition("(")[0]):
                strategy = label if (label := get(strategy).name) in names else strategy
        elif callable(strategy) or isinstance(strategy, Strategy) or hasattr(strategy, "act"):
            strategy = get(strategy).name
        return action_index(strategy, names, what)


def best_estimate(tournament: Tournament, progress: Progress | None) -> TournamentResult:
    """The tournament, with every pairing of machines solved exactly and only the others left to simulation."""
    if tournament.exact:
        return tournament.play(progress)
    schedule, game, conditions = tournament.schedule, tournament.game, tournament.conditions
    machines = np.zeros(schedule.seats.shape, dtype=bool)
    for entrant, seat in np.argwhere(schedule.seats).tolist():
        machines[entrant, seat] = isinstance(schedule.entrants[entrant].seated(game, seat), Automaton)
    solvable = machines[schedule.pairings, np.arange(game.player_count)].all(axis=1)
    if not solvable.any():
        return tournament.play(progress)
    try:
        exact = ExactPlay(replace(schedule, pairings=schedule.pairings[solvable]), game, conditions).tallies(
            progress=progress
        )
    except SolverError:  # Too many joint states.
        return tournament.play(progress)
    if solvable.all():
        settings = tournament.repetitions, tournament.self_play, tournament.seed
        return TournamentResult(game, conditions, *settings, schedule, exact, method="exact")
    result = tournament.play(progress)
    result.tallies.rows[solvable] = exact.rows
    method = f"exact between machines, else {result.repetitions:,} repetitions, seed {result.seed}"
    return replace(result, method=method)


def side_by_side(tables: Sequence[Floats]) -> tuple[Floats, Bools]:
    """One matrix [own, opponents] over the strategies of all populations, and [population, strategy]."""
    member = np.repeat(np.eye(len(tables), dtype=bool), [len(table) for table in tables], axis=1)
    if len(tables) == 1:
        return tables[0].reshape(len(tables[0]), -1), member
    matrix = np.zeros((member.shape[1],) * 2)
    matrix[np.ix_(*member)], matrix[np.ix_(*member[::-1])] = tables
    return matrix, member


def untangled(table: Floats) -> Floats:
    """The table with entries that differ only by rounding made equal, since ties decide stability."""
    values, places = np.unique(table, return_inverse=True)
    apart = np.r_[True, np.diff(values) > _ROUNDING * np.abs(values).max()]
    groups = np.cumsum(apart) - 1
    kept = values[apart]
    # Of each run of near-equals, one that is a short decimal is the likeliest to be the true value.
    short = values == np.round(values, 9)
    kept[groups[short]] = values[short]
    return np.asarray(kept[groups[places]]).reshape(table.shape)


def _check_two_seats(players: int) -> None:
    if players != 2:
        raise GameError(f"a population for each seat needs a game of two players; this one has {players}")


def _originals(result: TournamentResult, roster: Ints) -> Ints:
    """Each player's own place, or that of the first that it copies, so that copies have the very same payoffs."""
    if result.method == "exact":
        return np.arange(len(roster))
    firsts: dict[tuple[str, str], int] = {}
    records = [result.records[entrant] for entrant in roster]
    return np.array(
        [firsts.setdefault((each.source, each.fingerprint), at) for at, each in enumerate(records)]
    )


def _group_table(result: TournamentResult, names: tuple[str, ...]) -> Floats:
    """[own, other, other, ...]: the mean over every seating of that group."""
    players = result.game.player_count
    shape = (len(names),) * players
    if len(names) ** players * players > MAX_PAYOFFS:
        raise GameError(f"{len(names)} strategies in groups of {players} have too many payoffs; enter fewer")
    seatings = result.pairings.index
    seated = np.array([pd.Index(names).get_indexer(seatings.get_level_values(s)) for s in range(players)])

    def group(own: Ints, others: Ints) -> Any:
        return np.ravel_multi_index((own, *np.sort(others, axis=0)), shape)

    groups = np.concatenate([group(seated[s], np.delete(seated, s, axis=0)) for s in range(players)])
    totals, counts = np.bincount(groups, result.pairings.to_numpy().T.ravel()), np.bincount(groups)
    cells = np.indices(shape)
    wanted = group(cells[0], cells[1:])
    table: Floats = totals[wanted] / counts[wanted]
    return table
