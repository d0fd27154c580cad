"""A game that moves one turn at a time, for libraries that drive the loop themselves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats
from arena.core.errors import InputError, StrategyError
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy
from arena.engine.buffers import Buffers
from arena.engine.conditions import Conditions
from arena.engine.packing import Packer
from arena.engine.perspective import Perspective
from arena.engine.view import Prefixes, View
from arena.games.stochastic import StochasticGame


class Episode:
    """Observations are situations, numbered as a `Learner` of that `depth` numbers them."""

    def __init__(self, game: StochasticGame, turns: int, depth: int | None) -> None:
        self.game, self.turns = game, whole_number(turns, "turns", most=10**7)
        depth = (
            int(game.state_count == 1) if depth is None else whole_number(depth, "depth", least=0, most=30)
        )
        self._history_count = game.joint_count**depth
        self.situations = whole_number(
            self._history_count * game.state_count, "the number of situations", most=2**62
        )
        self._views = [Perspective(game, seat) for seat in range(game.player_count)]
        self.state, self.turn, self.joint = -1, 0, 0

    def reset(self, generator: np.random.Generator) -> None:
        self._generator, self._histories, self.turn = generator, [0] * self.game.player_count, 0
        self.state = self.draw(self.game.start)

    def draw(self, chances: Floats) -> int:
        running = np.cumsum(chances)
        return int(np.searchsorted(running, self._generator.random() * running[-1], side="right"))

    @property
    def terminated(self) -> bool:
        return bool(self.game.terminal[self.state])

    @property
    def truncated(self) -> bool:
        return self.turn >= self.turns and not self.terminated

    def observation(self, seat: int) -> np.int64:
        return np.int64(self._histories[seat] * self.game.state_count + self.state)

    def info(self, seat: int) -> dict[str, Any]:
        played = {"played": int(np.unravel_index(self.joint, self.game.shape)[seat])} if self.turn else {}
        return {"action_mask": self.game.legal[seat][self.state].astype(np.int8), **played}

    def check_running(self) -> None:
        if self.state < 0 or self.terminated or self.truncated:
            raise InputError("no episode is running; call reset")

    def step(self, actions: Sequence[Any]) -> list[float]:
        """Each player's reward. An illegal action gives way to a random legal one, as these libraries' tools expect."""
        self.check_running()
        game, played = self.game, []
        for action, legal in zip(actions, game.legal, strict=True):
            chosen = whole_number(np.asarray(action).item(), "the action", least=0, most=legal.shape[1] - 1)
            played.append(chosen if legal[self.state, chosen] else self.draw(legal[self.state].astype(float)))
        self.joint = int(np.ravel_multi_index(played, game.shape))
        first, last = game.transitions.offsets[self.state * game.joint_count + self.joint :][:2]
        entry = first + self.draw(game.transitions.chances[first:last])
        self.state, self.turn = int(game.transitions.targets[entry]), self.turn + 1
        for seat, view in enumerate(self._views):
            mine, theirs = view.seen[self.joint].tolist()
            round_played = mine * view.their_action_count + theirs
            self._histories[seat] = (
                self._histories[seat] * game.joint_count + round_played
            ) % self._history_count
        return [float(reward) for reward in game.transition_rewards[:, entry]]


class Rival:
    """Any player, in one seat of an `Episode`. A function or an object is interpreted."""

    def __init__(self, strategy: Strategy, episode: Episode, seat: int) -> None:
        self._name, self._episode, self._seat = strategy.name, episode, seat
        self._form = strategy.seated(episode.game, seat)

    def reset(self, generator: np.random.Generator) -> None:
        form, episode = self._form, self._episode
        if isinstance(form, Automaton):
            self._mode = episode.draw(form.start)
            return
        table = Packer(episode.game, Conditions(episode.turns)).table(0, False)
        self._buffers = buffers = Buffers(table, episode.turns, len(form.memory))
        buffers.table["key"], buffers.seats["own_stream"] = generator.integers(2**62, size=2)
        buffers.table["state"], buffers.memory[self._seat, : len(form.memory)] = episode.state, form.memory
        histories = Prefixes(buffers.mine[self._seat]), Prefixes(buffers.theirs[self._seat])
        self._view, (self._act, self._observe) = View(buffers, self._seat, form, *histories), form.begin()

    def act(self) -> int:
        form, state = self._form, self._episode.state
        if isinstance(form, Automaton):
            return self._episode.draw(form.play[self._mode, state % form.play.shape[1]])
        action = self._act(self._view)
        if action not in np.flatnonzero(form.perspective.legal[state]).tolist():
            raise StrategyError(
                f"{self._name} returned {action!r:.80} at turn {self._episode.turn}; return a legal action"
            )
        return int(form.perspective.played[int(action)])

    def observe(self, rewards: list[float]) -> None:
        form, episode, seat = self._form, self._episode, self._seat
        if isinstance(form, Automaton):
            place = self._mode, episode.joint, episode.state % form.targets.shape[2]
            self._mode = int(form.targets[place][episode.draw(form.chances[place])])
            return
        buffers, turn = self._buffers, episode.turn - 1
        mine, theirs = form.perspective.seen[episode.joint]
        buffers.mine[seat, turn], buffers.intended[seat, turn], buffers.theirs[seat, turn] = (
            mine,
            mine,
            theirs,
        )
        buffers.moves[turn], buffers.rewards[turn] = (
            np.unravel_index(episode.joint, episode.game.shape),
            rewards,
        )
        buffers.states[turn] = buffers.table["state"]
        for field, gain in [
            ("score", rewards),
            ("my_defections", mine != 0),
            ("their_defections", theirs != 0),
        ]:
            buffers.seats[field] += gain
        buffers.table["turn"], buffers.table["state"], buffers.table["done"] = (
            turn + 1,
            episode.state,
            episode.terminated,
        )
        if self._observe is not None:
            self._observe(self._view)
