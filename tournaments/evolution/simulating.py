"""Finite populations, simulated: thinned trajectories, and the fates of single mutants."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Protocol

import numpy as np

from arena.core.arguments import Progress
from arena.core.arrays import Ints
from arena.core.errors import SolverError
from arena.core.jobs import State
from arena.tournaments.estimates import CONFIDENCE
from arena.tournaments.evolution.runs import run_key
from arena.tournaments.evolution.stepping import NO_LOG, Log, after
from arena.tournaments.evolution.trajectories import margins


class Process(Protocol):
    """A finite population's rule. `stride` steps take a small part of a second."""

    size: int
    stride: int

    def begin(self, counts: Ints, key: int) -> State: ...

    def advance(
        self, state: State, key: int, first: int, last: int, mutation: float, log: Log = NO_LOG
    ) -> int:
        """Take the steps from `first` to `last`. Stop early, and say where, once nothing can change.

        The times in `log` are after `first`.
        """


@dataclass(frozen=True)
class Sampling:
    """The job of one trajectory. Counts are kept at the steps in `times`, and the first run's nodes at `frames`."""

    process: Process
    start: Callable[[int], State]
    seed: int
    mutation: float
    times: Ints
    frames: Ints

    @property
    def steps(self) -> int:
        return int(self.times[-1])

    def begin(self, repetition: int) -> State:
        state = self.start(run_key(self.seed, repetition))
        frames = len(self.frames) * (repetition == 0)
        state["step"] = np.array(0)
        state["samples"] = np.zeros((len(self.times), len(state["counts"])), np.int64)
        state["snapshots"] = np.zeros((frames, self.process.size if frames else 0), np.int16)
        state["samples"][0] = state["counts"]
        if frames:
            state["snapshots"][0] = state["strategies"]
        return state

    def advance(self, repetition: int, state: State) -> None:
        key, step = run_key(self.seed, repetition), int(state["step"])
        end, log = min(step + self.process.stride, self.steps), (self.times, state["samples"])
        film = self.frames[: len(state["snapshots"])], state["snapshots"]
        while step < end:
            frames, snapshots = after(film, step)
            last = int(frames.min(initial=end))
            step = self.process.advance(state, key, step, last, self.mutation, after(log, step))
            if step < last:  # Nothing can change any more.
                after(log, step)[1][:], step = state["counts"], self.steps
            if due := np.count_nonzero(frames <= step):
                snapshots[:due] = state["strategies"]
        state["step"] = np.array(step)
        if step == self.steps:
            for name in state.keys() - {"step", "samples", "snapshots"}:
                del state[name]


@dataclass(frozen=True, repr=False)
class FixationEstimate:
    """The share of `repetitions` in which one mutant took over, with Wilson's 95% interval.

    `time` is the mean number of steps in those that it did, give or take `time_margin`.
    """

    probability: float
    low: float
    high: float
    time: float
    time_margin: float
    repetitions: int
    seed: int
    method: str = "simulation"

    def __repr__(self) -> str:
        wait = f" It took {self.time:.4g} steps on average." if self.probability else ""
        return (
            f"The mutant took over in {self.probability:.4g} of {self.repetitions:,} trials "
            f"(95% interval {self.low:.4g} to {self.high:.4g}, seed {self.seed}).{wait}"
        )


def estimate_fixation(
    process: Process,
    counts: Ints,
    mutant: int,
    repetitions: int,
    steps: int,
    seed: int,
    progress: Progress | None,
) -> FixationEstimate:
    times = []
    for repetition in range(repetitions):
        key, step = run_key(seed, repetition), 0
        state = process.begin(counts, key)
        while 0 < state["counts"][mutant] < process.size:
            if step == steps:
                raise SolverError(
                    f"the mutant had neither taken over nor died out after {steps:,} steps, so the two may "
                    "coexist; raise steps, or lower the selection"
                )
            step = process.advance(state, key, step, min(steps, step + process.stride), 0.0)
        if state["counts"][mutant]:
            times.append(float(step))
        if progress:
            progress((repetition + 1) / repetitions)
    won, z = len(times), NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    reach = z * (won * (1 - won / repetitions) + z * z / 4) ** 0.5
    low, high = np.clip((won + z * z / 2 + np.array([-reach, reach])) / (repetitions + z * z), 0, 1).tolist()
    waits = np.array(times or [np.nan])
    return FixationEstimate(
        won / repetitions, low, high, float(waits.mean()), float(margins(waits)), repetitions, seed
    )
