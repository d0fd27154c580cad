"""Ratings that treat the tournament as a game: Nash averaging and alpha-rank."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arrays import Floats
from arena.core.display import as_text
from arena.core.errors import InputError, SolverError
from arena.solvers.lp import maximise
from arena.tournaments.evolution import chains
from arena.tournaments.evolution.payoffs import PayoffTable
from arena.tournaments.evolution.stability import TIE

_MOST_RESIDUAL = 1e-7


@dataclass(frozen=True, repr=False, eq=False)
class NashAverage:
    """Balduzzi, Tuyls, Perolat and Graepel (2018), on the advantages `payoffs - payoffs.T`.

    Attributes:
        weights: the equilibrium of greatest entropy. Copies count once, and share their weight.
        ratings: each strategy's advantage over that mix: 0 for those in it, and negative or 0 for the rest.
        residual: the most that any strategy gains against `weights`, which is 0 but for rounding.
    """

    weights: pd.Series[float]
    ratings: pd.Series[float]
    residual: float
    method: str = "Nash averaging: advantage over the maximum-entropy equilibrium"

    @property
    def ranking(self) -> pd.DataFrame:
        table = pd.concat([self.ratings, self.weights], axis=1)
        return table.sort_values(["rating", "weight"], ascending=False, kind="stable")

    def __repr__(self) -> str:
        return as_text(self.method, self.ranking)


@dataclass(frozen=True, repr=False, eq=False)
class AlphaRank:
    """Omidshafiei and others (2019). `masses` is by strategy, or with two populations by pair of them."""

    masses: pd.Series[float]
    alpha: float
    size: int

    @property
    def method(self) -> str:
        return f"alpha-rank with alpha {self.alpha:g} and size {self.size:,}"

    @property
    def ranking(self) -> pd.DataFrame:
        return self.masses.sort_values(ascending=False, kind="stable").to_frame()

    def __repr__(self) -> str:
        return as_text(self.method, self.ranking)


def nash_average(payoffs: PayoffTable) -> NashAverage:
    payoffs.single("Nash averaging")
    (table,), unit = payoffs.standardised("Nash averaging")
    advantages = np.where(np.abs(table - table.T) > TIE, table - table.T, 0)
    # Entropy would count every copy, and so move the answer wherever the equilibrium is not unique.
    _, firsts, kinds = np.unique(advantages.round(12) + 0.0, axis=0, return_index=True, return_inverse=True)
    kinds = kinds.ravel()
    distinct = advantages[np.ix_(firsts, firsts)]
    mix = _widest_equilibrium(distinct)
    gains = distinct @ mix
    if (residual := float(max(gains.max(), np.abs(gains[mix > 0]).max()))) > _MOST_RESIDUAL:
        raise SolverError(
            f"Nash averaging left a gain of {residual * unit:.2g}; the payoffs are too nearly tied"
        )
    ratings = np.where(gains < -residual - TIE, gains * unit, 0)
    return NashAverage(
        pd.Series((mix / np.bincount(kinds))[kinds], payoffs.labels, name="weight"),
        pd.Series(ratings[kinds], payoffs.labels, name="rating"),
        residual * unit,
    )


def _widest_equilibrium(advantages: Floats) -> Floats:
    """By Tucker's theorem some equilibrium leaves each strategy either used or strictly worse."""
    count = len(advantages)
    limits = np.zeros((2 * count + 1, count + 1))
    limits[:count, :count], limits[count:-1, :count] = advantages, advantages - np.eye(count)
    limits[count:-1, -1] = limits[-1, :count] = 1
    found = maximise(np.eye(count + 1)[-1], limits, np.eye(2 * count + 1)[-1], exact=False)
    mix = np.array(found.point[:count])
    used = mix > np.maximum(-advantages @ mix, 0)
    _, values, directions = np.linalg.svd(advantages[np.ix_(used, used)])
    if (values < TIE).sum() > 1:
        mix[used] = _greatest_entropy(directions[values >= TIE], advantages[np.ix_(~used, used)])
    return np.asarray(mix * used / mix[used].sum())


def _greatest_entropy(equal: Floats, at_most: Floats) -> Any:
    """The distribution p of most entropy with `equal @ p == 0` and `at_most @ p <= 0`, by its dual."""
    from scipy.optimize import minimize

    at_most = at_most - at_most @ equal.T @ equal
    at_most = at_most[at_most.max(axis=1) > TIE]
    rows = np.vstack([equal, at_most / np.linalg.norm(at_most, axis=1, keepdims=True)])

    def weights(prices: Floats) -> Floats:
        return np.asarray(np.exp(-prices @ rows - chains.log_sum(-prices @ rows)))

    def dual(prices: Floats) -> tuple[float, Floats]:
        return chains.log_sum(-prices @ rows), -rows @ weights(prices)

    prices = np.zeros(len(rows))
    if len(rows):
        bounds = [(None, None)] * len(equal) + [(0, None)] * len(at_most)
        options: Any = {"ftol": 0, "gtol": 1e-13, "maxcor": 50}
        prices = minimize(dual, prices, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
        # The search stalls at about eight digits; Newton's method on the tight rows gives the rest.
        tight = (np.arange(len(rows)) < len(equal)) | (prices > 0)
        for _ in range(3 * tight.any()):
            mix = weights(prices)
            slope = rows[tight] @ mix
            prices[tight] += np.linalg.lstsq(
                rows[tight] * mix @ rows[tight].T - np.outer(slope, slope), slope
            )[0]
    return weights(prices)


def alpha_rank(payoffs: PayoffTable, alpha: float, size: int) -> AlphaRank:
    tables = payoffs.pairwise("alpha-rank")
    states = len(tables[0]) if len(tables) == 1 else tables[0].size
    if states > chains.MAX_STATES:
        raise InputError(
            f"alpha-rank would have {states:,} states, and the limit is {chains.MAX_STATES:,}; enter fewer"
        )
    if len(tables) == 1:
        rates, index = _log_fixation(alpha * (tables[0].T - tables[0]), size), payoffs.labels
    else:
        rows, columns = np.indices(tables[0].shape).reshape(2, -1)
        rates = np.full((states, states), -np.inf)
        for earned, kept in ((tables[0].ravel(), columns), (tables[1].T.ravel(), rows)):
            old, new = np.nonzero(kept[:, None] == kept)
            rates[old, new] = _log_fixation(alpha * (earned[new] - earned[old]), size)
        index = pd.MultiIndex.from_product([list(names) for names in payoffs.names], names=payoffs.seats)
    return AlphaRank(pd.Series(chains.stationary(rates), index, name="mass"), alpha, size)


def _log_fixation(leads: Floats, size: int) -> Floats:
    """The log of (1 - exp(-lead)) / (1 - exp(-size * lead)): fixation at a constant lead in log fitness."""
    gaps = np.maximum(np.abs(leads), 1e-300)
    return np.asarray(np.log(np.expm1(-gaps) / np.expm1(-size * gaps)) + (size - 1) * np.minimum(leads, 0))
