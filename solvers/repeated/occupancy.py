"""Where a Markov chain spends its time. Nothing here subtracts, so tiny chances keep their accuracy.

Node 0 stands before the first turn: its row is the start distribution, and it takes no time.
Dense matrices are flat, with `size` entries to a row.
"""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper, kernel

# Rounding in the row sums doubles with each squaring, so from here on they are put back to one.
_SQUARINGS_BEFORE_RESCALING = 8
_HUGE = 1e100


@kernel
def settle(matrix: Floats, size: int, holding: Floats, shares: Floats, homes: Ints, work: Floats) -> None:
    """Fill `shares` with the long-run visits from node 0, scaled so that `shares . holding` is one.

    This is the state reduction of Grassmann, Taksar and Heyman (1985). A node that can no longer
    leave is kept as the home of its recurrent class, so the chain may be reducible or periodic.
    The diagonal is ignored and `matrix` is spoiled. `work` needs `size` entries, `homes` twice that.
    """
    kept = 0
    for k in range(size - 1, -1, -1):
        row, leaving = k * size, 0.0
        for j in range(k):
            leaving += matrix[row + j]
        for h in range(kept):
            leaving += matrix[row + homes[size + h]]
        work[k] = leaving
        if leaving == 0:
            homes[size + kept] = k
            kept += 1
            continue
        for j in range(k):
            matrix[row + j] /= leaving
        for h in range(kept):
            matrix[row + homes[size + h]] /= leaving
        for i in range(k):
            via = matrix[i * size + k]
            if via > 0:
                _add_row(matrix, i * size, via, matrix, row, k)
                for h in range(kept):
                    matrix[i * size + homes[size + h]] += via * matrix[row + homes[size + h]]
    for k in range(size):
        shares[k], homes[k] = (1.0, k) if work[k] == 0 else (0.0, -1)
        if work[k] > 0:
            for i in range(k):
                flow = shares[i] * matrix[i * size + k]
                if flow > 0:
                    shares[k], homes[k] = shares[k] + flow, homes[i]
            if shares[k] > _HUGE * work[k]:
                for i in range(k):
                    if homes[i] == homes[k]:
                        shares[i] *= work[k] / shares[k]
                shares[k] = 1.0
            else:
                shares[k] /= work[k]
    for k in range(size):
        work[k] = 0.0
    for k in range(size):
        if homes[k] >= 0:
            work[homes[k]] += shares[k] * holding[k]
    for k in range(size):
        if homes[k] >= 0:
            shares[k] *= (matrix[homes[k]] if homes[k] else 1.0) / work[homes[k]]


@helper
def _add_row(target: Floats, at: int, factor: float, source: Floats, source_at: int, count: int) -> None:
    # Unsigned indices spare the test for negative ones, which would block vectorising.
    for j in range(count):
        target[np.uint64(at + j)] += factor * source[np.uint64(source_at + j)]


@helper
def sum_by_doubling(
    matrix: Floats, size: int, turns: int, factor: float, visits: Floats, spare: Floats, work: Floats
) -> None:
    """Fill `visits` with the sum over t < turns of factor**t times the distribution at turn t.

    Rows 0 and 1 of a block hold the sums over 2**k turns and over the turns counted so far.
    """
    block = work
    for j in range(size):
        block[j], block[size + j] = matrix[j], 0.0
    squarings, source, target = 0, 0, size * size
    for j in range(size * size):
        spare[j] = matrix[j]
    while True:
        for row in range(turns & 1, -1, -1):
            for j in range(size):
                visits[j] = block[j]
            for i in range(1, size):
                _add_row(visits, 0, factor * block[row * size + i], spare, source + i * size, size)
            if turns == 1:
                return
            for j in range(size):
                block[row * size + j] = visits[j]
        for i in range(1, size):
            at = target + i * size
            for j in range(size):
                spare[np.uint64(at + j)] = 0.0
            for k in range(1, size):
                via = spare[np.uint64(source + i * size + k)]
                if via > 1e-150:
                    _add_row(spare, at, via, spare, source + k * size, size)
            if squarings >= _SQUARINGS_BEFORE_RESCALING:
                total = 0.0
                for j in range(size):
                    total += spare[at + j]
                for j in range(size):
                    spare[at + j] /= total
        turns, factor, squarings, source, target = turns >> 1, factor * factor, squarings + 1, target, source


@helper
def sum_by_steps(
    offsets: Ints, heads: Ints, chances: Floats, size: int, turns: int, factor: float, visits: Floats, work: Floats
) -> None:  # fmt: skip
    """`sum_by_doubling` for a sparse chain, a turn at a time."""
    for j in range(size):
        visits[j] = work[j] = work[size + j] = 0.0
    for edge in range(offsets[1]):
        work[heads[edge]] += chances[edge]
    now, later = 0, size
    for _ in range(turns):
        for i in range(1, size):
            mass, work[now + i] = work[now + i], 0.0
            if mass > 1e-250:
                visits[i] += mass
                for edge in range(offsets[i], offsets[i + 1]):
                    work[np.uint64(later + heads[edge])] += mass * factor * chances[edge]
        now, later = later, now


@kernel
def memory_one_payoffs(mine: Floats, theirs: Floats, payoffs: Floats, noise: float) -> tuple[float, float]:
    """Both long-run payoffs of two memory-one players. Other kernels may call it.

    Each player is five chances of C: after CC, CD, DC and DD (own move first), and on the first
    turn. `payoffs` is [seat, outcome], with outcomes in that order and the first seat's move first.

    >>> pavlov, dilemma = np.array([1.0, 0, 0, 1, 1]), np.array([[3.0, 0, 5, 1], [3, 5, 0, 1]])
    >>> round(memory_one_payoffs(pavlov, pavlov, dilemma, 0.01)[0], 4)
    2.9511
    """
    matrix, holding, shares, work = np.empty(25), np.empty(5), np.empty(5), np.empty(5)
    for node in range(5):
        p, q = mine[(4, 0, 1, 2, 3)[node]], theirs[(4, 0, 2, 1, 3)[node]]
        row = p * (1 - noise) + (1 - p) * noise, (1 - p) * (1 - noise) + p * noise
        column = q * (1 - noise) + (1 - q) * noise, (1 - q) * (1 - noise) + q * noise
        matrix[5 * node], holding[node] = 0.0, node > 0
        for outcome in range(4):
            matrix[5 * node + 1 + outcome] = row[outcome >> 1] * column[outcome & 1]
    settle(matrix, 5, holding, shares, np.empty(10, np.int64), work)
    first = second = 0.0
    for outcome in range(4):
        first += shares[1 + outcome] * payoffs[0, outcome]
        second += shares[1 + outcome] * payoffs[1, outcome]
    return first, second
