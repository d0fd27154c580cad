"""`Population`: a roster's payoffs, and every way of letting it evolve."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from arena.core.arguments import Progress, whole_number
from arena.core.errors import InputError
from arena.engine.registry import PlayerLike
from arena.games.matrix import Game
from arena.games.reading import GameLike
from arena.tournaments.evolution.finite import MAX_SIZE, FinitePopulation
from arena.tournaments.evolution.networks import Network
from arena.tournaments.evolution.payoffs import PayoffTable, best_estimate
from arena.tournaments.evolution.ratings import AlphaRank, NashAverage, alpha_rank, nash_average
from arena.tournaments.evolution.replicator import Flow
from arena.tournaments.evolution.resting import RestPoints, rest_points
from arena.tournaments.evolution.runs import MAX_STEPS, check_room, sample_steps
from arena.tournaments.evolution.selection import Selection, non_negative
from arena.tournaments.evolution.stability import StableStrategies, stable_strategies
from arena.tournaments.evolution.starts import start_shares
from arena.tournaments.evolution.trajectories import Trajectory
from arena.tournaments.result import TournamentResult
from arena.tournaments.tournament import DEFAULT_TIMEOUT, Tournament, settle_timeout, settle_workers

if TYPE_CHECKING:
    from arena.solvers.matrix import Equilibria


class Population(FinitePopulation):
    """Strategies that spread by their payoffs. docs/evolution.md states each rule exactly.

    An individual's payoff is its mean payoff a turn against all the others, or its neighbours.

    Args:
        players: a roster, as for `Tournament`. Or payoffs that are already known: a tournament's
            result, a square table, or a `Game` whose actions are the strategies.
        seats: instead of `players`, a roster for each seat, which makes two populations.
        matches, seed: for each pairing that must be simulated, as a tournament's `repetitions` and `seed`.
            Pairings of machines are solved exactly.
        size: the number of individuals; 100, or one for each node.
        rule: "fermi" (the default), "moran" (also called "birth-death"; the default with linear
            fitness), "death-birth", "wright-fisher", or on a graph "best-neighbour".
        selection: its strength; 0 is pure drift.
        fitness: "exponential", exp(selection * payoff), or "linear", 1 - selection + selection * payoff.
        graph: a networkx graph, a `Lattice` or a sparse adjacency matrix.
        self_play, total: on a graph, whether each also plays itself, and whether its payoff is the
            sum over its matches instead of the mean.
        timeout: as for `Tournament`, the seconds that one move of a user's code may take.

    >>> population = Population(["tft", "always-defect"], turns=200, size=100)
    >>> round(population.fixation("tft", "always-defect"), 4)
    0.0984
    """

    def __init__(
        self,
        players: Iterable[PlayerLike] | Game | Tournament | TournamentResult | None = None,
        game: GameLike | None = None,
        *,
        seats: Sequence[Iterable[PlayerLike]] | None = None,
        turns: int | None = None,
        continuation: float | None = None,
        noise: float | None = None,
        discount: float | None = None,
        restart: bool | None = None,
        long_run: bool | None = None,
        matches: int | None = None,
        seed: int = 0,
        size: int | None = None,
        rule: str | None = None,
        selection: float = 1.0,
        fitness: str = "exponential",
        graph: Any = None,
        self_play: bool = False,
        total: bool = False,
        workers: int | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        progress: Progress | None = None,
    ) -> None:
        chosen = Selection(rule or ("moran" if fitness == "linear" else "fermi"), selection, fitness)
        if graph is None and (self_play or total):
            raise InputError("self_play and total are for graphs; give a graph, or leave them out")
        network = None if graph is None else Network.of(graph, self_play, total)
        settings = {
            "game": game,
            "seats": seats,
            "turns": turns,
            "continuation": continuation,
            "noise": noise,
            "discount": discount,
            "restart": restart,
            "long_run": long_run,
            "matches": matches,
        }
        given = {key: value for key, value in settings.items() if value is not None}
        table = _payoffs(players, given, progress, seed=seed, workers=workers, timeout=timeout)
        super().__init__(table, chosen, size, network, settle_workers(workers), settle_timeout(timeout))

    @property
    def names(self) -> list[str]:
        """The strategies in order; with two populations, the first one's and then the second's."""
        return [name for names in self._table.names for name in names]

    @property
    def labels(self) -> pd.Index:
        """The columns of a table of shares: the names, or with two populations (seat, name)."""
        return self._table.labels

    @property
    def seats(self) -> tuple[str, ...]:
        """The names of two populations; empty if there is one."""
        return self._table.seats

    def index(self, strategy: Any) -> int:
        """The place in `names` of a strategy, by any of its names."""
        self._table.single("a strategy's place")
        return self._table.index(strategy, "the strategy")

    @property
    def source(self) -> str:
        """Where the payoffs come from, and whether they are exact."""
        return self._table.source

    @property
    def payoff_matrix(self) -> pd.DataFrame:
        """The row's mean payoff a turn against the column. With two populations, the first one's."""
        table = self._table
        return pd.DataFrame(table.pairwise("a payoff matrix")[0], list(table.names[0]), list(table.names[-1]))

    def replicator(
        self, time: float = 100, *, start: Any = None, mutation: Any = 0, samples: int = 1000
    ) -> Trajectory:
        """The replicator equation, dx/dt = selection * x * (payoff - mean payoff), plus any mutation.

        `start` is as for `simulate`, with a part for each of two populations. `mutation` is a chance
        or a matrix [parent, offspring].
        """
        if (time := non_negative(time, "time")) == 0:
            raise InputError("time is 0; give a number above 0")
        flow, shares = self._flow(mutation, start, samples)
        times = np.linspace(0, time, int(samples) + 1)
        method = f"replicator-mutator equation, {self._selection.pressure}"
        method = method if flow.mutating else f"replicator equation, selection {self._selection.strength:g}"
        return Trajectory(
            pd.DataFrame(flow.follow(shares, times), pd.Index(times, name="time"), self._table.labels), method
        )

    def ecological(
        self, generations: int = 1000, *, start: Any = None, mutation: Any = 0, samples: int = 1000
    ) -> Trajectory:
        """Each generation's shares are in proportion to share times fitness.

        With linear fitness and selection 1, fitness is the payoff itself, as in Axelrod's ecological tournament.
        """
        flow, shares = self._flow(mutation, start, samples)
        steps = sample_steps(whole_number(generations, "generations", most=MAX_STEPS), int(samples))
        path = pd.DataFrame(
            flow.generations(shares, steps), pd.Index(steps, name="generation"), self._table.labels
        )
        return Trajectory(
            path, f"ecological tournament, {self._selection.pressure}" + ", with mutation" * flow.mutating
        )

    def rest_points(self) -> RestPoints:
        """Where the replicator equation stands still, and how it behaves nearby."""
        self._check_well_mixed()
        return rest_points(self._table)

    def stable_strategies(self) -> StableStrategies:
        """All evolutionarily stable strategies, pure and mixed."""
        self._check_well_mixed()
        return stable_strategies(self._table)

    def as_game(self) -> Game:
        """The game whose actions are the strategies, for any solver."""
        table = self._table
        if table.seats:
            return Game(
                table.tables[0],
                table.tables[1].T,
                name="the tournament",
                players=table.seats,
                actions=table.names,
            )
        views = (table.tables[0].swapaxes(0, seat) for seat in range(table.tables[0].ndim))
        return Game(*views, name="the tournament", actions=table.names[0])

    def nash(self, **options: Any) -> Equilibria:
        """The Nash equilibria of `as_game`. `options` go to `solvers.nash`."""
        from arena.solvers.matrix import nash

        return nash(self.as_game(), **options)

    def nash_average(self) -> NashAverage:
        """Ratings against an equilibrium mix of opponents. Entering copies of a strategy changes none."""
        return nash_average(self._table)

    def alpha_rank(self, alpha: float = 100, *, size: int = 50) -> AlphaRank:
        """Rare-mutation shares when only the two strategies' payoffs against each other count."""
        strength = Selection("fermi", non_negative(alpha, "alpha"), "exponential")
        for table in self._table.tables:
            strength.check(table.min(), table.max())
        return alpha_rank(self._table, strength.strength, whole_number(size, "size", least=2, most=MAX_SIZE))

    def _flow(self, mutation: Any, start: Any, samples: int) -> tuple[Flow, Any]:
        self._check_well_mixed()
        shares = np.concatenate(start_shares(self._table, start))
        check_room(whole_number(samples, "samples") * len(shares))
        return Flow(self._table, self._selection, mutation), shares

    def _check_well_mixed(self) -> None:
        if self._network:
            raise InputError(
                "this describes an infinite, well-mixed population; leave the graph out, or simulate"
            )

    def __repr__(self) -> str:
        counts = " and ".join(str(len(names)) for names in self._table.names)
        return f"<Population of {counts} strategies; {self._table.source}; {self.method}>"


def _payoffs(
    players: Any, settings: dict[str, Any], progress: Progress | None, **running: Any
) -> PayoffTable:
    is_table = isinstance(players, pd.DataFrame) or (isinstance(players, np.ndarray) and players.ndim == 2)
    is_table |= isinstance(players, list | tuple) and bool(players) and isinstance(players[0], list | tuple)
    if not is_table and not isinstance(players, Game | Tournament | TournamentResult):
        if "matches" in settings:
            settings["repetitions"] = whole_number(settings.pop("matches"), "matches")
        players = Tournament(players, **settings, **running)
    elif settings:
        raise InputError(
            f"these payoffs are already settled, so {next(iter(settings))} cannot apply; give a roster, or leave it out"
        )
    if is_table:
        return PayoffTable.of_table(players)
    if isinstance(players, Game):
        return PayoffTable.of_game(players)
    return PayoffTable.of_tournament(
        best_estimate(players, progress) if isinstance(players, Tournament) else players
    )
