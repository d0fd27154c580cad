"""Strategies for any game that learn from the others' past actions, in each game state separately.

They look at the stage payoffs alone. For each state, memory holds how often each of the others'
joint actions was played and what was earned; a weight for each of my actions comes first.
"""

import math
from typing import Any

from arena.engine.perspective import Perspective
from arena.engine.rule import Rule
from arena.strategies.declaring import Family, Real

family = Family("any-game")

_ROUNDING = 1e-12


def _memory(game: Perspective) -> int:
    return game.action_count + game.state_count * (game.their_action_count + 1)


def _learner(function: Any) -> Rule:
    return Rule(function, memory=_memory, roles=False)


def _row(view: Any, state: int) -> int:
    cell: int = view.action_count + state * (view.their_action_count + 1)
    return cell


def _hindsight(view: Any) -> float:
    """Weigh each action by what it would have earned in this state so far, and return the best legal total."""
    memory, payoffs, best = view.memory, view.payoffs, -math.inf
    if view.turn:
        row = _row(view, view.states[-1])
        memory[row + view.theirs[-1]] += 1
        memory[row + view.their_action_count] += view.rewards[view.turn - 1, view.seat]
    row = _row(view, view.state)
    for action in range(view.action_count):
        total = 0.0
        for theirs in range(view.their_action_count):
            total += memory[row + theirs] * payoffs[action, theirs]
        memory[action] = total
        if view.legal[action]:
            best = max(best, total)
    return best


def _by_weight(view: Any) -> int:
    """A legal action, drawn in proportion to its weight, or uniformly if none has any."""
    weights, legal, total, chosen = view.memory, view.legal, 0.0, 0
    for action in range(view.action_count):
        total += weights[action] * legal[action]
    if not total:
        for action in range(view.action_count):
            weights[action] = 1
            total += legal[action]
    left = view.random() * total
    for action in range(view.action_count):
        if left >= 0 and legal[action] and weights[action] > 0:
            chosen = action
            left -= weights[action]
    return chosen


@family("fictitious-play", "Brown 1951")
@_learner
def fictitious_play(view: Any) -> int:
    """Plays a best reply to the frequencies of the others' past actions, breaking ties at random."""
    best = _hindsight(view)
    for action in range(view.action_count):
        view.memory[action] = view.memory[action] >= best - _ROUNDING * abs(best)
    return _by_weight(view)


@family("regret-matching", "Hart and Mas-Colell 2000")
@_learner
def regret_matching(view: Any) -> int:
    """Plays each action in proportion to how much more it would have earned than was earned so far."""
    _hindsight(view)
    earned = view.memory[_row(view, view.state) + view.their_action_count]
    for action in range(view.action_count):
        regret = view.memory[action] - earned
        view.memory[action] = regret if regret > _ROUNDING * abs(earned) else 0.0
    return _by_weight(view)


@family("multiplicative-weights", "Freund and Schapire 1999", "hedge")
@_learner
def multiplicative_weights(view: Any, rate: Real = 0.1) -> int:
    """Plays each action in proportion to exp(rate times what it would have earned so far)."""
    best = _hindsight(view)
    for action in range(view.action_count):
        view.memory[action] = math.exp(rate * (view.memory[action] - best)) if view.legal[action] else 0.0
    return _by_weight(view)
