"""Two firms that set prices against logit demand."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.core.exact import Number, exact
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame
from arena.games.transitions import Transitions


@dataclass(frozen=True)
class Duopoly:
    """Firm i sells in proportion to exp((quality - price i) / differentiation); buying nothing has weight 1."""

    differentiation: float = 0.25
    quality: float = 2.0
    cost: float = 1.0

    def demand(self, mine: Any, theirs: Any) -> Any:
        own, other = ((self.quality - price) / self.differentiation for price in (mine, theirs))
        return np.exp(own - np.logaddexp(np.logaddexp(own, other), 0))

    def profit(self, mine: Any, theirs: Any) -> Any:
        return (mine - self.cost) * self.demand(mine, theirs)

    @cached_property
    def nash_price(self) -> float:
        return self._best_price(1)

    @cached_property
    def monopoly_price(self) -> float:
        return self._best_price(2)

    def prices(self, count: int = 15, margin: float = 0.1) -> Floats:
        """Evenly spaced, from a little below the Nash price to a little above the monopoly price."""
        beyond = margin * (self.monopoly_price - self.nash_price)
        return np.linspace(self.nash_price - beyond, self.monopoly_price + beyond, count)

    def _best_price(self, products: int) -> float:
        """The symmetric first-order condition of a seller who owns that many of the two products."""
        from scipy.optimize import brentq

        def slope(price: float) -> float:
            return float(
                (price - self.cost) * (1 - products * self.demand(price, price)) - self.differentiation
            )

        return float(brentq(slope, self.cost, max(self.cost, self.quality) + 10 * self.differentiation))


@GAMES.register(
    "calvano",
    aliases=["pricing"],
    family="stochastic",
    source="Calvano, Calzolari, Denicolò and Pastorello 2020",
)
def calvano(prices: int = 15, differentiation: Number = 0.25, margin: Number = 0.1) -> StochasticGame:
    """Price competition between two firms. The state is the last pair of prices, at first a random one."""
    count = whole_number(prices, "prices", least=2, most=50)
    if not exact(differentiation, "differentiation") > 0 or exact(margin, "margin") < 0:
        raise InputError("give a positive differentiation, and a margin of 0 or more")
    market = Duopoly(float(exact(differentiation)))
    grid = market.prices(count, float(exact(margin)))
    profit, pairs = market.profit(grid[:, None], grid), count**2
    labels = [f"{price:.5g}" for price in grid]
    return StochasticGame(
        Transitions(np.arange(pairs**2 + 1), np.tile(np.arange(pairs), pairs), np.ones(pairs**2)),
        np.repeat(np.stack([profit, profit.T])[:, None], pairs, axis=1),
        start=np.full(pairs, 1 / pairs),
        states=[f"{first} {second}" for first in labels for second in labels],
        actions=labels,
        players=["Firm 1", "Firm 2"],
    )
