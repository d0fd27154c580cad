"""To and from Gymnasium and PettingZoo, which the `environments` extra installs."""

from importlib import import_module
from typing import Any

from arena.core.errors import GameError, InputError
from arena.engine.conditions import DEFAULT_TURNS
from arena.engine.registry import PlayerLike
from arena.games.reachable import Outcome, from_step
from arena.games.reading import GameLike
from arena.games.stochastic import StochasticGame


def to_pettingzoo(game: GameLike, *, turns: int = DEFAULT_TURNS, depth: int | None = None) -> Any:
    """A parallel environment. An agent sees the state and the last `depth` turns, as one number.

    By default that is one turn in a repeated game, and none in any other.
    """
    return _module(f"{__package__}.pettingzoo_env").PettingZooGame(game, turns, depth)


def to_gymnasium(
    game: GameLike,
    opponent: PlayerLike = None,
    *,
    seat: int = 0,
    turns: int = DEFAULT_TURNS,
    depth: int | None = None,
) -> Any:
    """An environment for one seat, against any player. Observations are as for `to_pettingzoo`."""
    return _module(f"{__package__}.gymnasium_env").GymnasiumGame(game, opponent, seat, turns, depth)


def from_gymnasium(environment: Any, **options: Any) -> StochasticGame:
    """The MDP of a toy-text environment, or of its id and the `options` for `gymnasium.make`.

    States keep their numbers. One more, the last, is where every episode ends. A time limit is not part of it.
    """
    if isinstance(environment, str):
        gymnasium = _module("gymnasium")
        try:
            environment = gymnasium.make(environment, **options)
        except gymnasium.error.Error as error:
            raise GameError(f"Gymnasium cannot make {environment!r}: {error}") from None
    core = getattr(environment, "unwrapped", environment)
    if (
        not hasattr(core, "P")
        or not hasattr(core, "initial_state_distrib")
        or getattr(core, "fickle_passenger", False)
    ):
        raise GameError(
            f"{core} does not list all its transitions; FrozenLake, CliffWalking and plain Taxi do"
        )

    def step(state: int, action: int) -> list[Outcome]:
        return [
            (chance, "end" if ended else int(arrival), reward)
            for chance, arrival, reward, ended in core.P[state][action]
        ]

    start = dict(enumerate(core.initial_state_distrib.tolist()))
    name = getattr(core.spec, "id", type(core).__name__)
    return from_step(
        step, start, [list(range(len(core.P[0])))], terminal=lambda state: state == "end", name=name
    )


def _module(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise InputError(f"this needs {error.name}; run `pip install gymnasium pettingzoo`") from None
