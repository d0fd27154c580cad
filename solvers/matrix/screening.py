"""Compiled proofs that a vertex of one player's polytope is in no equilibrium, which is true of nearly all.

Say one mix of the player's actions beats another against some of the opponent's. Then no vertex is
in an equilibrium if it uses every action of the worse mix and has only such best responses. That
condition is a set of labels, all positive at the vertex: a witness. A few thousand witnesses are
kept as bits, `witnesses[label]` marking those that need the label, so that all are tried at once.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper
from arena.solvers.stage import zero_sum_stage

_WORDS = 32
_LEARNED = 1024
_LISTED_FROM = 9
# Payoffs are positive, so sums of them have a relative rounding error far below this.
_MARGIN = 1 + 1e-13


def first_witnesses(payoffs: Floats) -> Ints:
    """The least demanding witnesses among even mixes of one or two actions, after room for learned ones."""
    actions, others = payoffs.shape
    if actions < _LISTED_FROM:
        return np.full((actions + others, _WORDS), -1)
    first, second = np.nonzero(np.tri(actions, dtype=bool).T)
    mixes = (payoffs[first] + payoffs[second]).T
    # On a small polytope, worse mixes of two actions cost more to list than they save.
    worse = np.arange(len(first)) if actions > 12 else np.flatnonzero(first == second)
    needs = np.repeat(1 << first[worse] | 1 << second[worse], len(first))
    for reply, earned in enumerate(mixes):
        needs |= (earned <= earned[worse, None] * _MARGIN).ravel() << actions + reply
    demand = np.bitwise_count(needs) + np.bitwise_count(needs & (1 << actions) - 1)
    best = needs[np.argsort(demand, kind="stable")[: 64 * _WORDS - _LEARNED]]
    chosen = np.full(64 * _WORDS, -1)
    chosen[_LEARNED : _LEARNED + len(best)] = best
    bits = np.unpackbits(
        chosen.view(np.uint8).reshape(-1, 8), axis=1, count=actions + others, bitorder="little"
    )
    return np.packbits(np.ascontiguousarray(bits.T), axis=1, bitorder="little").view(np.int64)


@helper
def has_witness(vertex: int, witnesses: Ints, unmet: Ints) -> bool:
    for word in range(_WORDS):
        unmet[word] = 0
    zeros = ~vertex & (1 << len(witnesses)) - 1
    while zeros:
        label = np.uint64(trailing_zeros(zeros))
        zeros &= zeros - 1
        for word in range(_WORDS):
            unmet[word] |= witnesses[label, word]
    everywhere = -1
    for word in range(_WORDS):
        everywhere &= unmet[word]
    return everywhere != -1


@helper
def remember(witness: int, witnesses: Ints, number: int) -> None:
    """Keep the learned witness with this number, in place of the oldest."""
    word, bit = number % _LEARNED // 64, number % 64
    for label in range(len(witnesses)):
        witnesses[label, word] = witnesses[label, word] & ~(1 << bit) | (witness >> label & 1) << bit


@helper
def find_witness(
    vertex: int, payoffs: Floats, gains: Floats, tableau: Floats, labels: Ints, mixes: Floats
) -> int:
    """A witness against `vertex`, or 0.

    There is one exactly if some mix beats the average of its actions against all its best responses.
    The simplex method only proposes that mix; the proof is the sums at the end.
    """
    actions, others = payoffs.shape
    size = count = 0
    for reply in range(others):
        mixes[2, reply] = 0.0
    for action in range(actions):
        size += vertex >> action & 1
        for reply in range(others):
            mixes[2, reply] += payoffs[action, reply] * (vertex >> action & 1)
    for reply in range(others):
        mixes[2, reply] /= size
        if not vertex >> actions + reply & 1:
            for action in range(actions):
                gains[count, action] = mixes[2, reply] - payoffs[action, reply]
            count += 1
    zero_sum_stage(gains, count, actions, tableau, labels, mixes[1], mixes[0])
    weight, witness = 0.0, vertex & (1 << actions) - 1
    for reply in range(others):
        mixes[1, reply] = 0.0
    for action in range(actions):
        weight += mixes[0, action]
        for reply in range(others):
            mixes[1, reply] += mixes[0, action] * payoffs[action, reply]
    for reply in range(others):
        witness |= (not mixes[1, reply] > weight * mixes[2, reply] * _MARGIN) << actions + reply
    return witness if witness & ~vertex == 0 else 0
