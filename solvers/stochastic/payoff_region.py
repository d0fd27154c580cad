"""The folk theorem's picture for a stochastic game (Munoz de Cote and Littman 2008)."""

import numpy as np

from arena.core.arguments import probability
from arena.core.arrays import Floats
from arena.games.reading import GameLike
from arena.solvers import polygon
from arena.solvers.repeated.region import FolkRegion
from arena.solvers.stochastic.exact_methods import policy_values
from arena.solvers.stochastic.mdp import solve_model
from arena.solvers.stochastic.model import Model, game_of
from arena.solvers.stochastic.shapley import security_values

_TOLERANCE = 1e-11
_ROUNDING = 1e-9


def stochastic_region(game: GameLike, discount: float) -> FolkRegion:
    """The payoffs that two players can reach and enforce when a stochastic game is played again and again.

    A payoff is the discounted sum from the start times `1 - discount`, as in a repeated matrix
    game. Each vertex is what one policy over joint actions pays.
    """
    found, discount = game_of(game, 2), probability(discount, "discount", below_one=True)
    models = [Model.of(found, own) for own in found.rewards]
    noise = _TOLERANCE * np.abs(found.rewards).max()

    def per_turn(values: Floats) -> float:
        payoff = (1 - discount) * float(found.start @ values)
        return payoff if abs(payoff) > noise else 0.0

    def furthest(direction: polygon.Point) -> list[float]:
        rewards = np.tensordot(np.array(direction) / np.abs(direction).max(), found.rewards, 1)
        best = solve_model(Model.of(found, rewards), discount, None, _TOLERANCE)
        return [per_turn(policy_values(own, best.policy, discount)) for own in models]

    feasible = polygon.trace(furthest, rounding=_ROUNDING)
    minmax = tuple(
        per_turn(security_values(found, discount, seat=seat, tolerance=_TOLERANCE).values) for seat in (0, 1)
    )
    enforceable = feasible
    for normal, level in zip([(1, 0), (0, 1)], minmax, strict=True):
        enforceable = polygon.clip(enforceable, normal, level, rounding=_ROUNDING)
    method = f"an MDP for each direction and Shapley iteration, at discount {discount:g}"
    return FolkRegion(found, feasible, enforceable, minmax, exact=False, method=method)
