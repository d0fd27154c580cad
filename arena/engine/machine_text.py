"""Machines as text: a `.machine` file is TOML, so reading one never runs code.

version = 1
name = "tft"
actions = "CD"
start = "calm"

[states.calm]
play = "C"
"* C" = "calm"
"* D" = "cross"

A key such as "* D" is my move, their move and, if it matters, the next state of the game.
"""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arena.core.arguments import float_array, whole_number
from arena.core.arrays import Array, Floats, frozen
from arena.core.errors import InputError, StrategyError
from arena.core.folders import write_atomically
from arena.core.tables import read_text
from arena.engine.machine import Machine

VERSION = 1
MAX_ENTRIES = 50_000_000

_KEYS = ("version", "name", "actions", "start", "states")
_AXES = ("my move", "their move", "the next game state")

_Branches = list[tuple[int, Any]]


def write_machine(machine: Machine, path: str | os.PathLike[str]) -> None:
    """Save a machine as text that `read_machine` reads back to the last bit."""
    if not isinstance(machine, Machine):
        raise StrategyError(
            f"{machine!r:.80} is not a Machine; solvers.as_machine(player, game) makes one of it"
        )
    write_atomically(Path(path), machine_text(machine).encode())


def read_machine(path: str | os.PathLike[str]) -> Machine:
    """The machine in a `.machine` file. Without a name of its own, it takes the file's."""
    try:
        text = read_text(Path(path))
    except InputError as error:
        raise StrategyError(str(error)) from None
    try:
        return _machine(tomllib.loads(text), Path(path).stem)
    except (ValueError, RecursionError, StrategyError) as error:
        raise StrategyError(f"{path}: {error}") from None


def machine_text(machine: Machine) -> str:
    return "\n".join(_lines(machine)) + "\n"


def _lines(machine: Machine) -> Iterator[str]:
    count, starts = machine.play.shape[-1], np.flatnonzero(machine.start)
    yield f"version = {VERSION}"
    yield f"name = {json.dumps(machine.name, ensure_ascii=False)}".replace("\x7f", r"\u007f")
    yield f"actions = {_spell_actions(machine.roles, count)}"
    yield f"start = {starts[0] if len(starts) == 1 else _spell_branches(starts, machine.start[starts])}"
    sizes = machine.next_state.shape[1 : None if machine.chances is None else -1]
    cases = [(case, _spell_case(case, sizes, machine.roles)) for case in np.ndindex(sizes)]
    for state, play in enumerate(machine.play):
        yield f"\n[states.{state}]"
        if play.ndim == 1 and np.count_nonzero(play) == 1:
            yield f"play = {json.dumps(_move(int(play.argmax()), machine.roles))}"
        else:
            yield f"play = {play.tolist()}"
        for case, key in cases:
            targets = machine.next_state[state][case]
            shown = (
                targets if machine.chances is None else _spell_branches(targets, machine.chances[state][case])
            )
            yield f'"{key}" = {shown}'


def _spell_actions(roles: bool, count: int) -> str:
    if roles and count != 2:
        raise StrategyError(f"a machine that plays C and D has two actions, not {count}")
    return '"CD"' if roles else str(count)


def _move(action: int, roles: bool) -> str | int:
    return "CD"[action] if roles and action < 2 else action


def _spell_case(case: Sequence[int], sizes: Sequence[int], roles: bool) -> str:
    return " ".join(
        "*" if sizes[axis] == 1 else str(_move(at, roles and axis < 2)) for axis, at in enumerate(case)
    )


def _spell_branches(targets: Array, chances: Array) -> str:
    return str([list(pair) for pair in zip(targets.tolist(), chances.tolist(), strict=True)])


def _machine(document: dict[str, Any], default_name: str) -> Machine:
    _check_head(document)
    roles = str(document["actions"]).upper() == "CD"
    count = 2 if roles else whole_number(document["actions"], 'actions (a count, or "CD")', most=100_000)
    states = document["states"]
    _check_size("play", (len(states), count))
    numbers = {label: number for number, label in enumerate(states)}
    plays, rules = [], []
    for label, table in states.items():
        try:
            if not isinstance(table, dict) or "play" not in table or len(table) < 2:
                raise InputError('give its play and where it leads, as in play = "C" and "* *" = 0')
            plays.append(_play(table["play"], count, roles))
            rules.append(
                [(_case(key, roles), _branches(to, numbers)) for key, to in table.items() if key != "play"]
            )
        except InputError as error:
            raise InputError(f"in state {label}: {error}") from None
    targets, chances = _transitions(rules, list(states), roles)
    certain = not any(
        isinstance(to, list) for table in states.values() for key, to in table.items() if key != "play"
    )
    start = np.zeros(len(states))
    for state, chance in _branches(document.get("start", next(iter(states))), numbers):
        start[state] += chance
    if len({len(play) for play in plays if play.ndim == 2}) > 1:
        raise InputError("the states give their play for different numbers of game states; give all the same")
    _check_size("play", (len(plays), max(play.size for play in plays)))
    play = np.stack(np.broadcast_arrays(*plays))
    machine = Machine(
        play,
        targets[..., 0] if certain else targets,
        str(document.get("name", default_name)),
        chances=None if certain else chances,
        start=start,
        roles=roles,
    )
    # The constructor rescales chances to sum to one, which may move their last bits a second time.
    for part, written in {"play": play, "start": start, **({} if certain else {"chances": chances})}.items():
        if np.abs(getattr(machine, part) - written).max() < 1e-14:
            setattr(machine, part, frozen(written))
    return machine


def _check_head(document: Mapping[str, Any]) -> None:
    if "version" not in document:
        raise InputError(f"it has no version; begin the file with version = {VERSION}")
    if whole_number(document["version"], "version") > VERSION:
        raise InputError(
            f"it has version {document['version']}, and this arena reads up to {VERSION}; upgrade arena"
        )
    for key in document.keys() - _KEYS:
        raise InputError(f"{key!r} means nothing here; the keys are {', '.join(_KEYS)}")
    if "actions" not in document:
        raise InputError('it does not say what it plays; add actions = "CD", or the number of actions')
    if not isinstance(document.get("states"), dict) or not document["states"]:
        raise InputError("it has no states; add a table such as [states.0]")


def _check_size(what: str, shape: tuple[int, ...]) -> None:
    if np.prod(shape, dtype=np.float64) > MAX_ENTRIES:
        raise InputError(f"its {what} would have shape {shape}; the limit is {MAX_ENTRIES:,} entries")


def _index(word: object, roles: bool, what: str) -> int:
    text = str(word).strip().upper()
    if roles and text in ("C", "D"):
        return "CD".index(text)
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise InputError(f"{what} is {word!r}; give {'C or D' if roles else 'a number from 0'}")
    return int(text)


def _play(written: object, count: int, roles: bool) -> Floats:
    if not isinstance(written, list):
        action = _index(written, roles, "play")
        if action >= count:
            raise InputError(f"play is {written}; give an action from 0 to {count - 1}")
        return np.eye(1, count, action).ravel()
    chances = float_array(written, "play")
    if chances.ndim > 2 or chances.shape[-1] != count:
        raise InputError(f"play is {written!r:.60}; give one action, or a chance for each of {count}")
    return chances


def _case(key: str, roles: bool) -> tuple[int | None, ...]:
    words = list(key) if re.fullmatch(r"[CDcd*]{2}", key) else key.replace(",", " ").split()
    if len(words) not in (2, 3):
        raise InputError(f'{key!r} is not a pair of moves; give mine and then theirs, as in "C D" or "* 1"')
    return tuple(
        None if word == "*" else _index(word, roles and axis < 2, _AXES[axis])
        for axis, word in enumerate(words)
    )


def _branches(written: object, numbers: Mapping[str, int]) -> _Branches:
    pairs = written if isinstance(written, list) else [[written, 1.0]]
    if not pairs or not all(
        isinstance(pair, list) and len(pair) == 2 and np.isscalar(pair[1]) for pair in pairs
    ):
        raise InputError(f"{written!r:.60} is not a state; give one, or pairs such as [[0, 0.9], [1, 0.1]]")
    for label, _ in pairs:
        if str(label) not in numbers:
            raise InputError(f"there is no state {label!r:.60}; add [states.{label!s:.60}] or mend the name")
    return [
        (numbers[str(label)], p if type(p) is float else float(float_array(p, "a chance")))
        for label, p in pairs
    ]


def _transitions(
    rules: Sequence[Sequence[tuple[tuple[int | None, ...], _Branches]]], labels: Sequence[str], roles: bool
) -> tuple[Array, Floats]:
    """Targets and chances, [state, case..., branch]. An axis is as long as the largest move named on it."""
    cases = {case for own in rules for case, _ in own}
    named = [[case[axis] for case in cases if axis < len(case)] for axis in range(max(map(len, cases)))]
    sizes = [max([1, *(max(at + 1, 2) for at in seen if at is not None)]) for seen in named]
    shape = (len(rules), *sizes, max(len(branches) for own in rules for _, branches in own))
    _check_size("transitions", shape)
    targets, chances, covered = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape[:-1], np.int64)
    for state, own in enumerate(rules):
        for case, branches in own:
            where = (state, *(slice(None) if at is None else at for at in case))
            covered[where] += 1
            for branch, (target, chance) in enumerate(branches):
                targets[where][..., branch], chances[where][..., branch] = target, chance
    for state, *moves in np.argwhere(covered != 1).tolist()[:1]:
        fault = "no line" if covered[(state, *moves)] == 0 else "more than one line"
        raise InputError(
            f'state {labels[state]} has {fault} for "{_spell_case(moves, sizes, roles)}"; give exactly one'
        )
    return targets, chances
