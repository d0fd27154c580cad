"""A tournament: a round-robin, or one of the other formats."""

import contextlib
import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arena.core.arguments import Progress, whole_number
from arena.core.errors import InputError
from arena.core.exact import exact as exact_number
from arena.core.folders import FolderLike, stored_seed
from arena.engine.conditions import Conditions
from arena.engine.lineup import Lineup
from arena.engine.registry import PlayerLike
from arena.engine.streams import settle_seed
from arena.engine.tally import Tallies
from arena.games.reading import DEFAULT_GAME, GameLike, both_forms
from arena.games.registry import GAMES
from arena.tournaments.draw import make_draw
from arena.tournaments.result import TournamentResult
from arena.tournaments.runner import Runner
from arena.tournaments.running.compiling import compile_entrants
from arena.tournaments.running.ledger import Ledger

DEFAULT_TIMEOUT = 30.0


class Tournament:
    """Everyone plays everyone, unless a format says otherwise. `Conditions` explains the settings of a match.

    Args:
        players: names, strategies, files of strategies or named rosters; the ten classics by default.
            In an asymmetric game each takes every seat.
        seats: instead of `players`, a roster for each seat.
        against: a field. The players meet only its members, and those meet only the players.
        graph: neighbours meet. A networkx graph, a list of edges, or a shape such as "cycle".
        groups: who plays together, or how many times to deal everyone into random groups.
        self_play: whether, in a round-robin, each also meets its twin and counts that match.
        exact: solve each pairing of machines as a Markov chain, instead of sampling it.
        long_run: exact, and matches never end: scores are long-run averages, or discounted values.
        workers: threads or processes; one for each core by default. The result does not depend on it.
        scheduler: play on a Dask cluster, given by its address or a client.
        out: a folder that keeps the work as it is done. The same call resumes it.
        timeout: the seconds that one move of a user's code may take. With None or 0, that code
            runs unguarded in this process, as a debugger needs.
        shortcuts: False simulates every turn, even of matches that leave nothing to chance.

    >>> Tournament(["tft", "always-defect"], turns=10).play().payoff_matrix
                   tft  always-defect
    tft            3.0            0.9
    always-defect  1.4            1.0
    """

    def __init__(
        self,
        players: Iterable[PlayerLike] | Mapping[Any, PlayerLike] | None = None,
        game: GameLike = DEFAULT_GAME,
        *,
        seats: Sequence[Iterable[PlayerLike]] | None = None,
        against: Iterable[PlayerLike] | None = None,
        graph: Any = None,
        groups: int | Sequence[Sequence[str | int]] | None = None,
        turns: int | None = None,
        continuation: float | None = None,
        repetitions: int = 100,
        noise: float = 0.0,
        discount: float = 1.0,
        restart: bool = False,
        self_play: bool = True,
        exact: bool = False,
        long_run: bool = False,
        seed: int | None = None,
        workers: int | None = None,
        scheduler: Any = None,
        out: FolderLike | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        shortcuts: bool = True,
    ) -> None:
        self._game_is_built_in = GAMES.built_in(game) is not None
        self.game, self.matrix_game = both_forms(game)
        self.conditions = Conditions(turns, continuation, noise, discount, restart)
        if long_run and (turns, continuation) != (None, None):
            raise InputError("in the long run a match never ends; leave out turns and continuation")
        self.exact, self.long_run = bool(exact or long_run), bool(long_run)
        self.repetitions = whole_number(repetitions, "repetitions", most=10**12)
        self.seed = settle_seed(stored_seed(out, seed))
        self.workers = settle_workers(workers)
        self.scheduler, self.out, self.shortcuts = scheduler, out, shortcuts
        self.timeout = settle_timeout(timeout)
        given = {"seats": seats, "against": against, "graph": graph, "groups": groups}
        layout = {key: value for key, value in given.items() if value is not None}
        self.self_play = bool(self_play) and not layout
        self.schedule, self._origins = make_draw(
            players, layout, self.game, self.self_play, self.seed, self.timeout
        )
        self._game_source = os.fspath(game) if isinstance(game, str | os.PathLike) else ""

    def compile(self, progress: Progress | None = None) -> None:
        """Compile on all workers, if many entrants need it. `play` does that too, but without `progress`."""
        if not self.exact:
            compile_entrants(self.schedule, self.game, self.workers, progress)

    def play(self, progress: Progress | None = None) -> TournamentResult:
        """`progress`, if given, is called now and then with the share of the matches that are done."""
        self.compile()
        plan = self._plan()
        # An entrant that does not fit the game is refused here, before a folder is touched.
        lineup = None if self.exact else self._lineup()
        with self._client() as client:
            if self.out is None:
                ledger = Ledger(self.schedule.pairings, self.game, plan.repetitions)
                return self._fill(plan, ledger, lineup, client, progress)
            from arena.tournaments.storage.study import open_study

            with open_study(self.out, plan) as study:
                return study.finish(self._fill(plan, study.journal, lineup, client, progress))

    def _plan(self) -> TournamentResult:
        """The result, all but its tallies."""
        return TournamentResult(
            self.game,
            self.conditions,
            1 if self.exact else self.repetitions,
            self.self_play,
            self.seed,
            self.schedule,
            Tallies.empty(0, self.game.player_count, self.game.joint_count),
            method="exact" if self.exact else "simulation",
            long_run=self.long_run,
            matrix_game=self.matrix_game,
            origins=self._origins,
            game_source=self._game_source,
        )

    def _lineup(self) -> Lineup:
        reused = {at for at, origin in enumerate(self._origins) if origin.built_in and self._game_is_built_in}
        entrants, seats = self.schedule.entrants, self.schedule.seats
        return Lineup(
            entrants,
            self.game,
            self.conditions,
            self.seed,
            seats=seats,
            shortcuts=self.shortcuts,
            reused=reused,
        )

    def _client(self) -> contextlib.AbstractContextManager[Any]:
        if self.scheduler is None or self.exact:
            return contextlib.nullcontext()
        from arena.tournaments.running.cluster import connected

        return connected(self.scheduler)

    def _fill(
        self,
        plan: TournamentResult,
        ledger: Ledger,
        lineup: Lineup | None,
        client: Any,
        progress: Progress | None,
    ) -> TournamentResult:
        if lineup is None:
            from arena.tournaments.running.solving import solve_into

            solve_into(ledger, plan, self.workers, progress)
        else:
            Runner(lineup, ledger, self.workers, self.timeout, progress).run(client)
        return dataclasses.replace(
            plan, tallies=ledger.total(), interpreted=dict(sorted(ledger.interpreted.items()))
        )

    def __repr__(self) -> str:
        return f"<Tournament of {len(self.schedule.names):,} in {self.game.name}: call play() for the result>"


def settle_workers(workers: int | None) -> int:
    if workers is not None:
        return whole_number(workers, "workers", most=1024)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def settle_timeout(timeout: float | None) -> float | None:
    seconds = float(exact_number(timeout or 0, "timeout"))
    if seconds < 0:
        raise InputError(f"timeout is {timeout}; give seconds, or 0 for no guard")
    return seconds or None
