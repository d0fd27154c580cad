"""Decision problems in which the state is hidden."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.arguments import distributions, start_distribution
from arena.core.arrays import Floats, frozen
from arena.core.errors import GameError
from arena.games.base import Named
from arena.games.labels import Action, action_index, unique_labels
from arena.games.stochastic import StochasticGame


class POMDP(Named):
    """An MDP whose player sees an observation after each action, and never the state.

    Args:
        mdp: a game for one player. Its start is the first belief.
        sensor: chances [action, next state, observation].
        observations: their labels.

    >>> import arena
    >>> tiger = arena.get_game("tiger")
    >>> tiger.update(tiger.start, "listen", "growl left").round(2)
    array([0.85, 0.15])
    """

    def __init__(self, mdp: StochasticGame, sensor: Any, observations: Sequence[str] | None = None) -> None:
        if not isinstance(mdp, StochasticGame) or mdp.player_count != 1 or not mdp.legal[0].all():
            raise GameError(f"a POMDP needs an MDP in which every action is always legal, not {mdp!r:.80}")
        self.mdp, self.name, self.players, self.start = mdp, mdp.name, mdp.players, mdp.start
        self.sensor = frozen(distributions(sensor, "sensor"))
        needed = (mdp.shape[0], mdp.state_count)
        if self.sensor.shape[:-1] != needed:
            raise GameError(
                f"sensor has shape {self.sensor.shape}; give [action, next state, observation], starting {needed}"
            )
        self.observations = unique_labels(observations, self.sensor.shape[2], "observations")

    def update(self, belief: Any, action: Action, observation: Action) -> Floats:
        """The chance of each state after `action` and `observation`, by Bayes's rule."""
        taken = action_index(action, self.mdp.actions[0])
        seen = action_index(observation, self.observations, "the observation")
        moves: Any = self.mdp.transition_matrix[taken :: self.mdp.shape[0]]
        weights: Floats = (start_distribution(belief, self.mdp.state_count) @ moves) * self.sensor[
            taken, :, seen
        ]
        if not weights.any():
            raise GameError(f"{self.observations[seen]!r} cannot follow that belief and action")
        return weights / np.sum(weights)

    def __repr__(self) -> str:
        return f"<POMDP {self.name}: {self.mdp.state_count:,} states, {len(self.observations)} observations>"
