"""What all runs of evolution share: their random keys, their thinning and their limits."""

import numpy as np

from arena.core.arrays import Ints
from arena.core.errors import InputError
from arena.engine.streams import label_key

MAX_STEPS = 10**15
MAX_KEPT_NUMBERS = 200_000_000


def run_key(seed: int, repetition: int) -> int:
    return label_key(("evolution", seed, repetition))


def check_room(numbers: int) -> None:
    if numbers > MAX_KEPT_NUMBERS:
        raise InputError(
            f"that would keep {numbers:,} numbers, and the limit is {MAX_KEPT_NUMBERS:,}; "
            "ask for fewer samples, frames or repetitions"
        )


def sample_steps(steps: int, samples: int) -> Ints:
    """Step 0, and up to `samples` more, evenly spread up to the last."""
    parts = min(steps, samples)
    whole, rest = divmod(steps, parts)  # Apart, so that no product overflows.
    return np.arange(parts + 1) * whole + np.arange(parts + 1) * rest // parts
