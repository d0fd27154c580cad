"""Where a learner keeps what: its tables in the memory that the engine gives it, and its settings in a record."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.core.arrays import Bools, Floats
from arena.core.errors import InputError
from arena.engine.perspective import Perspective
from arena.jit.pointers import caster
from arena.learners.reinforcement.settings import GRADIENT, METHODS, MODEL, SARSA, WOLF, Settings
from arena.solvers.stochastic import concepts
from arena.solvers.stochastic.backups import solver_for

MAX_CELLS = 200_000_000
SMALL_GAME = 200
LONGEST_TRACE = 1000

# The first cells of the memory. The last three are cleared when a match starts.
TURNS, RATE_DECAYED, EXPLORATION_DECAYED, LAST_CHANGE, HISTORY, PROMISED, TRACED = range(7)

_WHOLE = (
    "backup solver seat states actions their_actions columns tables histories situations slots trace_length"
)
_TABLES = ("q", "visits", "seen", "values", "policy", "extra")
_REAL = """discount rate rate_power rate_decay least_rate exploration exploration_power exploration_decay
    least_exploration temperature trace_decay step scale"""
RECORD = np.dtype(
    [(name, np.int64) for name in (*_WHOLE.split(), *_TABLES)]
    + [(name, np.float64) for name in _REAL.split()],
    align=True,
)
record_at = caster(RECORD)


@dataclass(frozen=True)
class Layout:
    """One method in one seat of one game. A situation is `history * states + state`.

    A learner of joint actions has a column for each action of the other player; any other has one.
    """

    method: str
    given: Settings
    view: Perspective

    @cached_property
    def backup(self) -> int:
        if self.method == "ce-q":
            return concepts.OBJECTIVES.index(self.given.objective)
        return (
            concepts.SELECTIONS[self.given.selection]
            if self.method == "nash-q"
            else METHODS[self.method].backup
        )

    @cached_property
    def depth(self) -> int:
        game = self.view.game
        small = game.player_count > 1 and (
            game.state_count == 1 or game.state_count * game.joint_count <= SMALL_GAME
        )
        deepest = 2 if game.state_count * game.joint_count**2 <= 16 else 1
        return deepest * (small and self.backup < 0) if self.given.depth is None else self.given.depth

    @cached_property
    def settings(self) -> Settings:
        return self.given.completed(self.backup, self.depth > 0)

    @property
    def discount(self) -> float:
        return self.settings.discount or 0.0

    @cached_property
    def sizes(self) -> dict[str, int]:
        view, game = self.view, self.view.game
        if self.backup >= 0 and game.player_count != 2:
            raise InputError(f"it is for two players, not {game.player_count}; try q-learning")
        if self.discount == 1 and not game.terminal.any():
            raise InputError("its discount is 1, and play never ends; give a discount below 1")
        histories = game.joint_count**self.depth
        outcomes = np.moveaxis(np.diff(game.transitions.offsets).reshape(-1, *game.shape), 1 + view.seat, 1)
        fading = self.discount * self.settings.trace_decay * (self.method == "td-lambda")
        return {
            "states": game.state_count,
            "actions": view.action_count,
            "their_actions": view.their_action_count,
            "columns": 1 if self.backup < 0 else view.their_action_count,
            "tables": 1 if self.backup < 0 or self.backup in (concepts.FOE, concepts.FRIEND) else 2,
            "histories": histories,
            "situations": histories * game.state_count,
            "slots": int(outcomes.reshape(*view.legal.shape, -1).sum(axis=2).max()),
            "trace_length": max(1, np.count_nonzero(fading ** np.arange(LONGEST_TRACE) > 1e-4)),
        }

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        size = self.sizes
        situations, actions, columns = size["situations"], size["actions"], size["columns"]
        extras = {
            SARSA: (size["trace_length"],),  # the last cells visited
            MODEL: (
                situations,
                actions,
                1 + 2 * size["slots"],
            ),  # the mean reward, then (situation, count) pairs
            GRADIENT: (situations, actions),  # preferences
            WOLF: (situations, actions),  # the mean policy so far
        }
        shapes = {
            "q": (situations, size["tables"], actions, columns),
            "visits": (situations, actions, columns),
            "seen": (situations,),
            "values": (situations, size["tables"]),
            "policy": (situations, actions, columns),
            "extra": extras.get(self.backup, (0,)),
        }
        if (cells := sum(map(math.prod, shapes.values()))) > MAX_CELLS:
            raise InputError(
                f"its tables would have {cells:,} cells, and the limit is {MAX_CELLS:,}; lower its depth"
            )
        return shapes

    @cached_property
    def offsets(self) -> list[int]:
        return np.cumsum([TRACED + 1, *map(math.prod, self.shapes.values())]).tolist()  # type: ignore[no-any-return]

    def table(self, memory: Floats, name: str) -> Floats:
        place = _TABLES.index(name)
        return memory[self.offsets[place] : self.offsets[place + 1]].reshape(self.shapes[name])

    @property
    def their_legal(self) -> Bools:
        return self.view.game.legal[self.view.seat - 1]

    def record(self) -> Floats:
        """Its bytes as floats, since a parameter of a rule is an array of numbers."""
        rewards = self.view.game.transition_rewards[self.view.seat]
        facts: dict[str, Any] = vars(self.settings) | self.sizes
        facts |= dict(zip(_TABLES, self.offsets, strict=False))
        facts |= {"backup": self.backup, "seat": self.view.seat, "scale": np.ptp(rewards) or 1.0}
        facts["solver"] = solver_for(self.backup) if self.backup >= 0 else 0
        return np.array([tuple(facts[name] for name in RECORD.names or ())], dtype=RECORD).view(np.float64)

    def _first_q(self) -> Floats:
        """[state, action]."""
        game, initial, shape = self.view.game, self.settings.initial, self.view.legal.shape
        rewards = np.append(game.rewards[self.view.seat][game.playable], [0] * bool(game.terminal.any()))
        turns = 1 / (1 - self.discount or 1)
        if initial == "optimistic" or (initial is None and self.backup == MODEL):
            initial = rewards.max() * turns
        elif initial is None:
            initial = (rewards.max() - np.ptp(rewards) / 4) * turns if self.depth else 0.0
        if np.shape(initial) not in [(), shape[1:], shape]:
            raise InputError(
                f"initial has shape {np.shape(initial)}; give a number, or [state, action]: {shape}"
            )
        return np.broadcast_to(initial, shape)

    def blank_memory(self) -> Floats:
        memory = np.zeros(self.offsets[-1])
        legal = np.tile(self.view.legal, (self.sizes["histories"], 1))
        q = np.tile(self._first_q(), (self.sizes["histories"], 1))
        values = np.where(legal, q, -np.inf).max(axis=1, keepdims=True)
        liked = legal if self.backup in (GRADIENT, WOLF) else legal & (q == values)
        memory[[RATE_DECAYED, EXPLORATION_DECAYED]] = 1
        self.table(memory, "q")[:] = q[:, None, :, None]
        self.table(memory, "values")[:] = values
        self.table(memory, "policy")[:] = (liked / liked.sum(axis=1, keepdims=True))[..., None] / self.sizes[
            "columns"
        ]
        return memory
