"""Best-response polytopes in exact arithmetic (Avis, Rosenberg, Savani and von Stengel 2010).

With an opponent's payoffs as a positive matrix [their action, own action], the polytope is
{x >= 0 : payoffs x <= 1}. A point of it is a mixed strategy up to scale, and its tight constraints
are the opponent's best responses. Labels are those of `Tableau`; a set of them is a bit mask.
"""

import math
import operator
from collections.abc import Iterator, Sequence

from arena.solvers.matrix.clock import Clock
from arena.solvers.rational import Matrix, solve_system
from arena.solvers.tableau import Tableau

_FLINT_FROM = 5


def positive(payoffs: Matrix) -> Matrix:
    """The least positive integers with the same best responses, for a player whose actions are the rows."""
    lows = [min(column) for column in zip(*payoffs, strict=True)]
    moved = [[entry - low for entry, low in zip(row, lows, strict=True)] for row in payoffs]
    unit = math.gcd(*[math.gcd(*row) for row in moved]) or 1
    return [[entry // unit + 1 for entry in row] for row in moved]


def at_origin(payoffs: Matrix) -> Tableau:
    return Tableau.at_origin([[*row, 1] for row in payoffs])


def mask_of(labels: Sequence[int]) -> int:
    return sum([1 << label for label in labels])


def move(tableau: Tableau, basis: int) -> None:
    tableau.exchange(
        [label for label in tableau.nonbasic if basis >> label & 1],
        [label for label in tableau.basic if not basis >> label & 1],
    )


def neighbours(tableau: Tableau, basis: int, order: Sequence[int]) -> list[int]:
    """The bases one lexicographic pivot away."""
    found = []
    for column, label in enumerate(tableau.nonbasic):
        row = tableau.blocking_row(column, order)
        assert row is not None, "the polytope is bounded"
        found.append(basis ^ 1 << label ^ 1 << tableau.basic[row])
    return found


def positive_labels(tableau: Tableau) -> int:
    """The variables above zero, which tell one vertex from another."""
    return mask_of([label for label, row in zip(tableau.basic, tableau.rows, strict=True) if row[-1]])


def vertices(tableau: Tableau, clock: Clock) -> Iterator[int]:
    """Move a feasible tableau to every vertex in turn, and yield its positive labels there."""
    order = tableau.basic[:]
    waiting = [mask_of(order)]
    bases, seen = set(waiting), set()
    while waiting:
        clock.check()
        basis = waiting.pop()
        move(tableau, basis)
        if (vertex := positive_labels(tableau)) not in seen:
            seen.add(vertex)
            yield vertex
        for neighbour in neighbours(tableau, basis, order):
            if neighbour not in bases:
                bases.add(neighbour)
                waiting.append(neighbour)


def face(
    columns: Sequence[Sequence[int]], used: Sequence[int], best: Sequence[int], clock: Clock
) -> Iterator[list[int]]:
    """The extreme mixes of the columns `used` against which all the rows `best` are best responses.

    The payoffs are given column by column. Each mix comes as a weight for every one of `used`.
    """
    size = len(used)
    rows = list(map(list, zip(*[columns[action] for action in used], [1] * len(columns[0]), strict=True)))
    if (
        len(rows) >= _FLINT_FROM
        and size <= len(best)
        and (solved := solve_system([rows[row] for row in best]))
    ):
        weights, scale = solved
        if (
            min(weights) >= 0
            and max([sum(map(operator.mul, weights, row, strict=False)) for row in rows]) <= scale
        ):
            yield weights
        return
    tableau = Tableau.at_origin(rows)
    if tableau.fix_at_zero([size + row for row in best]) and tableau.make_feasible():
        for _ in vertices(tableau, clock) if tableau.nonbasic else [0]:
            yield tableau.values(size)
