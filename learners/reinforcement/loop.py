"""The one learning loop: choose an action, move its Q-value towards what followed, and back up the situation.

`act` and `observe` are a rule like any user's, so a learner trains and competes on the same engine.
The methods differ only in the backup, which turns a situation's Q-values into its value and policy.
Kernels read `memory` and `legal[state * actions + action]` by pointer, which halves the time to compile.
"""

import math
from collections.abc import Callable
from typing import Any

from arena.core.arrays import Bools, Floats
from arena.jit.kernels import helper, kernel
from arena.jit.pointers import bytes_at, floats_at
from arena.learners.reinforcement import backups
from arena.learners.reinforcement.layout import (
    EXPLORATION_DECAYED,
    HISTORY,
    PROMISED,
    RATE_DECAYED,
    TRACED,
    TURNS,
    record_at,
)
from arena.learners.reinforcement.settings import MODEL, SARSA


def act(view: Any, record: Any = None, legal: Any = None, their_legal: Any = None) -> int:
    return _act(record, view.memory, legal, view.turn, view.state, view.random(), view.signal)


def observer(backup: int) -> Callable[..., None]:
    """The rule's `observe` for a method's backup. Only the code of that method is compiled."""
    learn = _learning_kernel(backup)

    def observe(view: Any, record: Any, legal: Any, their_legal: Any) -> None:
        state, arrival = view.states[-1], -1 if view.done else view.state
        mine, theirs, rewards = view.mine[-1], view.theirs[-1], view.rewards[-1]
        learn(record, view.memory, legal, their_legal, state, mine, theirs, rewards, arrival, view.random())

    return observe


@kernel
def _act(
    record: Floats, tables: Floats, allowed: Bools, turn: int, state: int, chance: float, signal: float
) -> int:
    my, memory = record_at(record.ctypes.data), floats_at(tables.ctypes.data)
    if turn == 0:
        memory[HISTORY] = memory[PROMISED] = memory[TRACED] = 0.0
    if memory[PROMISED]:
        return int(memory[PROMISED]) - 1
    return _choose(
        my, memory, bytes_at(allowed.ctypes.data), int(memory[HISTORY]) * my.states + state, chance, signal
    )


def _learning_kernel(backup: int) -> Callable[..., None]:
    # Numba drops the branches that these constants rule out, before it compiles what they call.
    plans, follows, joint = backup == MODEL, backup == SARSA, backup >= 0
    back_up_alone = backups.CLIMBERS.get(backup, backups.be_greedy)

    @kernel
    def learn(
        record: Floats,
        tables: Floats,
        allowed: Bools,
        their_legal: Bools,
        state: int,
        mine: int,
        theirs: int,
        rewards: Floats,
        arrival: int,
        chance: float,
    ) -> None:
        """Learn from one turn. `arrival` is -1 if it ended the episode."""
        my, memory = record_at(record.ctypes.data), floats_at(tables.ctypes.data)
        legal = bytes_at(allowed.ctypes.data)
        here, within, there = _count_turn(my, memory, state, mine, theirs, arrival)
        if plans:
            backups.estimate_and_plan(my, memory, legal, here * my.actions + within, rewards[my.seat], there)
        elif follows:
            _follow_next_action(
                my, memory, legal, here * my.actions + within, rewards[my.seat], there, chance
            )
        elif joint:
            if _move_q(my, memory, here, within, rewards, there):
                backups.back_up_jointly(my, tables.ctypes.data, allowed[state], their_legal[state], here)
        else:
            _move_q(my, memory, here, within, rewards, there)
            back_up_alone(my, memory, legal, here)
        # Subnormal factors would be slow.
        memory[RATE_DECAYED] = max(memory[RATE_DECAYED] * my.rate_decay, 1e-200)
        memory[EXPLORATION_DECAYED] = max(memory[EXPLORATION_DECAYED] * my.exploration_decay, 1e-200)

    return learn


@helper
def _count_turn(
    my: Any, memory: Any, state: int, mine: int, theirs: int, arrival: int
) -> tuple[int, int, int]:
    """The situation that was left, the place of the move among its Q-values, and the situation reached, or -1."""
    history = int(memory[HISTORY])
    here, within = history * my.states + state, mine * my.columns + (theirs if my.columns > 1 else 0)
    if my.histories > 1:
        memory[HISTORY] = history = ((history * my.actions + mine) * my.their_actions + theirs) % my.histories
    memory[TURNS] += 1
    memory[my.seen + here] += 1
    memory[my.visits + here * my.actions * my.columns + within] += 1
    return here, within, history * my.states + arrival if arrival >= 0 else -1


@helper
def _move_q(my: Any, memory: Any, here: int, within: int, rewards: Any, there: int) -> bool:
    """Move each table's Q-value towards the reward and the value that followed. Whether any changed."""
    width, moved = my.actions * my.columns, False
    rate = _rate(my, memory, here * width + within)
    for table in range(my.tables):
        future = memory[my.values + there * my.tables + table] if there >= 0 else 0.0
        at = my.q + (here * my.tables + table) * width + within
        before = memory[at]
        memory[at] += rate * (rewards[my.seat ^ table] + my.discount * future - before)
        moved |= memory[at] != before
    return moved


@helper
def _follow_next_action(
    my: Any, memory: Any, legal: Any, cell: int, reward: float, there: int, chance: float
) -> None:
    """SARSA chooses the next action now, and promises to play it."""
    action = _choose(my, memory, legal, there, chance, 0.0) if there >= 0 else -1
    future = memory[my.q + there * my.actions + action] if there >= 0 else 0.0
    _pass_back(my, memory, legal, cell, reward + my.discount * future - memory[my.q + cell])
    memory[PROMISED], memory[TRACED] = action + 1, memory[TRACED] * (there >= 0)


@helper
def _rate(my: Any, memory: Any, cell: int) -> Any:
    counted = memory[my.visits + cell] ** -my.rate_power if my.rate_power else 1.0
    return max(my.rate * memory[RATE_DECAYED] * counted, my.least_rate)


@helper
def _pass_back(my: Any, memory: Any, legal: Any, cell: int, error: float) -> None:
    """Share an error among the last cells visited. A cell that came up again counts only from then."""
    count = int(memory[TRACED])
    kept = min(count + 1, my.trace_length)
    for age in range(1, kept):
        at = my.extra + (count - age) % my.trace_length
        memory[at] = -1.0 if memory[at] == cell else memory[at]
    memory[my.extra + count % my.trace_length], memory[TRACED] = cell, count + 1
    for age in range(kept):
        visited = int(memory[my.extra + (count - age) % my.trace_length])
        if visited >= 0:
            memory[my.q + visited] += _rate(my, memory, visited) * error
            backups.be_greedy(my, memory, legal, visited // my.actions)
        error *= my.discount * my.trace_decay


@helper
def _choose(my: Any, memory: Any, legal: Any, situation: int, chance: float, signal: float) -> int:
    """One draw settles both whether to explore and what to play."""
    counted = (memory[my.seen + situation] + 1) ** -my.exploration_power if my.exploration_power else 1.0
    cooling = memory[EXPLORATION_DECAYED] * counted
    exploration = max(my.exploration * cooling, my.least_exploration)
    exploring, first = chance < exploration, situation % my.states * my.actions
    if not exploring and my.tables == 2 and memory[my.seen + situation]:
        action = _follow_signal(my, memory, situation, signal)
        if legal[first + action]:
            return action
    chance = chance / exploration if exploring else (chance - exploration) / (1 - exploration)
    temperature = max(my.temperature * cooling, 1e-300) if my.temperature else 0.0
    total, choice = 0.0, 0
    for action in range(my.actions):
        total += (
            _weight(my, memory, situation, action, exploring, temperature) if legal[first + action] else 0.0
        )
    left = chance * total
    for action in range(my.actions):
        weight = (
            _weight(my, memory, situation, action, exploring, temperature) if legal[first + action] else 0.0
        )
        choice = action if weight > 0 and left >= 0 else choice
        left -= weight
    return choice


@helper
def _weight(my: Any, memory: Any, situation: int, action: int, exploring: bool, temperature: float) -> Any:
    row = (situation * my.actions + action) * my.columns
    if exploring:
        return 1.0
    if temperature:
        return math.exp((memory[my.q + row] - memory[my.values + situation]) / temperature)
    weight = 0.0
    for column in range(my.columns):
        weight += memory[my.policy + row + column]
    return weight


@helper
def _follow_signal(my: Any, memory: Any, situation: int, signal: float) -> int:
    """My part of the outcome that the public signal picks. Both players count outcomes in the order of the seats."""
    width, choice = my.actions * my.columns, 0
    for outcome in range(width):
        mine, theirs = (
            (outcome % my.actions, outcome // my.actions) if my.seat else divmod(outcome, my.columns)
        )
        chance = memory[my.policy + situation * width + mine * my.columns + theirs]
        choice = mine if chance > 0 and signal >= 0 else choice
        signal -= chance
    return choice
