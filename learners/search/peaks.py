"""Four peaks, the usual test of whether a search escapes a trap."""

import numpy as np
from numpy.typing import ArrayLike

from arena.core.arrays import Ints


def four_peaks(bits: ArrayLike, threshold: int) -> Ints:
    """The longer of the leading ones and the trailing zeros, plus the length if both exceed `threshold`.

    Baluja and Caruana 1995. The last axis holds the bits.

    >>> int(four_peaks([1, 1, 1, 0, 0, 0, 0, 0], threshold=2))
    13
    """
    ones = np.asarray(bits) != 0
    length = ones.shape[-1]
    head = np.where(ones.all(axis=-1), length, ones.argmin(axis=-1))
    tail = np.where(ones.any(axis=-1), ones[..., ::-1].argmax(axis=-1), length)
    scores: Ints = np.maximum(head, tail) + length * (np.minimum(head, tail) > threshold)
    return scores
