"""Machines as things to handle: fitted to a game, made as small as can be, and compared."""

from collections import deque

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import SolverError, StrategyError
from arena.engine.automaton import Automaton, with_noise
from arena.engine.base import Tailored
from arena.engine.machine import Machine
from arena.engine.registry import PlayerLike, get
from arena.games.matrix import Game
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.solvers.repeated.partition import merge_states
from arena.solvers.repeated.seating import Model, automata

MAX_HIDDEN_STATES = 2000
_WORTH_MINIMISING = 20_000
_SAME = 1e-12
# Any noise makes every history possible. This value is special in no game.
_SOME_NOISE = 0.2137

History = tuple[tuple[int, ...], ...]


def as_machine(player: PlayerLike, game: GameLike = DEFAULT_GAME, seat: int = 0) -> Machine:
    """The `Machine` behind a name or strategy. `game` matters only to one that is made to fit it, such as gtft."""
    strategy = get(player)
    if not isinstance(strategy, Machine):
        played = as_stochastic_game(game)
        seat = whole_number(seat, "seat", least=0, most=played.player_count - 1)
        automata([(strategy, seat)], played)
        while isinstance(strategy, Tailored):
            strategy = strategy.fitted(played, seat)
    if not isinstance(strategy, Machine):
        raise StrategyError(f"{strategy.name} is not held as a Machine")
    return strategy


def minimise(player: PlayerLike, game: GameLike = DEFAULT_GAME, seat: int = 0) -> Machine:
    """The same strategy after every history, its own slips included, without unreachable or twin states.

    No machine with certain transitions does it with fewer. With random ones, states merge if they
    play alike and move alike.

    >>> minimise("memory-one(1, 0, 1, 0)").state_count
    2
    """
    machine = as_machine(player, game, seat)
    kept, numbers = merge_states(machine.start, machine.play, *machine.branches)
    return Machine(
        machine.play[kept],
        numbers[machine.next_state[kept]],
        machine.name,
        chances=None if machine.chances is None else machine.chances[kept],
        start=np.bincount(numbers, machine.start, len(kept)),
        roles=machine.roles,
    )


def policy_machine(model: Model, policy: Ints, name: str, first: int | None = None) -> Machine:
    """The machine that tracks the state of a visible `model` and plays `policy[turn, state]`, the last row for ever."""
    turns, count = policy.shape
    later = np.minimum(np.arange(turns) + 1, turns - 1)[:, None, None, None] * count
    next_state = (later + model.next_state.swapaxes(1, 2)).reshape(turns * count, model.targets.shape[2], -1)
    play = np.eye(model.targets.shape[2])[policy.ravel()]
    machine = Machine(play, next_state, name, start=model.first if first is None else first)
    return minimise(machine) if turns * count <= _WORTH_MINIMISING else machine


def equivalent(a: PlayerLike, b: PlayerLike, game: GameLike | None = None, seat: int = 0) -> bool:
    """Whether two machines choose with the same chances after every history, their own slips included.

    >>> equivalent("pavlov", "memory-one(1, 0, 0, 1)"), equivalent("pavlov", "pavlov-machine")
    (True, False)
    """
    return first_difference(a, b, game, seat) is None


def first_difference(
    a: PlayerLike, b: PlayerLike, game: GameLike | None = None, seat: int = 0
) -> History | None:
    """A shortest history after which two machines in `seat` choose differently, or None if there is none.

    A turn is everyone's action, followed in a game of several states by the next state. Without
    `game`, one with the machines' numbers of actions is used. Chances within 1e-12 are the same.

    >>> first_difference("grim", "grim-any")
    ((1, 0),)
    """
    strategies = [get(a), get(b)]
    played = as_stochastic_game(_game_for(strategies, seat) if game is None else game)
    seat = whole_number(seat, "seat", least=0, most=played.player_count - 1)
    first, second = automata([(strategy, seat) for strategy in strategies], played)
    certain = all(
        np.count_nonzero(f.start) == 1 and (f.chances.max(axis=-1) == 1).all() for f in (first, second)
    )
    steps = _by_states(first, second, played) if certain else _by_weights(first, second, played, seat)
    if steps is None:
        return None
    return tuple(
        (*map(int, np.unravel_index(joint, played.shape)), *[state] * (played.state_count > 1))
        for joint, state in steps
    )


def _game_for(strategies: list[PlayerLike], seat: int) -> GameLike:
    machines = [each for each in strategies if isinstance(each, Machine) and not each.roles]
    mine = max([each.play.shape[-1] for each in machines], default=2)
    theirs = max([each.next_state.shape[2] for each in machines] + [2])
    shape = (theirs, mine) if seat else (mine, theirs)
    return DEFAULT_GAME if shape == (2, 2) else Game(*np.zeros((2, *shape)), name="a game of their size")


def _spread(form: Automaton, game: StochasticGame) -> tuple[Floats, Ints, Floats]:
    """Play, targets and chances with their game-state axes at full length."""
    shape = (form.state_count, game.joint_count, game.state_count, form.targets.shape[-1])
    play = np.broadcast_to(form.play, (form.state_count, game.state_count, form.play.shape[-1]))
    return play, np.broadcast_to(form.targets, shape), np.broadcast_to(form.chances, shape)


def _steps_from(game: StochasticGame, state: int) -> list[tuple[int, int]]:
    """Each legal joint action with each state it can lead to, where play goes on."""
    offsets, targets = game.transitions.offsets[state * game.joint_count :], game.transitions.targets
    return [
        (joint, later)
        for joint in np.flatnonzero(game.playable[state]).tolist()
        for target in targets[offsets[joint] : offsets[joint + 1]].tolist()
        for later in (np.flatnonzero(game.start).tolist() if game.terminal[target] else [target])
    ]


def _by_states(first: Automaton, second: Automaton, game: StochasticGame) -> list[tuple[int, int]] | None:
    (play, targets, chances), (other_play, other_targets, other_chances) = (
        _spread(first, game),
        _spread(second, game),
    )
    queue = [
        (int(first.start.argmax()), int(second.start.argmax()), s)
        for s in np.flatnonzero(game.start).tolist()
    ]
    came: dict[tuple[int, int, int], tuple[tuple[int, int, int], tuple[int, int]] | None] = dict.fromkeys(
        queue
    )
    options: dict[int, list[tuple[int, int]]] = {}
    for node in queue:
        mine, other, state = node
        if np.abs(play[mine, state] - other_play[other, state]).max() > _SAME:
            steps = []
            while link := came[node]:
                node = link[0]
                steps.append(link[1])
            return steps[::-1]
        if state not in options:
            options[state] = _steps_from(game, state)
        for step in options[state]:
            at, other_at = (mine, *step), (other, *step)
            later = (
                int(targets[at][chances[at].argmax()]),
                int(other_targets[other_at][other_chances[other_at].argmax()]),
                step[1],
            )
            if later not in came:
                came[later] = node, step
                queue.append(later)
    return None


def _by_weights(
    first: Automaton, second: Automaton, game: StochasticGame, seat: int
) -> list[tuple[int, int]] | None:
    """Only histories whose weights on the states are new in direction need following (Tzeng 1992)."""
    split, count = first.state_count, first.state_count + second.state_count
    if count > MAX_HIDDEN_STATES:
        raise SolverError(
            f"the machines have {count:,} states; with random transitions the limit is {MAX_HIDDEN_STATES:,}"
        )
    forms = [_spread(first, game), _spread(second, game)]
    bases = {state: np.empty((0, count)) for state in range(game.state_count)}
    queue: deque[tuple[Floats, int, list[tuple[int, int]]]] = deque(
        (np.r_[first.start, second.start], state, []) for state in np.flatnonzero(game.start).tolist()
    )
    while queue:
        weights, state, steps = queue.popleft()
        halves = [half / half.sum() for half in np.split(weights, [split])]
        fresh = np.concatenate(halves)
        if np.abs(halves[0] @ forms[0][0][:, state] - halves[1] @ forms[1][0][:, state]).max() > _SAME:
            return steps
        for _ in range(2):
            fresh = fresh - bases[state] @ fresh @ bases[state]
        if np.linalg.norm(fresh) <= _SAME:
            continue
        bases[state] = np.vstack([bases[state], fresh / np.linalg.norm(fresh)])
        executed = [
            with_noise(play[:, state], game.legal[seat][[state]], _SOME_NOISE) for play, _, _ in forms
        ]
        for joint, later in _steps_from(game, state):
            action = np.unravel_index(joint, game.shape)[seat]
            moved = [
                np.bincount(
                    targets[:, joint, later].ravel(),
                    ((half * play[:, action])[:, None] * chances[:, joint, later]).ravel(),
                    len(half),
                )
                for half, play, (_, targets, chances) in zip(halves, executed, forms, strict=True)
            ]
            queue.append((np.concatenate(moved, dtype=np.float64), later, [*steps, (joint, later)]))
    return None
