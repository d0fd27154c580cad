"""Shares over time: what the dynamics and the simulations return."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arrays import Array, Floats, Ints
from arena.core.display import as_text
from arena.core.folders import Folder
from arena.tournaments.estimates import CONFIDENCE


def margins(runs: Floats) -> Floats:
    """Half of Student's interval for the mean along the first axis; NaN if there is only one run."""
    if len(runs) == 1:
        return np.full(runs.shape[1:], np.nan)
    from scipy.special import stdtrit

    return np.asarray(
        stdtrit(len(runs) - 1, (1 + CONFIDENCE) / 2) * runs.std(axis=0, ddof=1) / len(runs) ** 0.5
    )


@dataclass(frozen=True, repr=False, eq=False)
class Trajectory:
    """The path of an infinite population. `shares` is [time, strategy]; each population's sum to 1."""

    shares: pd.DataFrame
    method: str

    @property
    def final(self) -> pd.Series[float]:
        return self.shares.iloc[-1].rename("share")

    def __repr__(self) -> str:
        return as_text(
            f"{self.method}; at {self.shares.index.name} {self.shares.index[-1]:g}:", self.final.to_frame()
        )


@dataclass(frozen=True, repr=False, eq=False)
class Simulation:
    """Independent runs of a finite population, sampled at even intervals.

    Attributes:
        runs: shares [repetition, sample, strategy].
        steps: the step of each sample.
        burn_in: `average` leaves out the samples up to this step.
        snapshots: on a graph, the first run's strategies [frame, node], or [frame, row, column] on a
            lattice, as places in `names`.
        snapshot_steps: the step of each frame.
    """

    names: tuple[str, ...]
    runs: Floats
    steps: Ints
    burn_in: int
    seed: int
    method: str
    snapshots: Array = field(default_factory=lambda: np.zeros((0, 0), np.int16))
    snapshot_steps: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    @cached_property
    def shares(self) -> pd.DataFrame:
        """[sampled step, strategy], the mean over the repetitions."""
        columns = pd.Index(self.names, name="strategy")
        return pd.DataFrame(self.runs.mean(axis=0), pd.Index(self.steps, name="step"), columns)

    @property
    def low(self) -> pd.DataFrame:
        """With `high`, a 95% interval for `shares`. NaN after one repetition."""
        return (self.shares - margins(self.runs)).clip(lower=0)

    @property
    def high(self) -> pd.DataFrame:
        return (self.shares + margins(self.runs)).clip(upper=1)

    @property
    def final(self) -> pd.Series[float]:
        return self.shares.iloc[-1].rename("share")

    @cached_property
    def average(self) -> pd.DataFrame:
        """Each strategy's mean `share` after the burn-in, with a 95% interval from the spread between runs."""
        means = self.runs[:, self.steps > self.burn_in].mean(axis=1)
        share, margin = means.mean(axis=0), margins(means)
        columns = {
            "share": share,
            "low": np.maximum(share - margin, 0),
            "high": np.minimum(share + margin, 1),
        }
        return pd.DataFrame(columns, self.shares.columns)

    @property
    def summary(self) -> str:
        runs = f"{len(self.runs):,} run{'s' * (len(self.runs) > 1)}"
        return f"{self.method}; {runs} of {self.steps[-1]:,} steps, seed {self.seed}"

    def write_into(self, folder: Folder) -> None:
        index = pd.MultiIndex.from_product(
            [range(len(self.runs)), self.steps.tolist()], names=["repetition", "step"]
        )
        tables = {
            "runs": pd.DataFrame(self.runs.reshape(len(index), -1), index, list(self.names)),
            "average": self.average,
            "snapshots": pd.DataFrame({"strategy": self.snapshots.ravel()}),
        }
        facts: dict[str, Any] = {
            key: getattr(self, key) for key in ("burn_in", "seed", "method", "snapshot_steps")
        }
        folder.finish(tables, snapshot_shape=self.snapshots.shape, **facts)

    @classmethod
    def load(cls, folder: Folder) -> Simulation:
        facts, runs = folder.result, folder.read_table("runs")
        steps = runs.index.unique("step").to_numpy()
        return cls(
            tuple(runs.columns),
            np.ascontiguousarray(runs.to_numpy()).reshape(-1, len(steps), runs.shape[1]),
            steps,
            **{key: facts[key] for key in ("burn_in", "seed", "method")},
            snapshots=folder.read_table("snapshots")["strategy"].to_numpy().reshape(facts["snapshot_shape"]),
            snapshot_steps=np.array(facts["snapshot_steps"], np.int64),
        )

    def __repr__(self) -> str:
        return as_text(self.summary, f"Mean shares after step {self.burn_in:,}:", self.average.dropna(axis=1))
