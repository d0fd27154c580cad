"""Ways to judge a learner against the exact solution of its game."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from arena import solvers
from arena.core.arguments import one_of
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.games.stochastic import StochasticGame
from arena.learners.reinforcement.learner import Learner
from arena.solvers.stochastic import concepts
from arena.solvers.stochastic.exploitation import worst_case
from arena.solvers.stochastic.shapley import is_zero_sum

Meter = Callable[[Learner], float]
Measures = Iterable[str] | Mapping[str, Meter]


def meters(
    measures: Measures, learner: Learner, game: StochasticGame, opponent: Any, seat: int
) -> dict[str, Meter]:
    """Each measure as a function of the learner. The game is solved here, once."""
    if isinstance(measures, Mapping):
        return dict(measures)
    makers = {"distance": _distance, "exploitability": _exploitability}
    names = [measures] if isinstance(measures, str) else measures
    return {name: makers[one_of(name, "a measure", makers)](learner, game, opponent, seat) for name in names}


def _distance(learner: Learner, game: StochasticGame, opponent: Any, seat: int) -> Meter:
    """The root mean square, over the states, of its values less those that its method aims at."""
    if learner.layout(game, seat).depth:
        raise InputError(
            f"distance compares values of the game's states, and {learner.name} remembers turns; set depth=0"
        )
    exact = _aim(learner, game, opponent, seat)
    if len(exact) != game.state_count:
        raise InputError(
            "distance needs an opponent who plays by the game's state alone; measure exploitability"
        )
    return lambda now: float(np.sqrt(np.mean((now.values(seat) - exact)[~game.terminal] ** 2)))


def _aim(learner: Learner, game: StochasticGame, opponent: Any, seat: int) -> Floats:
    layout = learner.layout(game, seat)
    settings, backup, discount = layout.settings, layout.backup, layout.discount
    if game.player_count == 1:
        return solvers.solve_mdp(game, discount).values
    if backup < 0 and opponent is not None and not isinstance(opponent, Learner):
        return solvers.solve_mdp(solvers.induced_mdp(game, opponent, seat=seat), discount).values
    if backup == concepts.FOE or (backup < 0 and is_zero_sum(game)):
        return solvers.security_values(game, discount, seat=seat).values
    if backup < 0:
        raise InputError(
            f"{learner.name} aims at no one solution of {game.name} against a learner, so it has no distance"
        )
    solutions = {
        "friend-q": lambda: solvers.friend_values(game, discount),
        "coco-q": lambda: solvers.coco_values(game, discount),
        "nash-q": lambda: solvers.nash_values(game, discount, selection=settings.selection),
        "ce-q": lambda: solvers.correlated_values(game, discount, objective=settings.objective),
    }
    return np.asarray(solutions[learner.method]().values[seat])


def _exploitability(learner: Learner, game: StochasticGame, opponent: Any, seat: int) -> Meter:
    discount = learner.layout(game, seat).discount
    security = solvers.security_values(game, discount, seat=seat).value
    return lambda now: max(security - worst_case(game, now.machine(seat), discount, seat)[0], 0.0)
