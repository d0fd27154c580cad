"""Open-ended evolution of memory-one strategies, after Nowak and Sigmund (1993)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arguments import Progress, probability, whole_number
from arena.core.arrays import Floats, Ints
from arena.core.display import as_text
from arena.core.errors import GameError, InputError
from arena.core.folders import Folder, FolderLike, stored_seed
from arena.core.jobs import State, keeping, run_all
from arena.engine.streams import draw, settle_seed, uniform
from arena.games.reading import DEFAULT_GAME, GameLike, as_matrix_game, as_stochastic_game
from arena.jit.kernels import helper, kernel
from arena.solvers.repeated.occupancy import memory_one_payoffs
from arena.strategies.constructors import dilemma_payoffs
from arena.tournaments.evolution.runs import MAX_STEPS, check_room, run_key, sample_steps
from arena.tournaments.evolution.selection import Selection
from arena.tournaments.tournament import settle_workers

OUTCOMES = ("cc", "cd", "dc", "dd")
LEAST_THRESHOLD = 0.0005
# Mutants enter a little above the share at which they would be dropped.
_ENTRY = 1.1
_WORK_EACH_CALL = 20_000_000


@dataclass(frozen=True, repr=False, eq=False)
class MemoryOneEvolution:
    """Independent runs. The columns `cc`, `cd`, `dc` and `dd` are chances of C, one's own move first.

    Attributes:
        history: by repetition and sampled generation, the population's mean chances, its mean `payoff`
            a turn and its number of `strategies`.
        survivors: by repetition, the strategies that are left and the `share` of each, commonest first.
    """

    history: pd.DataFrame
    survivors: pd.DataFrame
    seed: int
    method: str

    @cached_property
    def final(self) -> pd.DataFrame:
        """The last row of each run's history."""
        return self.history.groupby("repetition").last()

    def write_into(self, folder: Folder) -> None:
        folder.finish(
            {"history": self.history, "survivors": self.survivors}, seed=self.seed, method=self.method
        )

    @classmethod
    def load(cls, folder: Folder) -> MemoryOneEvolution:
        history, survivors = folder.read_table("history"), folder.read_table("survivors")
        return cls(history, survivors, folder.result["seed"], folder.result["method"])

    def __repr__(self) -> str:
        generations = self.history.index[-1][1]
        return as_text(
            f"{self.method}; seed {self.seed}", f"Means after {generations:,} generations:", self.final
        )


def evolve_memory_one(
    game: GameLike = DEFAULT_GAME,
    generations: int = 1_000_000,
    *,
    mutation: float = 0.01,
    noise: float = 0.001,
    threshold: float = 0.001,
    start: Any = (0.5, 0.5, 0.5, 0.5),
    selection: float = 1.0,
    fitness: str = "exponential",
    repetitions: int = 1,
    samples: int = 1000,
    seed: int | None = None,
    workers: int | None = None,
    out: FolderLike | None = None,
    progress: Progress | None = None,
) -> MemoryOneEvolution:
    """An infinite population breeds by long-run payoffs, while new strategies keep arriving.

    In each generation shares are multiplied by fitness, those below `threshold` are dropped, and with
    chance `mutation` a mutant enters at 1.1 times the threshold. Its four chances of C are drawn from
    the arcsine law. All chances are kept between `noise` and `1 - noise`. The paper has linear fitness.
    """
    matrix = as_matrix_game(game, players=2)
    if not matrix.is_symmetric:
        raise GameError(
            f"{matrix.name} is not symmetric; one population of memory-one players needs a game that is"
        )
    if matrix.cooperation is None:
        raise GameError(
            f"memory-one players need to know C from D in {matrix.name}; name its cooperation and punishment"
        )
    payoffs = np.array(dilemma_payoffs(as_stochastic_game(matrix), 0), dtype=np.float64)
    chosen = Selection("moran", selection, fitness)
    chosen.check(payoffs.min(), payoffs.max())
    mutation, noise = probability(mutation, "mutation"), _between(noise, "noise", 1e-12, 0.5)
    threshold = _between(threshold, "threshold", LEAST_THRESHOLD, 0.5)
    if np.shape(start) != (4,):
        raise InputError(f"start is {start!r:.60}; give four chances of C: after CC, CD, DC and DD")
    first = np.clip([probability(chance, "a chance in start") for chance in start], noise, 1 - noise)
    generations = whole_number(generations, "generations", most=MAX_STEPS)
    repetitions, samples = (
        whole_number(repetitions, "repetitions"),
        min(generations, whole_number(samples, "samples")),
    )
    check_room(6 * repetitions * samples)
    seed, times = settle_seed(stored_seed(out, seed)), sample_steps(generations, samples)
    job = _Job(payoffs, chosen, (mutation, noise, threshold), first, seed, times, generations)
    spec = {"payoffs": payoffs, "selection": chosen.strength, "fitness": fitness, "mutation": mutation}
    spec |= {"noise": noise, "threshold": threshold, "start": first, "generations": generations}
    spec |= {"samples": samples, "repetitions": repetitions, "seed": seed}
    method = f"memory-one strategies in {matrix.name}, {chosen.pressure}, mutation {mutation:g}"
    with keeping(out, "memory_one_evolution", spec) as folder:
        states = run_all(job, repetitions, settle_workers(workers), folder, progress)
        result = MemoryOneEvolution(*_tables(states, times), seed, method)
        if folder:
            result.write_into(folder)
    return result


def _between(value: float, what: str, least: float, most: float) -> float:
    if not least <= probability(value, what) <= most:
        raise InputError(f"{what} is {value}; give a number from {least:g} to {most:g}")
    return probability(value, what)


def _tables(states: list[State], times: Ints) -> tuple[pd.DataFrame, pd.DataFrame]:
    index = pd.MultiIndex.from_product(
        [range(len(states)), times.tolist()], names=["repetition", "generation"]
    )
    history = pd.DataFrame(
        np.vstack([state["history"] for state in states]), index, [*OUTCOMES, "payoff", "strategies"]
    )
    left = [state["living"][np.argsort(-state["living"][:, 4], kind="stable")] for state in states]
    runs = pd.Index(np.repeat(np.arange(len(left)), [len(each) for each in left]), name="repetition")
    return history.astype({"strategies": np.int64}), pd.DataFrame(np.vstack(left), runs, [*OUTCOMES, "share"])


@dataclass(frozen=True)
class _Job:
    """`living` has a row for each strategy: its four chances, and then its share."""

    payoffs: Floats
    selection: Selection
    arrivals: tuple[float, float, float]
    first: Floats
    seed: int
    times: Ints
    steps: int

    def begin(self, repetition: int) -> State:
        return {
            "step": np.array(0),
            "living": np.r_[self.first, 1][None],
            "history": np.zeros((len(self.times), 6)),
        }

    def advance(self, repetition: int, state: State) -> None:
        count, room = len(state["living"]), int(1 / self.arrivals[2]) + 2
        living = np.empty((room, 5))
        living[:count] = state["living"]
        rules = self.payoffs, self.selection.strength, self.selection.linear, *self.arrivals
        place = (
            run_key(self.seed, repetition),
            int(state["step"]),
            int(self.times.searchsorted(state["step"])),
        )
        count, step = _evolve(living, count, *rules, *place, self.times, state["history"])
        state["living"], state["step"] = living[:count].copy(), np.array(step)


@kernel
def _meet(living: Floats, newest: int, payoffs: Floats, table: Floats) -> None:
    # A row's last entry stands in for the first move, which has no bearing on the long run.
    for other in range(newest + 1):
        table[newest, other], table[other, newest] = memory_one_payoffs(
            living[newest], living[other], payoffs, 0.0
        )


@helper
def _drop(living: Floats, count: int, gone: int, table: Floats) -> None:
    """The last strategy takes the place of the one that is gone."""
    for column in range(5):
        living[gone, column] = living[count - 1, column]
    for other in range(count):
        table[gone, other] = table[count - 1, other]
    for other in range(count):
        table[other, gone] = table[other, count - 1]


@helper
def _breed(living: Floats, count: int, earned: Floats, strength: float, linear: bool) -> None:
    top, total = -np.inf, 0.0
    for own in range(count):
        top = max(top, earned[own])
    for own in range(count):
        fitness = 1 - strength + strength * earned[own] if linear else np.exp(strength * (earned[own] - top))
        living[own, 4] *= max(fitness, 1e-300)
        total += living[own, 4]
    _scale(living, count, 1 / total)


@helper
def _scale(living: Floats, count: int, factor: float) -> None:
    for own in range(count):
        living[own, 4] *= factor


@kernel
def _evolve(
    living: Floats,
    count: int,
    payoffs: Floats,
    strength: float,
    linear: bool,
    mutation: float,
    noise: float,
    threshold: float,
    key: int,
    step: int,
    sample: int,
    times: Ints,
    history: Floats,
) -> tuple[int, int]:
    """Take a stride of generations, and return the number of strategies and the generation reached."""
    table, earned, work = np.empty((len(living), len(living))), np.empty(len(living)), 0
    for own in range(count):
        _meet(living, own, payoffs, table)
    while True:
        for own in range(count):
            total = 0.0
            for other in range(count):
                total += table[own, other] * living[other, 4]
            earned[own] = total
        if step == times[sample]:
            for column in range(5):
                total = 0.0
                for own in range(count):
                    total += living[own, 4] * (living[own, column] if column < 4 else earned[own])
                history[sample, column] = total
            history[sample, 5] = count
            sample += 1
        work += count * count + 10
        if sample == len(times) or work > _WORK_EACH_CALL:
            return count, step
        _breed(living, count, earned, strength, linear)
        kept = 1.0
        for own in range(count - 1, -1, -1):
            if living[own, 4] < threshold and count > 1:
                kept -= living[own, 4]
                _drop(living, count, own, table)
                count -= 1
        if kept < 1:
            _scale(living, count, 1 / kept)
        if uniform(key, 2 * step) < mutation:
            _scale(living, count, 1 - _ENTRY * threshold)
            for outcome in range(4):
                chance = np.sin(np.pi / 2 * uniform(draw(key, 2 * step + 1), outcome)) ** 2
                living[count, outcome] = min(max(chance, noise), 1 - noise)
            living[count, 4] = _ENTRY * threshold
            _meet(living, count, payoffs, table)
            count += 1
        step += 1
