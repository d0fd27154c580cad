"""A stochastic game from the function that plays one turn of it."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from arena.core.arguments import SUM_TOLERANCE, float_array
from arena.core.errors import GameError
from arena.games.board import Board
from arena.games.stochastic import StochasticGame
from arena.games.transitions import Transitions

MAX_STATES = 1_000_000

Outcome = tuple[Any, Any, Any]


def from_step(
    step: Callable[..., Iterable[Outcome]],
    start: Hashable | Mapping[Any, Any],
    actions: Sequence[Sequence[Any]],
    *,
    terminal: Callable[[Any], bool] = lambda state: False,
    legal: Callable[[Any, int, Any], bool] = lambda state, seat, action: True,
    label: Callable[[Any], str] = str,
    board: Callable[[list[Any]], Board] | None = None,
    max_states: int = MAX_STATES,
    **labelling: Any,
) -> StochasticGame:
    """The game of every state that play can reach. States are any hashable values.

    Args:
        step: `step(state, a1, ..., an)` lists outcomes (chance, next state, a reward for each player).
        start: the first state, or a dict of their chances.
        actions: a list of actions for each player. `step` gets its members.
        legal: `legal(state, seat, action)`.
        label: the name of a state.
        board: makes the `Board` from the list of states.

    >>> def flip(heads, action):
    ...     return [(1, "done", heads)] if action == "stop" else [(0.5, heads + 1, 0), (0.5, "done", 0)]
    >>> from_step(flip, 0, [["stop", "flip"]], terminal=lambda state: state in ("done", 3)).states
    ('0', 'done', '1', '2', '3')
    """
    if not actions or any(isinstance(own, str) or not hasattr(own, "__len__") for own in actions):
        raise GameError(f"actions is {actions!r:.80}; give a list for each player, as in [['left', 'right']]")
    first = dict(start) if isinstance(start, Mapping) else {start: 1}
    states = list(first)
    numbers = {state: number for number, state in enumerate(states)}
    joints = list(itertools.product(*actions))
    masks: list[list[list[bool]]] = [[] for _ in actions]
    ends, offsets, targets, chances, rewards = [], [0], [], [], []
    for state in states:  # which grows
        ends.append(bool(terminal(state)))
        allowed = [
            [not ends[-1] and bool(legal(state, seat, action)) for action in own]
            for seat, own in enumerate(actions)
        ]
        for mask, own_allowed in zip(masks, allowed, strict=True):
            mask.append(own_allowed)
        for joint, flags in zip(joints, itertools.product(*allowed), strict=True):
            outcomes = _merged(step(state, *joint), state, joint) if all(flags) else {}
            for (arrival, paid), chance in outcomes.items():
                if arrival not in numbers:
                    numbers[arrival] = len(states)
                    states.append(arrival)
                targets.append(numbers[arrival])
                chances.append(chance)
                rewards.append(paid)
            offsets.append(len(targets))
        if len(states) > max_states:
            raise GameError(
                f"play reaches more than {max_states:,} states, such as {states[-1]!r:.80}; "
                "bound the state, or raise max_states"
            )
    paid_out = float_array(np.array(rewards), "the rewards from step").reshape(-1, len(actions)).T
    return StochasticGame(
        Transitions(np.array(offsets), np.array(targets, dtype=np.int64), np.array(chances), paid_out.copy()),
        np.zeros((len(actions), len(states), *map(len, actions))),
        start=[*first.values(), *[0] * (len(states) - len(first))],
        terminal=np.array(ends),
        legal=[np.array(mask) for mask in masks],
        states=[label(state) for state in states],
        board=None if board is None else board(states),
        actions=[[str(action) for action in own] for own in actions],
        **labelling,
    )


def _merged(outcomes: Iterable[Outcome], state: Any, joint: tuple[Any, ...]) -> dict[tuple[Any, Any], float]:
    """The chance of each (next state, rewards)."""

    def refusal(problem: str) -> GameError:
        return GameError(f"in state {state!r:.80} after {', '.join(map(str, joint))}: {problem}")

    merged: dict[tuple[Any, Any], float] = {}
    for outcome in outcomes if isinstance(outcomes, Iterable) else [outcomes]:
        try:
            chance, arrival, paid = outcome
            key = arrival, (tuple(paid) if hasattr(paid, "__len__") else (paid,))
            if chance != 0:
                merged[key] = merged.get(key, 0.0) + float(chance)
        except TypeError, ValueError:
            raise refusal(
                f"step gave {outcome!r:.80}; return a list of (chance, hashable next state, rewards)"
            ) from None
        if len(key[1]) != len(joint):
            raise refusal(f"the rewards are {paid!r:.80}; give one for each of {len(joint)} players")
        if float(chance) < 0:
            raise refusal(f"a chance is {chance}; chances must be non-negative and sum to 1")
    if not abs(sum(merged.values()) - 1) <= SUM_TOLERANCE:
        raise refusal(f"the chances sum to {sum(merged.values()):.12g}; they must sum to 1")
    return merged
