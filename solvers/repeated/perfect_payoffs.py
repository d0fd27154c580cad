"""The payoffs of all subgame-perfect equilibria at a given discount."""

import math
from dataclasses import dataclass

import numpy as np

from arena.core.arrays import Array, Floats
from arena.core.errors import InputError, SolverError
from arena.core.exact import Number
from arena.games.matrix import Game
from arena.games.reading import GameLike, as_matrix_game
from arena.solvers import polygon
from arena.solvers.repeated.horizon import Horizon
from arena.solvers.repeated.region import spell_region

MAX_ITERATIONS = 5_000_000
_FEW_ITERATIONS = 300
MAX_TURNS = 1000
MAX_VERTICES = 5000
_RESOLUTION = 1e-10


@dataclass(frozen=True, repr=False, eq=False)
class EquilibriumPayoffs:
    """Payoffs a turn of the subgame-perfect equilibria in pure actions with public randomisation.

    Attributes:
        vertices: floats, anticlockwise. The set may be a segment, a point, or empty.
        residual: how far the set moved in the last iteration, in units of payoff.
    """

    game: Game
    horizon: Horizon
    vertices: polygon.Polygon
    iterations: int
    residual: float
    method: str

    @property
    def discount(self) -> float:
        return float(self.horizon.discount)

    def __contains__(self, payoffs: tuple[Number, Number]) -> bool:
        return polygon.contains(self.vertices, [float(value) for value in payoffs], rounding=1e-9)

    def __repr__(self) -> str:
        return f"Subgame-perfect payoffs {self.horizon}, in pure actions: {spell_region(self.vertices)}"


def equilibrium_payoffs(
    game: GameLike, discount: Number = 1, *, turns: int | None = None
) -> EquilibriumPayoffs:
    """The set of subgame-perfect payoffs of a repeated two-player game, in pure actions with public randomisation.

    Endless play needs a discount below 1, and is solved as by Abreu and Sannikov (2014). With a
    known last turn, given as `turns`, the set comes from backward induction. An incentive that
    fails by under 1e-12 of the range of payoffs counts as a tie, so a discount at a threshold is in.

    >>> equilibrium_payoffs("lecture-dilemma", discount="1/6")
    Subgame-perfect payoffs at discount 1/6, in pure actions: the segment from (-6, -6) to (-1, -1)
    """
    stage, horizon = as_matrix_game(game, players=2), Horizon.of(discount, turns=turns)
    patience = float(horizon.discount)
    if turns is None and patience == 1:
        raise InputError(
            "give a discount below 1, or turns; what endless patience allows is the enforceable region"
        )
    payoffs, temptations, origin, unit = _scaled(stage.payoffs)
    if (np.abs(origin) > 50 * unit).any():  # differences of the rounded payoffs would lose digits
        payoffs, temptations, origin, unit = _scaled(stage.exact)
    if horizon.turns is not None or patience == 0:
        iterations, residual, method = horizon.turns or 1, 0.0, "backward induction"
        vertices = _backward_induction(payoffs, temptations, patience, iterations if patience else 1)
    else:
        method = "Abreu-Sannikov"
        vertices, iterations, residual = _abreu_sannikov(payoffs, temptations, patience)
    found = _unscaled(vertices, origin, unit)
    return EquilibriumPayoffs(stage, horizon, found, iterations, float(residual * unit.max()), method)


def _scaled(tables: Array) -> tuple[Floats, Floats, Floats, Floats]:
    """Payoffs and temptations, [joint action, player], from the pure minmax point; then that point and the units.

    A unit is the most that an enforceable outcome can gain, so an outlying payoff costs no accuracy.
    """
    best = [table.max(axis=player, keepdims=True) for player, table in enumerate(tables)]
    origin = [replies.min() for replies in best]
    payoffs = np.stack([(table - low).ravel() for table, low in zip(tables, origin, strict=True)], axis=1)
    temptations = np.stack([(top - table).ravel() for top, table in zip(best, tables, strict=True)], axis=1)
    payoffs, temptations = payoffs.astype(np.float64), temptations.astype(np.float64)
    unit = np.array([_reach(payoffs[:, player], payoffs[:, 1 - player]) for player in (0, 1)])
    return payoffs / unit, temptations / unit, np.array(origin, dtype=np.float64), unit


def _reach(mine: Floats, theirs: Floats) -> float:
    """Roughly the most that I can get while they get at least zero; never zero."""
    nearest = np.abs(mine[mine != 0]).min(initial=np.inf)
    spare = max(theirs.max(), 0)
    shares = np.divide(spare, spare - theirs, out=np.ones(len(mine)), where=theirs < 0)
    return float(max((mine * shares).max(), nearest if np.isfinite(nearest) else 1))


def _abreu_sannikov(payoffs: Floats, temptations: Floats, discount: float) -> tuple[Floats, int, float]:
    from arena.jit import small_jobs
    from arena.solvers.repeated.abreu_sannikov import SETTLED, shrink

    hull = np.empty((8 * len(payoffs), 2))
    for most in (_FEW_ITERATIONS, MAX_ITERATIONS):  # most sets settle before it pays to compile
        size, iterations, residual = small_jobs.run(
            shrink, payoffs, temptations, discount, most, hull, seconds=5e-5 * len(payoffs) * most
        )
        if residual <= SETTLED:
            return hull[:size], iterations, residual
    raise SolverError(f"the set was still shrinking after {iterations:,} iterations; lower the discount")


def _backward_induction(payoffs: Floats, temptations: Floats, discount: float, turns: int) -> Floats:
    if turns > MAX_TURNS:
        raise InputError(f"turns is {turns:,}; the limit for equilibrium sets is {MAX_TURNS:,}")
    later: polygon.Polygon = ((1.0, 1.0),)  # totals, moved by one so that rounding is judged on that scale
    for _ in range(turns):
        threat = np.min(later, axis=0)
        points = [
            payoff + 1 + discount * (np.array(promise) - 1)
            for payoff, temptation in zip(payoffs, temptations, strict=True)
            if discount or not temptation.any()
            for promise in polygon.at_least(later, (threat + temptation / (discount or 1)).tolist())
        ]
        later = polygon.convex_hull(points)
        if not later:
            return np.empty((0, 2))
        if len(later) > MAX_VERTICES:
            raise SolverError(f"the set has over {MAX_VERTICES:,} vertices; give fewer turns")
    totals: Floats = np.array(later) - 1
    return totals / sum(discount**turn for turn in range(turns))


def _unscaled(vertices: Floats, origin: Floats, unit: Floats) -> polygon.Polygon:
    """Without the slivers and trailing digits that the iteration leaves."""
    kept: Floats = (
        np.array(polygon.convex_hull((vertices + 1).tolist(), rounding=_RESOLUTION)).reshape(-1, 2) - 1
    )
    digits = [11 - math.ceil(math.log10(size)) for size in unit]
    points = [
        (round(x, digits[0]) + 0.0, round(y, digits[1]) + 0.0) for x, y in (origin + unit * kept).tolist()
    ]
    for axis in (0, 1):  # so that an upright edge is exactly upright
        least = min((point[axis] for point in points), default=0)
        near = [abs(point[axis] - least) <= _RESOLUTION * unit[axis] for point in points]
        points = [
            (p[0], least) if n and axis else (least, p[1]) if n else p
            for p, n in zip(points, near, strict=True)
        ]
    first = points.index(min(points)) if points else 0
    return tuple(points[first:] + points[:first])
