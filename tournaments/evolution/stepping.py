"""The loop that takes a finite population's steps, whatever its rule.

A rule is a helper `rule(model, mutation, key, step)`. It changes the arrays in `model`, and returns
a strategy that is present afterwards. Each rule has a kernel of its own, so a run compiles only that.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.core.arrays import Array, Ints
from arena.jit.kernels import helper, uncounted_kernel

# The steps at which the counts are kept, and [sample, strategy] to keep them in.
Log = tuple[Ints, Ints]
NO_LOG: Log = np.zeros(0, np.int64), np.zeros((0, 0), np.int64)


@helper
def _nothing(model: Any, key: int, step: int) -> None:
    pass


def stepping(rule: Callable[..., int], look_ahead: Callable[..., None] = _nothing) -> Callable[..., int]:
    """A kernel for the steps from `first` to `last`. It stops early, and says where, once nothing can change."""

    @uncounted_kernel
    def steps(model: Any, counts: Ints, mutation: float, key: int, first: int, last: int, log: Log) -> int:
        times, samples = log
        size = present = sample = 0
        for strategy in range(len(counts)):
            size += counts[strategy]
            present = strategy if counts[strategy] else present
        for step in range(first, last):
            if mutation == 0 and counts[present] == size:
                return step
            look_ahead(model, key, step)
            present = rule(model, mutation, key, step)
            if sample < len(times) and times[sample] == step + 1:
                for strategy in range(len(counts)):
                    samples[sample, strategy] = counts[strategy]
                sample += 1
        return last

    return steps


def after(log: tuple[Ints, Array], step: int) -> tuple[Ints, Array]:
    """The part of the log that is still to be filled."""
    sample = log[0].searchsorted(step, side="right")
    return log[0][sample:], log[1][sample:]
