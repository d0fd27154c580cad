"""Learning curves over many seeds."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import pandas as pd

from arena.core.arguments import whole_number
from arena.core.errors import InputError
from arena.engine.registry import PlayerLike, get, get_all
from arena.engine.streams import label_key, settle_seed
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.learners.reinforcement.measures import Measures, meters
from arena.learners.reinforcement.training import Training, as_learner, train
from arena.tournaments.tournament import settle_workers


@dataclass(frozen=True, repr=False)
class LearningCurves:
    """Independent trainings of each learner.

    Attributes:
        runs: for each learner's name, its trainings.
    """

    runs: dict[str, list[Training]]
    seed: int

    @property
    def table(self) -> pd.DataFrame:
        """A row for each learner, run and step."""
        curves = {
            (name, number): run.curve for name, runs in self.runs.items() for number, run in enumerate(runs)
        }
        return (
            pd.concat(curves, names=["learner", "run"]).reset_index(["learner", "run"]).reset_index(drop=True)
        )

    @property
    def final(self) -> pd.DataFrame:
        """Each learner's mean over the ends of its runs."""
        ends = self.table.groupby(["learner", "run"], sort=False).last()
        return ends.groupby("learner", sort=False).mean()

    def __repr__(self) -> str:
        return f"Means of {len(next(iter(self.runs.values())))} runs, seed {self.seed}\n{self.final}"


def learning_curves(
    learners: Iterable[PlayerLike] | str,
    game: GameLike = DEFAULT_GAME,
    opponent: PlayerLike = None,
    *,
    repetitions: int = 10,
    measures: Measures = (),
    seat: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Callable[[float], None] | None = None,
    **options: Any,
) -> LearningCurves:
    """`train` each learner `repetitions` times, with other `options` as there. The workers do not change the result."""
    found, seed = as_stochastic_game(game), settle_seed(seed)
    roster, rival = (
        [as_learner(each) for each in get_all(learners)],
        None if opponent is None else get(opponent),
    )
    if not roster or "out" in options:
        raise InputError("give at least one learner, and no folder: one training at a time can be stored")
    numbers = range(whole_number(repetitions, "repetitions", most=100_000))
    gauges = {learner.name: meters(measures, learner, found, rival, seat or 0) for learner in roster}

    def run(job: tuple[Any, int]) -> Training:
        learner, own_seed = job[0], label_key((seed, job[1])) % 10**9
        return train(
            learner, found, rival, seat=seat, seed=own_seed, measures=gauges[learner.name], **options
        )

    jobs = [(learner, number) for learner in roster for number in numbers]
    runs: dict[str, list[Training]] = {learner.name: [] for learner in roster}
    with ThreadPoolExecutor(settle_workers(workers)) as pool:
        for done, training in enumerate(pool.map(run, jobs), 1):
            runs[training.learner.name].append(training)
            if progress is not None:
                progress(done / len(jobs))
    return LearningCurves(runs, seed)
