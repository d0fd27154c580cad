"""The round-robin."""

import os
from collections.abc import Iterable, Sequence

from arena.core.arguments import whole_number
from arena.core.errors import InputError
from arena.engine.conditions import Conditions
from arena.engine.lineup import Lineup
from arena.engine.registry import PlayerLike, get_all
from arena.engine.streams import settle_seed
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.tournaments.result import TournamentResult
from arena.tournaments.runner import Progress, Runner
from arena.tournaments.schedule import round_robin, seat_against_seat

CLASSIC = (
    "tft",
    "grim",
    "pavlov",
    "always-cooperate",
    "always-defect",
    "random",
    "gtft",
    "tit-for-two-tats",
    "suspicious-tft",
    "alternator",
)


class Tournament:
    """Everyone plays everyone. `Conditions` explains the settings of a match.

    Args:
        players: names, strategies, or files of strategies; the ten classics by default. In an
            asymmetric game each takes every seat.
        seats: instead of `players`, a roster for each seat.
        self_play: whether each also meets its own twin, and counts that match in its score.
        workers: threads, or processes for interpreted players; one for each core by default. The
            result does not depend on it.
        shortcuts: False simulates every turn, even of matches that leave nothing to chance.

    >>> Tournament(["tft", "always-defect"], turns=10).play().payoff_matrix
                   tft  always-defect
    tft            3.0            0.9
    always-defect  1.4            1.0
    """

    def __init__(
        self,
        players: Iterable[PlayerLike] | None = None,
        game: GameLike = DEFAULT_GAME,
        *,
        seats: Sequence[Iterable[PlayerLike]] | None = None,
        turns: int | None = None,
        continuation: float | None = None,
        repetitions: int = 100,
        noise: float = 0.0,
        discount: float = 1.0,
        restart: bool = False,
        self_play: bool = True,
        seed: int | None = None,
        workers: int | None = None,
        shortcuts: bool = True,
    ) -> None:
        self.game = as_stochastic_game(game)
        self.conditions = Conditions(turns, continuation, noise, discount, restart)
        self.repetitions = whole_number(repetitions, "repetitions", most=10**12)
        self.self_play = bool(self_play) and seats is None
        self.seed = settle_seed(seed)
        self.workers = available_cores() if workers is None else whole_number(workers, "workers", most=1024)
        self.shortcuts = shortcuts
        if seats is None:
            self.schedule = round_robin(
                get_all(CLASSIC if players is None else players), self.game, self.self_play
            )
        elif players is None:
            self.schedule = seat_against_seat([get_all(roster) for roster in seats], self.game)
        else:
            raise InputError(
                "there are both players and seats; give one roster for all, or one for each seat"
            )

    def play(self, progress: Progress | None = None) -> TournamentResult:
        """`progress`, if given, is called now and then with the share of the matches that are done."""
        schedule = self.schedule
        lineup = Lineup(
            schedule.entrants,
            self.game,
            self.conditions,
            self.seed,
            seats=schedule.seats,
            shortcuts=self.shortcuts,
        )
        tallies = Runner(lineup, schedule.pairings, self.repetitions, self.workers, progress).run()
        return TournamentResult(
            self.game,
            self.conditions,
            self.repetitions,
            self.self_play,
            self.seed,
            schedule,
            tallies,
            lineup.interpreted,
        )


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
