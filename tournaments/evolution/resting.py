"""The rest points of the replicator equation, and their stability."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from arena.core.arrays import Bools, Floats, Ints
from arena.core.display import as_html, as_text
from arena.core.errors import InputError
from arena.solvers.lp import maximise
from arena.tournaments.evolution.payoffs import PayoffTable, side_by_side
from arena.tournaments.evolution.stability import TIE, spell_shares, stable_strategies

MAX_STRATEGIES = 16
# A double eigenvalue is only known to about the square root of the rounding error.
_FLAT = 1e-7


@dataclass(frozen=True)
class RestPoint:
    """A mix in which all who are present earn the same.

    Attributes:
        stability: by the real parts of the eigenvalues: "stable" if all are negative, "unstable" if some
            are positive and none negative, "saddle" if there are both, else "neutral", which means that
            the linearisation does not decide. An evolutionarily stable point is always "stable".
        eigenvalues: of the flow within the simplex, at selection 1.
        nash: whether nobody who is absent would earn more.
        continuum: whether it stands for a whole line or face of rest points with the same strategies
            present. The other attributes then describe this point alone.
    """

    shares: tuple[float, ...]
    stability: str
    eigenvalues: tuple[complex, ...]
    nash: bool
    evolutionarily_stable: bool
    continuum: bool


@dataclass(frozen=True, repr=False, eq=False)
class RestPoints:
    """One rest point for every set of strategies that has any, those with fewest strategies first."""

    points: tuple[RestPoint, ...]
    payoffs: PayoffTable = field(repr=False)
    method: str = f"enumeration of supports; payoffs within {TIE:g} of their range count as equal"

    @property
    def shares(self) -> pd.DataFrame:
        """[point, strategy]."""
        return pd.DataFrame([point.shares for point in self.points], columns=self.payoffs.labels)

    @property
    def table(self) -> pd.DataFrame:
        facts = ("stability", "nash", "evolutionarily_stable", "continuum")
        mixes = [spell_shares(row) for _, row in self.shares.iterrows()]
        return pd.DataFrame(
            {"mix": mixes} | {fact: [getattr(point, fact) for point in self.points] for fact in facts}
        )

    def extremes(self, point: RestPoint) -> Floats:
        """[corner, strategy]: the single rest points that bound the continuum for which `point` stands."""
        tables, _ = self.payoffs.standardised("finding rest points")
        matrix, member = side_by_side(tables)
        present = np.array(point.shares) > 0
        corners = self.shares.to_numpy()[[not each.continuum for each in self.points]]
        corners = corners[~corners[:, ~present].any(axis=1)]
        spreads = [np.ptp(corners @ matrix[present & part].T, axis=1) for part in member]
        return np.asarray(corners[np.max(spreads, axis=0) < _FLAT])

    def __iter__(self) -> Iterator[RestPoint]:
        return iter(self.points)

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return as_text(self.table)

    def _repr_html_(self) -> str:
        return as_html(self.table)


def rest_points(payoffs: PayoffTable) -> RestPoints:
    tables, unit = payoffs.standardised("finding rest points")
    count = len(payoffs.labels)
    if count > MAX_STRATEGIES:
        raise InputError(
            f"there are {count} strategies, and rest points are listed for up to {MAX_STRATEGIES}; "
            "enter fewer, or ask for the stable strategies"
        )
    matrix, member = side_by_side(tables)
    stable = {tuple(np.flatnonzero(mix)) for mix in stable_strategies(payoffs).shares.to_numpy()}
    points = []
    for size in range(len(tables), count + 1):
        supports = np.array(list(itertools.combinations(range(count), size)))
        supports = supports[member[:, supports].any(axis=2).all(axis=0)]
        for support, weights, continuum in _solutions(matrix, member, supports):
            shares = np.bincount(support, weights, count).astype(np.float64)
            points.append(_classified(matrix, member, shares, unit, tuple(support) in stable, continuum))
    return RestPoints(tuple(points), payoffs)


def _solutions(matrix: Floats, member: Bools, supports: Ints) -> Iterator[tuple[Ints, Floats, bool]]:
    """The unknowns are the shares and then each population's payoff."""
    size, parts = supports.shape[1], len(member)
    systems = np.zeros((len(supports), size + parts, size + parts))
    systems[:, :size, :size] = matrix[supports[:, :, None], supports[:, None]]
    systems[:, size:, :size] = member[:, supports].transpose(1, 0, 2)
    systems[:, :size, size:] = -systems[:, size:, :size].transpose(0, 2, 1)
    left, values, right = np.linalg.svd(systems)
    goal, flat = left[:, size:].sum(axis=1), values < TIE
    solvable = ~(flat & (np.abs(goal) > _FLAT)).any(axis=1)
    weights = np.einsum("sv,svu->su", np.where(flat, 0, goal / np.maximum(values, TIE)), right)[:, :size]
    for index in np.flatnonzero(solvable & ((weights > TIE).all(axis=1) | flat.any(axis=1))):
        point = weights[index]
        if (point <= TIE).any():
            point = _most_central(point, right[index, flat[index], :size].T)
        if (point > TIE).all():
            totals = member[:, supports[index]] @ point
            yield supports[index], point / (totals @ member[:, supports[index]]), bool(flat[index].any())


def _most_central(point: Floats, directions: Floats) -> Floats:
    """Move along `directions` so that the smallest share is as large as it can be."""
    if (point[np.abs(directions).max(axis=1) < _FLAT] <= TIE).any():
        return point
    free = directions.shape[1]
    limits = np.column_stack([-directions, directions, np.ones(len(point))])
    best = np.array(maximise(np.eye(2 * free + 1)[-1], limits, point - point.min(), exact=False).point)
    return np.asarray(point + directions @ (best[:free] - best[free:-1]))


def _classified(
    matrix: Floats, member: Bools, shares: Floats, unit: float, stable: bool, continuum: bool
) -> RestPoint:
    earned, present = matrix @ shares, shares > 0
    gains = earned - (member @ (earned * shares)) @ member
    weights, groups = shares[present], member[:, present]
    same = groups.T @ groups
    jacobian = (np.diag(weights) - same * np.outer(weights, weights)) @ matrix[np.ix_(present, present)]
    # Directions within the face: from each population's first strategy to each of its others.
    firsts = same.argmax(axis=1)
    rest = np.flatnonzero(firsts != np.arange(len(weights)))
    within = np.linalg.eigvals((jacobian[:, rest] - jacobian[:, firsts[rest]])[rest])
    rising = (within.real > _FLAT).any() or (gains[~present] > TIE).any()
    falling = np.r_[within.real < -_FLAT, gains[~present] < -TIE]
    if stable or falling.all():
        stability = "stable"
    else:
        stability = "neutral" if not rising else "saddle" if falling.any() else "unstable"
    eigenvalues = tuple(complex(value) for value in np.r_[within, gains[~present]] * unit)
    return RestPoint(
        tuple(shares.tolist()), stability, eigenvalues, bool((gains <= TIE).all()), stable, continuum
    )
