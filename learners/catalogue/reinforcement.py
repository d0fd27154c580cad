"""The reinforcement learners by name, and the planners that they are measured against."""

import inspect
from typing import Any

from arena.engine.base import Strategy, Tailored
from arena.engine.registry import register
from arena.games.stochastic import StochasticGame
from arena.learners.reinforcement.settings import METHODS, Settings, setting_names


def _enter(name: str) -> None:
    def build(**settings: Any) -> Strategy:
        from arena.learners.reinforcement.learner import Learner

        return Learner(name, **settings)

    method = METHODS[name]
    build.__doc__ = method.summary
    build.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=getattr(Settings, key))
            for key in setting_names(name)
        ]
    )
    register(name, aliases=method.aliases, family="reinforcement", source=method.source)(build)


for _name in METHODS:
    _enter(_name)


@register("trained", family="reinforcement")
def trained(folder: str, frozen: bool = True) -> Strategy:
    """The learner that `arena train --out` kept in a folder: frozen, or else learning on from there."""
    from arena.core.folders import Folder
    from arena.learners.reinforcement.storage import read_learner

    learner = read_learner(Folder.open(str(folder)))
    return learner.frozen() if frozen else learner


@register("minimax-planner", family="planned", source="Shapley 1953")
def minimax_planner(discount: float = 0.9) -> Strategy:
    """Solves the game, and plays the policy that is safest against any opponent."""

    def build(game: StochasticGame, seat: int) -> Strategy:
        from arena import solvers

        return solvers.security_values(game, discount, seat=seat).strategy

    return Tailored(build)


@register("planner", family="planned", source="Bellman 1957")
def planner(discount: float = 0.9) -> Strategy:
    """Plays the optimal policy of an MDP, or the best response to an opponent who moves at random."""

    def build(game: StochasticGame, seat: int) -> Strategy:
        from arena import solvers

        mdp = game if game.player_count == 1 else solvers.induced_mdp(game, "random", seat=seat)
        return solvers.solve_mdp(mdp, discount).strategy

    return Tailored(build)
