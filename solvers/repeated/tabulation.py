"""A machine from a Python rule that looks only at the last few turns."""

import inspect
import itertools
import math
import numbers
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from arena.core.arguments import distributions, whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import ArenaError, InputError, StrategyError
from arena.core.signatures import signature_of
from arena.engine.machine import Machine
from arena.engine.perspective import Move, Perspective
from arena.engine.program import Program, perspective_of
from arena.engine.registry import get
from arena.games.reading import DEFAULT_GAME, GameLike, as_matrix_game
from arena.games.stochastic import StochasticGame
from arena.jit.fingerprint import reachable
from arena.solvers.repeated.handling import minimise

MAX_HISTORIES = 300_000
_MOST_FORKS = 1000
_TRIAL_LENGTHS = (1000, 300, 300, *[12] * 100)


def machine_from_rule(
    rule: Any, depth: int, game: GameLike = DEFAULT_GAME, seat: int = 0, *, name: str | None = None
) -> Machine:
    """The smallest machine that plays as `rule` does, given that it needs only the last `depth` turns.

    The rule is a function `(mine, theirs)` of those turns, oldest first and fewer at the start, that
    returns an action or a chance for each. It may also be a strategy written on the view, in which
    `view.random()` is only compared with numbers. That one is tried on longer histories, of up to
    1,000 turns, and refused if it turns out to look further back.

    >>> from arena import C, D
    >>> machine_from_rule(lambda mine, theirs: D if theirs == (D, D) else C, depth=2).state_count
    3
    """
    stage = StochasticGame.repeated(as_matrix_game(game))
    depth = whole_number(depth, "depth", least=0, most=30)
    seat = whole_number(seat, "seat", least=0, most=stage.player_count - 1)
    label, view, act, in_roles, on_view = _opened(rule, stage, seat)
    outcomes = list(np.ndindex(view.action_count, view.their_action_count))
    if len(outcomes) ** depth > MAX_HISTORIES:
        raise InputError(
            f"depth {depth} makes {len(outcomes) ** depth:,} histories; the limit is {MAX_HISTORIES:,}"
        )
    histories = [each for length in range(depth + 1) for each in itertools.product(outcomes, repeat=length)]
    numbers = {history: number for number, history in enumerate(histories)}
    play = np.array(
        [_chances(label, act, view, np.array(history, np.int64).reshape(-1, 2)) for history in histories]
    )
    following = [
        [numbers[(*history, last)[-depth:] if depth else ()] for last in outcomes] for history in histories
    ]
    for history in _trials(len(outcomes), depth) if on_view else ():
        moves: Ints = np.array(outcomes)[history]
        state = numbers[tuple(map(tuple, moves[len(moves) - depth :].tolist()))]
        if np.abs(_chances(label, act, view, moves) - play[state]).max() > 1e-12:
            raise StrategyError(
                f"on turn {len(moves) + 1}, {label} depends on more than the last {depth} turns; give a greater depth"
            )
    next_state = np.reshape(following, (len(histories), view.action_count, -1))
    return minimise(Machine(play, next_state, name or label, roles=in_roles))


def _opened(
    rule: Any, game: StochasticGame, seat: int
) -> tuple[str, Perspective, Callable[[Any], Any], bool, bool]:
    """The rule's name, perspective and function of the view; whether it thinks in roles; whether it is a strategy."""
    needed = (
        [p for p in signature_of(rule).parameters.values() if p.default is p.empty]
        if inspect.isfunction(rule)
        else []
    )
    if len(needed) == 2:
        label, code, view = (
            rule.__name__.replace("<lambda>", "rule"),
            rule,
            perspective_of("the rule", rule, None, game, seat),
        )

        def act(shown: Any) -> Any:
            return rule(tuple(shown.mine.tolist()), tuple(shown.theirs.tolist()))
    else:
        strategy = get(rule)
        program = strategy.seated(game, seat)
        if not isinstance(program, Program):
            raise StrategyError(f"{strategy.name} is a machine already; solvers.as_machine gives it")
        label, code, view = strategy.name, getattr(strategy, "function", None), program.perspective
        act, observe = program.begin()  # type: ignore[assignment]
        if observe is not None:
            raise StrategyError(f"{label} learns as it observes, so the last turns do not settle its move")
    names_roles = (
        game.shape == (2, 2) and game.cooperation == (0, 0) and any(type(x) is Move for x in reachable(code))
    )
    return label, view, act, view.roles or names_roles, len(needed) != 2


def _trials(outcomes: int, depth: int) -> Iterator[Ints]:
    rng = np.random.default_rng(0)
    for length in _TRIAL_LENGTHS:
        history = rng.choice(outcomes, size=depth + length, p=rng.dirichlet(np.full(outcomes, 0.5)))
        yield from (history[:turn] for turn in range(depth + 1, len(history) + 1))


def _chances(label: str, act: Callable[[Any], Any], perspective: Perspective, moves: Ints) -> Floats:
    """Runs the rule once for each way that its comparisons of random numbers can come out."""
    chances = np.zeros(perspective.action_count)
    scripts: list[list[bool]] = [[]]
    for script in scripts:
        view = _View(perspective, moves, script, scripts)
        try:
            choice = act(view)
            share = math.prod(draw.high - draw.low for draw in view.draws)
            if isinstance(choice, numbers.Integral | np.bool_) and 0 <= int(choice) < len(chances):
                chances[int(choice)] += share
            elif np.shape(choice) == chances.shape:
                chances += distributions(choice, "its answer") * share
            else:
                raise InputError(
                    f"it must return an action from 0 to {len(chances) - 1}, or a chance for each"
                )
        except Exception as error:
            cause = error if isinstance(error, ArenaError) else repr(error)
            raise StrategyError(
                f"{label} cannot become a machine: on turn {len(moves) + 1}, {cause}"
            ) from error
    return chances


class _View:
    """The part of a view that the moves settle. `script` says how comparisons of random numbers come out."""

    def __init__(
        self, perspective: Perspective, moves: Ints, script: list[bool], scripts: list[list[bool]]
    ) -> None:
        self.turn, (self.mine, self.theirs) = len(moves), moves.T
        self.my_defections, self.their_defections = np.count_nonzero(moves, axis=0).tolist()
        self.payoffs, self.their_payoffs = perspective.payoffs[0], perspective.their_payoffs[0]
        self.action_count, self.their_action_count = perspective.action_count, perspective.their_action_count
        self.legal, self.seat, self.player_count = (
            perspective.legal[0],
            perspective.seat,
            perspective.game.player_count,
        )
        self.state, self.state_count = 0, 1
        self.draws: list[_Draw] = []
        self._script, self._scripts, self._forks = script, scripts, 0

    def __getattr__(self, name: str) -> Any:
        raise InputError(f"it reads view.{name}, which the last turns do not settle")

    def random(self) -> _Draw:
        self.draws.append(_Draw(self))
        return self.draws[-1]

    def fork(self) -> bool:
        if self._forks == len(self._script):
            if len(self._scripts) > _MOST_FORKS:
                raise InputError(f"its random numbers can come out in over {_MOST_FORKS:,} ways")
            self._scripts.append([*self._script, False])
            self._script.append(True)
        self._forks += 1
        return self._script[self._forks - 1]


class _Draw:
    """A uniform number that is known only to lie from `low` to `high`."""

    def __init__(self, view: _View) -> None:
        self.view, self.low, self.high = view, 0.0, 1.0

    def __lt__(self, level: float) -> bool:
        if not self.low < float(level) < self.high:
            return bool(level >= self.high)
        below = self.view.fork()
        self.low, self.high = (self.low, float(level)) if below else (float(level), self.high)
        return below

    def __gt__(self, level: float) -> bool:
        return not self < level

    def _refuse(self, *_: object) -> Any:
        raise InputError("it computes with view.random(); only compare it, as in view.random() < 0.1")

    __le__, __ge__ = __lt__, __gt__
    __bool__ = __float__ = __int__ = __mul__ = __rmul__ = __add__ = __radd__ = __sub__ = __rsub__ = _refuse
