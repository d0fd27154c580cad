"""The contract that every strategy keeps, as a test that authors can run on theirs."""

import copy
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from arena.core.arguments import whole_number
from arena.core.errors import StrategyError
from arena.engine.base import Strategy, Tailored
from arena.engine.machine import Machine
from arena.engine.match import Match, MatchResult
from arena.engine.registry import PlayerLike, digest, get
from arena.engine.rule import Rule
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame

_PLAYS = "plays a legal move at every turn, and keeps no state outside its match"


@dataclass(frozen=True)
class Clause:
    """One promise, and how it was broken, if it was."""

    what: str
    fault: str | None = None

    @property
    def ok(self) -> bool:
        return self.fault is None


@dataclass(frozen=True, repr=False)
class Vetting:
    """What `vet` found. It is true if every clause held, so that a test can assert it.

    Attributes:
        clauses: those that were tried. Without the first, the rest cannot be.
        matches: how many different matches were compared. They are a sample, not a proof.
        interpreted: why the strategy runs in the interpreter, or None if it does not.
    """

    name: str
    game: str
    clauses: tuple[Clause, ...]
    matches: int
    interpreted: str | None
    digest: str

    @classmethod
    def unplayable(cls, strategy: Strategy, game: StochasticGame, error: StrategyError) -> Self:
        return cls(strategy.name, game.name, (Clause(_PLAYS, str(error)),), 0, None, digest(strategy))

    @property
    def ok(self) -> bool:
        return all(clause.ok for clause in self.clauses)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        lines = [f"{self.name} {'keeps' if self.ok else 'breaks'} the contract in {self.game}"]
        lines += [
            f"  ok      {each.what}" if each.ok else f"  FAILED  {each.what}: {each.fault}"
            for each in self.clauses
        ]
        if self.clauses[0].ok:
            lines.append(
                f"  It runs {'compiled' if self.interpreted is None else f'in the interpreter: {self.interpreted}'}."
            )
        return "\n".join(lines)


@dataclass(frozen=True)
class _Trial:
    """A match with an empty seat. Without an opponent, the strategy takes every seat."""

    seat: int
    opponent: Strategy | None
    settings: dict[str, Any]

    def play(self, player: Strategy, game: StochasticGame) -> MatchResult:
        seats = range(game.player_count)
        players = [player if seat == self.seat or self.opponent is None else self.opponent for seat in seats]
        return Match(*players, game=game, **self.settings).play()


def vet(player: PlayerLike, game: GameLike = DEFAULT_GAME, *, turns: int = 200) -> Vetting:
    """Try a strategy in every seat, against steady and random opponents and itself, with and without noise.

    It must play legal moves in matches of one turn, of `turns` and of random length; repeat them from
    the seed whatever was played before; and make them compiled, interpreted and in a worker process alike.

    >>> vet("tft").ok
    True
    """
    strategy, played = get(player), as_stochastic_game(game)
    version, trials = digest(strategy), list(_trials(played, whole_number(turns, "turns")))
    try:
        results = [trial.play(strategy, played) for trial in trials]
    except StrategyError as error:
        return Vetting.unplayable(strategy, played, error)
    reason = next(
        (each.interpreted[strategy.name] for each in results if strategy.name in each.interpreted), None
    )

    def replay(what: str, twin: Callable[[Strategy], Strategy], cure: str) -> Clause:
        try:
            other = twin(strategy)
            for trial, first in zip(reversed(trials), reversed(results), strict=True):
                if difference := _difference(first, trial.play(other, played), trial.seat):
                    return Clause(
                        what, f"{difference} in {' against '.join(first.names)} (seed {first.seed}); {cure}"
                    )
        except StrategyError as error:
            return Clause(what, str(error))
        return Clause(what)

    clauses = [
        Clause(_PLAYS),
        replay(
            "repeats its moves from the seed, in any order of matches",
            lambda same: same,
            "draw from view.random(), and read no clock or file",
        ),
    ]
    if clauses[-1].ok:
        if isinstance(strategy, Rule) and strategy.compile:
            clauses.append(
                replay(
                    "makes the same moves compiled and interpreted",
                    _interpreted,
                    "declare it with compile=False",
                )
            )
        clauses.append(
            replay("makes the same moves when sent to a worker", _sent, "keep to values that pickle")
        )
    return Vetting(strategy.name, played.name, tuple(clauses), len(trials), reason, version)


def _trials(game: StochasticGame, turns: int) -> Iterator[_Trial]:
    conditions: list[dict[str, Any]] = [
        {"turns": 1},
        {"turns": turns},
        {"turns": turns, "noise": 0.1},
        {"continuation": 1 - 1 / turns, "noise": 0.01},
    ]
    opponents = [_probe("first-action", 0), _probe("last-action", -1), _probe("any-action", None), None]
    for seat in range(game.player_count):
        for opponent in opponents:
            for seed, settings in enumerate(conditions):
                yield _Trial(seat, opponent, {**settings, "seed": seed + len(conditions) * seat})


def _probe(name: str, place: int | None) -> Strategy:
    """An opponent for any game: it plays the legal action at `place`, or any."""

    def build(game: StochasticGame, seat: int) -> Machine:
        play = legal = game.legal[seat].astype(float)
        if place is not None:
            play = np.eye(legal.shape[1])[[np.flatnonzero(row)[place] for row in legal]]
        return Machine([play / play.sum(axis=1, keepdims=True)], [[[0]]])

    return Tailored(build, name)


def _difference(first: MatchResult, second: MatchResult, seat: int) -> str | None:
    length = min(len(first.actions), len(second.actions))
    turns = np.flatnonzero((first.actions[:length] != second.actions[:length]).any(axis=1))
    if len(turns):
        return f"the moves differ at turn {turns[0]}"
    one, other = first.memories[seat], second.memories[seat]
    # Numpy's exp, log and tanh may differ from compiled ones in the last digit.
    if (
        one is not None
        and other is not None
        and not np.allclose(one, other, rtol=1e-9, atol=1e-12, equal_nan=True)
    ):
        return "the memory ends differently"
    return None


def _interpreted(rule: Any) -> Any:
    twin = copy.copy(rule)
    twin.compile = False
    return twin


def _sent(strategy: Strategy) -> Any:
    from arena.core.pickling import pickled

    try:
        return pickle.loads(pickled(strategy))
    except Exception as error:  # an object's own pickling may raise anything
        raise StrategyError(f"it cannot be pickled ({error}), so it plays on one core only") from error
