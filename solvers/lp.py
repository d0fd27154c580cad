"""Linear programs: maximise `objective . x` subject to `matrix x <= bounds` and `x >= 0`.

scipy's HiGHS does the search. An exact answer is then rebuilt in integers from the constraints that
it found tight, and proved optimal by duality. Where rounding misled it, integer pivots finish the
job. They also solve the smallest programs outright, in less time than a call to scipy takes.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, cast

import numpy as np

from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import SolverError
from arena.solvers.rational import Matrix, fractions, solve_system, whole
from arena.solvers.tableau import Tableau

TINY_ENTRIES = 450
_TIGHT = 1e-9
_OPTIONS: Any = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}

_Scaled = tuple[list[int], int]


@dataclass(frozen=True)
class Optimum:
    """A best `point`, its `value`, and the shadow price of each constraint."""

    point: tuple[Any, ...]
    value: Any
    prices: tuple[Any, ...]


def maximise(objective: Any, matrix: Any, bounds: Any, *, exact: bool = True) -> Optimum:
    """Solve a linear program in Fractions, or else in floats, for which `matrix` may be sparse.

    Raises `SolverError` if it is infeasible or unbounded.

    >>> maximise([1, 1], [[3, 1], [1, 2]], [1, 1]).value
    Fraction(3, 5)
    """
    if not exact:
        found = _highs(objective, matrix, bounds)
        if found.status:
            raise SolverError(f"a linear program failed: {found.message}")
        prices = np.maximum(-found.ineqlin.marginals, 0)
        return Optimum(tuple(np.maximum(found.x, 0).tolist()), -found.fun, tuple(prices.tolist()))
    costs, unit = whole(_listed(objective))
    scaled = [whole([*row, bound]) for row, bound in zip(_listed(matrix), _listed(bounds), strict=True)]
    (point, size), (duals, dual_size) = _solve_whole(costs, [row for row, _ in scaled])
    return Optimum(
        fractions(point, size),
        Fraction(sum(cost * x for cost, x in zip(costs, point, strict=True)), size * unit),
        fractions([y * factor for y, (_, factor) in zip(duals, scaled, strict=True)], dual_size * unit),
    )


def _listed(values: Any) -> list[Any]:
    listed: list[Any] = np.asarray(values, dtype=object).tolist()
    return listed


def _highs(objective: Any, matrix: Any, bounds: Any) -> Any:
    from scipy.optimize import linprog

    costs = -np.asarray(objective, dtype=np.float64)
    found = linprog(costs, A_ub=matrix, b_ub=bounds, options=_OPTIONS)
    return linprog(costs, A_ub=matrix, b_ub=bounds) if found.status else found


def _solve_whole(costs: list[int], rows: list[list[int]]) -> tuple[_Scaled, _Scaled]:
    size = len(costs)
    tableau = Tableau.at_origin(rows)
    tableau.rows.append([-cost for cost in costs] + [0])
    if size * len(rows) > TINY_ENTRIES:
        import flint

        table = np.array(tableau.rows, dtype=object)
        rounded = (table / np.maximum(np.abs(table).max(axis=1, keepdims=True), 1)).astype(np.float64)
        found = _highs(-rounded[-1, :-1], rounded[:-1, :-1], rounded[:-1, -1])
        if not found.status:
            if proved := _certify(table, found):
                return proved
            # Entries grow to thousands of digits, where FLINT's integers are many times faster.
            tableau.rows = cast(Matrix, flint.fmpz_mat(tableau.rows).tolist())
            tight = np.lexsort((found.slack, found.ineqlin.marginals))
            leaving = size + tight[found.slack[tight] < _TIGHT]
            tableau.exchange(np.flatnonzero(found.x > 0).tolist(), leaving.tolist())
    if not tableau.make_feasible():
        raise SolverError("a linear program has no feasible point")
    if not tableau.maximise():
        raise SolverError("a linear program is unbounded")
    duals = [0] * (size + len(rows))
    for label, price in zip(tableau.nonbasic, tableau.rows[-1], strict=False):
        duals[label] = int(price)
    scale = int(tableau.scale)
    return (list(map(int, tableau.values(size))), scale), (duals[size:], scale)


def _certify(table: Array, found: Any) -> tuple[_Scaled, _Scaled] | None:
    """The exact primal and dual points that `found` approximates, if they prove each other optimal."""
    matrix, bounds, costs = table[:-1, :-1], table[:-1, -1], -table[-1, :-1]
    primal = _rebuild(matrix, bounds, found.x, found.slack)
    dual = primal and _rebuild(-matrix.T, -costs, -found.ineqlin.marginals, found.lower.marginals)
    if (
        primal
        and dual
        and costs.dot(_objects(primal[0])) * dual[1] == bounds.dot(_objects(dual[0])) * primal[1]
    ):
        return primal, dual
    return None


def _objects(numbers: list[int]) -> Array:
    return np.array(numbers, dtype=object)


def _rebuild(matrix: Array, bounds: Array, point: Floats, slack: Floats) -> _Scaled | None:
    """The exact vertex with the support and the tight constraints of `point`, if it is feasible."""
    support: Ints = np.flatnonzero(point > 1e-13 * point.max())
    tight = np.flatnonzero(slack < _TIGHT)
    used = matrix[:, support]
    equations = np.column_stack([used[tight], bounds[tight]]).tolist()
    solved = solve_system(equations) if len(support) and len(tight) else ([0] * len(support), 1)
    if solved is None:
        return None
    numerators, denominator = _objects(solved[0]), solved[1]
    if (numerators < 0).any() or (used.dot(numerators) > bounds * denominator).any():
        return None
    full = np.zeros(len(point), dtype=object)
    full[support] = numerators
    return full.tolist(), denominator
