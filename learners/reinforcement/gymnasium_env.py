"""A game with a fixed opponent, as a Gymnasium environment."""

from typing import Any

import gymnasium

from arena.core.arguments import one_of
from arena.core.errors import InputError
from arena.engine.registry import PlayerLike, get
from arena.games.reading import GameLike, as_stochastic_game
from arena.learners.reinforcement.stepping import Episode, Rival


class GymnasiumGame(gymnasium.Env):  # type: ignore[misc]
    """`opponent` takes every other seat, afresh in each episode. An episode is cut short after `turns`."""

    def __init__(
        self, game: GameLike, opponent: PlayerLike, seat: int, turns: int, depth: int | None
    ) -> None:
        found = as_stochastic_game(game)
        if (opponent is None) != (found.player_count == 1):
            raise InputError(
                f"{found.name} has {found.player_count} players; give an opponent only if it has several"
            )
        self._seat, self._episode = (
            one_of(seat, "seat", range(found.player_count)),
            Episode(found, turns, depth),
        )
        self._rivals = [
            Rival(get(opponent), self._episode, other) for other in range(found.player_count) if other != seat
        ]
        self.observation_space = gymnasium.spaces.Discrete(self._episode.situations)
        self.action_space = gymnasium.spaces.Discrete(found.shape[seat])

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode.reset(self.np_random)
        for rival in self._rivals:
            rival.reset(self.np_random)
        return self._episode.observation(self._seat), self._episode.info(self._seat)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode, seat = self._episode, self._seat
        episode.check_running()
        actions = [rival.act() for rival in self._rivals]
        rewards = episode.step([*actions[:seat], action, *actions[seat:]])
        for rival in self._rivals:
            rival.observe(rewards)
        return (
            episode.observation(seat),
            rewards[seat],
            episode.terminated,
            episode.truncated,
            episode.info(seat),
        )
