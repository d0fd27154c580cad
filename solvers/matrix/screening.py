"""Compiled proofs that a vertex of one player's polytope is in no equilibrium, which is true of nearly all."""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper
from arena.solvers.stage import zero_sum_stage


def beaten_table(payoffs: Floats) -> Ints:
    """[action, rival]: a mask of the opponent's actions against which the rival is not surely better."""
    unbeaten = payoffs[:, None, :] >= payoffs[None, :, :]
    masks: Ints = unbeaten @ (1 << np.arange(payoffs.shape[1], dtype=np.int64))
    return masks


@helper
def is_hopeless(
    support: int,
    replies: int,
    payoffs: Floats,
    beaten: Ints,
    gains: Floats,
    tableau: Floats,
    labels: Ints,
    mixes: Floats,
) -> bool:
    """Whether no mix of the opponent's `replies` can make all of `support` best responses.

    That is so exactly if some mix beats the average of `support` against every one of `replies`.
    The simplex method only proposes the mix. The proof is the sum at the end, of non-negative terms,
    which is allowed far more than its rounding error.
    """
    actions, others = payoffs.shape
    size = 0
    for action in range(actions):
        if support >> action & 1:
            size += 1
            rivals = 0
            for rival in range(actions):
                rivals += beaten[action, rival] & replies == 0
            if rivals:
                return True
    count = 0
    for reply in range(others):
        if replies >> reply & 1:
            total = 0.0
            for action in range(actions):
                total += payoffs[action, reply] * (support >> action & 1)
            for action in range(actions):
                gains[action, count] = payoffs[action, reply] - total / size
            mixes[2, reply] = total / size
            count += 1
    mix = mixes[0]
    zero_sum_stage(gains, actions, count, tableau, labels, mix, mixes[1])
    for reply in range(others):
        if replies >> reply & 1:
            earned = weight = 0.0
            for action in range(actions):
                earned += mix[action] * payoffs[action, reply]
                weight += mix[action]
            if not earned > weight * mixes[2, reply] * (1 + 1e-13):
                return False
    return True
