"""The iteration of Abreu and Sannikov (2014), on payoffs scaled so that what matters lies in the unit square.

Points are rows of (x, y). A polygon may be a segment, a point or empty at any step.
"""

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.jit.kernels import helper, kernel

# An incentive constraint that fails by less than this holds: rounding must not decide a tie.
SLACK = 2e-13
SETTLED = 1e-13


@helper
def _hull(points: Floats, order: Ints, count: int, hull: Floats) -> int:
    """Andrew's monotone chain over `points[order[:count]]`. Returns the number of vertices."""
    gap = 1
    while gap < count // 3:
        gap = 3 * gap + 1
    while gap:  # Shell's sort, which compiles in a fraction of the time that numpy's does
        for i in range(gap, count):
            moved, j = order[i], i
            x, y = points[moved, 0], points[moved, 1]
            while j >= gap:
                other = order[j - gap]
                if points[other, 0] < x or (points[other, 0] == x and points[other, 1] <= y):
                    break
                order[j], j = other, j - gap
            order[j] = moved
        gap //= 3
    size, floor = 0, 1
    for step in range(2 * count - 1):
        at = order[step if step < count else 2 * count - 2 - step]
        x, y = points[at, 0], points[at, 1]
        if step == count:
            floor = size
        while size > floor:
            bx, by = hull[size - 1, 0], hull[size - 1, 1]
            if (bx - hull[size - 2, 0]) * (y - by) > (by - hull[size - 2, 1]) * (x - bx):
                break
            size -= 1
        hull[size, 0], hull[size, 1], size = x, y, size + 1
    return size - (size > 1)


@helper
def _section(hull: Floats, size: int, axis: int, level: float) -> tuple[float, float]:
    """The least and greatest other coordinate where the polygon meets the line `axis = level`."""
    low, high, before = np.inf, -np.inf, size - 1
    for vertex in range(size):
        here, there = hull[vertex, axis] - level, hull[before, axis] - level
        if abs(here) <= SLACK:
            low, high = min(low, hull[vertex, 1 - axis]), max(high, hull[vertex, 1 - axis])
        elif here * there < 0:
            # From the nearer end, so that a far-off vertex costs no accuracy.
            near, far = (vertex, before) if abs(here) < abs(there) else (before, vertex)
            share = (level - hull[near, axis]) / (hull[far, axis] - hull[near, axis])
            crossing = hull[near, 1 - axis] + share * (hull[far, 1 - axis] - hull[near, 1 - axis])
            low, high = min(low, crossing), max(high, crossing)
        before = vertex
    return low, high


@helper
def _moved(old: Floats, old_size: int, new: Floats, size: int) -> float:
    """How far the old vertices are from the new polygon's boundary; it stops at the first that is unsettled."""
    furthest = 0.0
    for vertex in range(old_size):
        nearest, before = np.inf, size - 1
        for end in range(size):
            x, y = old[vertex, 0] - new[end, 0], old[vertex, 1] - new[end, 1]
            dx, dy = new[before, 0] - new[end, 0], new[before, 1] - new[end, 1]
            share = min(max((x * dx + y * dy) / (dx * dx + dy * dy + 1e-300), 0.0), 1.0)
            nearest, before = min(nearest, abs(x - share * dx) + abs(y - share * dy)), end
        furthest = max(furthest, nearest)
        if furthest > SETTLED:
            break
    return furthest


@kernel
def shrink(
    payoffs: Floats, temptations: Floats, discount: float, most: int, hull: Floats
) -> tuple[int, int, float]:
    """Shrink the feasible set to the equilibrium set, which is left in `hull`.

    `payoffs` and `temptations` (the most that deviating gains) are [joint action, player], with the
    pure minmax point at the origin. Returns the vertices' count, the iterations and the last change.
    """
    joints = len(payoffs)
    points, old = np.empty((4 * joints, 2)), np.empty(hull.shape)
    order, live = np.empty(4 * joints, np.int64), np.empty(joints, np.int64)
    for joint in range(joints):
        order[joint] = live[joint] = joint
        points[joint, 0], points[joint, 1] = payoffs[joint, 0], payoffs[joint, 1]
    count, size, alive, threat, change = joints, 0, joints, (0.0, 0.0), np.inf
    patience = (1 - discount) / discount
    for iteration in range(most):
        old_size, size = size, _hull(points, order, count, hull)
        least = (np.inf, np.inf)
        for vertex in range(size):
            least = min(least[0], hull[vertex, 0]), min(least[1], hull[vertex, 1])
        threat = max(threat[0], least[0]), max(threat[1], least[1])
        if iteration > 0:
            change = _moved(old, old_size, hull, size)
        if size == 0 or change <= SETTLED:
            return size, iteration, change if size else 0.0
        for vertex in range(size):
            old[vertex, 0], old[vertex, 1] = hull[vertex, 0], hull[vertex, 1]
        count = survivors = 0
        for index in range(alive):
            joint, first = live[index], count
            needed = (
                threat[0] + patience * temptations[joint, 0],
                threat[1] + patience * temptations[joint, 1],
            )
            if payoffs[joint, 0] >= needed[0] - SLACK and payoffs[joint, 1] >= needed[1] - SLACK:
                points[count, 0], points[count, 1], count = payoffs[joint, 0], payoffs[joint, 1], count + 1
            else:
                # At an extreme point, one player's promised payoff is just enough to keep them.
                for axis in range(2):
                    low, high = _section(hull, size, axis, needed[axis])
                    for end in range(2 if high >= needed[1 - axis] - SLACK else 0):
                        promised = max(high if end else low, needed[1 - axis])
                        for player in range(2):
                            later = needed[axis] if player == axis else promised
                            points[count, player] = (1 - discount) * payoffs[joint, player] + discount * later
                        count += 1
            if count > first:
                live[survivors], survivors = joint, survivors + 1
        alive = survivors
        for index in range(count):
            order[index] = index
    return size, most, change
