"""A game as a PettingZoo parallel environment."""

from typing import Any

import numpy as np
import pettingzoo
from gymnasium.spaces import Discrete

from arena.core.errors import InputError
from arena.games.reading import GameLike, as_stochastic_game
from arena.learners.reinforcement.stepping import Episode


class PettingZooGame(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """The agents are `player_0`, `player_1`, and so on. An episode is cut short after `turns`."""

    def __init__(self, game: GameLike, turns: int, depth: int | None) -> None:
        found = as_stochastic_game(game)
        self._episode, self._generator = Episode(found, turns, depth), np.random.default_rng()
        self.metadata, self.render_mode = {"name": found.name, "render_modes": []}, None
        self.possible_agents = [f"player_{seat}" for seat in range(found.player_count)]
        self.agents: list[str] = []
        self.observation_spaces = self._for_each(lambda seat: Discrete(self._episode.situations))
        self.action_spaces = self._for_each(lambda seat: Discrete(found.shape[seat]))

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Any], dict[str, Any]]:
        if seed is not None:
            self._generator = np.random.default_rng(seed)
        self._episode.reset(self._generator)
        self.agents = list(self.possible_agents)
        return self._for_each(self._episode.observation), self._for_each(self._episode.info)

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        episode = self._episode
        episode.check_running()
        if set(actions) != set(self.agents):
            raise InputError(f"there are actions for {list(actions)}; give one for each of {self.agents}")
        rewards = episode.step([actions[agent] for agent in self.agents])
        if episode.terminated or episode.truncated:
            self.agents = []
        facts = (
            episode.observation,
            rewards.__getitem__,
            lambda _: episode.terminated,
            lambda _: episode.truncated,
            episode.info,
        )
        return tuple(map(self._for_each, facts))

    def _for_each(self, fact: Any) -> dict[str, Any]:
        return {agent: fact(seat) for seat, agent in enumerate(self.possible_agents)}
