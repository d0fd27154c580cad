"""Stochastic games in spec files: a list of moves, or a map and its rules."""

import difflib
import itertools
import math
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena.core.errors import GameError
from arena.core.exact import exact
from arena.core.tables import read_text
from arena.games.maps import from_map
from arena.games.reachable import Outcome, from_step
from arena.games.stochastic import StochasticGame
from arena.games.tree import MAX_PLAYERS

MAX_BYTES = 50_000_000
MAX_CASES = 5_000_000
_ANY = "*"


class _Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class _Move(_Spec):
    state: str = _ANY
    actions: Any = None
    rewards: Any = None
    next: Any = None


class _Header(_Spec):
    version: Literal[1] = 1
    name: str | None = None


class _Drawn(_Header):
    map: str
    rules: dict[str, Any] = {}


class _Listed(_Header):
    players: list[str] = Field(default=["Player"], min_length=1, max_length=MAX_PLAYERS)
    actions: list[Any] = Field(min_length=1)
    start: Any
    terminal: list[str] = []
    cooperation: str | None = None
    punishment: str | None = None
    move: list[_Move]


def read(path: Path) -> StochasticGame:
    text = read_text(path, MAX_BYTES)
    try:
        document = tomllib.loads(text)
        if "map" in document:
            drawn = _Drawn(**document)
            return from_map(drawn.map, **drawn.rules | {"name": drawn.name or path.name})
        return _listed_game(_Listed(**document), path.name)
    except ValidationError as error:
        raise GameError(f"{path.name}: {_complaint(error)}") from None
    except RecursionError:
        raise GameError(f"{path.name} nests too deeply") from None
    except ValueError as error:  # ours, and the parser's
        raise GameError(f"{path.name}: {error}") from None


def _complaint(error: ValidationError) -> str:
    # A misspelt key comes first, since it also makes the right one missing.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    if problem["type"] != "extra_forbidden":
        return f"{place}: {problem['msg']}"
    keys = list(_Move.model_fields if problem["loc"][1:] else _Listed.model_fields | _Drawn.model_fields)
    near = difflib.get_close_matches(str(problem["loc"][-1]), set(keys) - {problem["loc"][-1]}, n=1)
    return f"{place}: this key is unknown here" + "".join(f"; did you mean {key}?" for key in near)


def _listed_game(spec: _Listed, name: str) -> StochasticGame:
    shared = not any(isinstance(own, list) for own in spec.actions)
    lists = [spec.actions] * len(spec.players) if shared else spec.actions
    actions = [[str(action) for action in _listed(own)] for own in lists]
    if len(actions) != len(spec.players):
        raise GameError(f"actions has {len(actions)} lists and players has {len(spec.players)} names")
    # For each state and joint action, the first move that matches.
    table: dict[tuple[str, tuple[str, ...]], int] = {}
    matching = [_matching(move, actions, number) for number, move in enumerate(spec.move)]
    if sum(math.prod(map(len, each)) for each in [actions, *matching]) > MAX_CASES:
        raise GameError(f"the moves stand for more than the limit of {MAX_CASES:,} joint actions")
    for number, move in enumerate(spec.move):
        for joint in itertools.product(*matching[number]):
            table.setdefault((move.state, joint), number)
    used = set()

    def step(state: str, *joint: str) -> list[Outcome]:
        numbers = [table[key] for key in ((state, joint), (_ANY, joint)) if key in table]
        if not numbers:
            raise GameError(
                f"no move covers {', '.join(joint)} in state {state!r}; add one, or list it as terminal"
            )
        used.add(number := min(numbers))
        move, what = spec.move[number], f"move {number + 1}"
        given = [0] * len(joint) if move.rewards is None else _listed(move.rewards)
        rewards = [float(exact(reward, f"a reward of {what}")) for reward in given]
        arrivals = _chances(state if move.next is None else move.next, what)
        return [(chance, arrival, rewards) for arrival, chance in arrivals.items()]

    game = from_step(
        step,
        _chances(spec.start, "start"),
        actions,
        terminal=spec.terminal.__contains__,
        name=spec.name or name,
        players=spec.players,
        cooperation=spec.cooperation,
        punishment=spec.punishment,
    )
    if unused := sorted(set(range(len(spec.move))) - used):
        raise GameError(
            f"move {unused[0] + 1} is never used: play does not reach its state "
            f"{spec.move[unused[0]].state!r}, or earlier moves cover it"
        )
    return game


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _matching(move: _Move, actions: list[list[str]], number: int) -> list[list[str]]:
    """For each player, the actions that a move stands for."""
    given = [_ANY] * len(actions) if move.actions is None else list(map(str, _listed(move.actions)))
    if len(given) != len(actions) or any(
        one not in [*own, _ANY] for one, own in zip(given, actions, strict=True)
    ):
        raise GameError(
            f"move {number + 1} has actions {given}; give each player * or one of theirs: {actions}"
        )
    return [own if one == _ANY else [one] for one, own in zip(given, actions, strict=True)]


def _chances(states: Any, what: str) -> dict[str, float]:
    if not isinstance(states, dict):
        return {str(states): 1.0}
    return {
        state: float(exact(chance, f"the chance of {state!r} in {what}")) for state, chance in states.items()
    }
