"""Gambit's strategic-form files, which list either payoffs or outcomes. The first player's action runs fastest."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from arena.games.gambit import Words, braced, opening, quoted, usable_labels
from arena.games.matrix import Game

MAX_PAYOFFS = 5_000_000


def read(path: Path) -> Game:
    words = Words(path, "NFG", "1")
    shape, actions = _read_actions(words)
    cells, players = math.prod(shape), len(shape)
    if cells * players > MAX_PAYOFFS:
        words.fail(f"the game has {cells * players:.3g} payoffs; the limit is {MAX_PAYOFFS:,}")
    words.skip_comment()
    if words.skip("{"):
        outcomes = _read_outcomes(words)
        chosen = (words.integer("the number of an outcome", 0, len(outcomes) - 1) for _ in range(cells))
        numbers = [payoff for outcome in chosen for payoff in outcomes[outcome]]
    else:
        what = f"one of the {cells * players:,} payoffs"
        numbers = [words.number(what) for _ in range(cells * players)]
    words.finish(f"all {cells:,} outcomes")
    tables = np.array(numbers).reshape((players, *shape), order="F")
    labels = actions or [usable_labels([""] * count) for count in shape]
    return Game(*tables, name=words.title, players=words.players, actions=labels)


def text(game: Game, outcomes: bool = False) -> str:
    """The file of a game. With `outcomes`, each distinct list of payoffs is written once and then numbered."""
    actions = braced(braced(map(quoted, labels)) for labels in game.actions)
    lines = [opening("NFG 1", game.name, game.players), actions, '""', ""]
    cells = [tuple(map(str, cell)) for cell in game.exact.T.reshape(-1, game.player_count)]
    if outcomes:
        numbers = {cell: str(number) for number, cell in enumerate(dict.fromkeys(cells), 1)}
        lines += ["{", *(braced(['""', ", ".join(cell)]) for cell in numbers), "}"]
        lines.append(" ".join(numbers[cell] for cell in cells))
    else:
        lines += map(" ".join, cells)
    return "\n".join(lines) + "\n"


def _read_actions(words: Words) -> tuple[list[int], list[list[str]]]:
    """Each player's number of actions, and their labels if the file has any."""
    words.expect("{")
    actions = [words.labels("a strategy's name") for _ in words.players] if words.next == "{" else []
    shape = list(map(len, actions)) or [
        words.integer(f"the strategy count of {name}", 1) for name in words.players
    ]
    if not words.skip("}"):
        words.missing(f"}} after the strategies of {len(shape)} players")
    return shape, actions


def _read_outcomes(words: Words) -> list[tuple[Any, ...]]:
    """Outcome 0, which is never listed, pays nothing."""
    outcomes: list[tuple[Any, ...]] = [(0,) * len(words.players)]
    while words.expect("{", "}") == "{":
        words.text("the outcome's name")
        outcomes.append(words.payoffs())
    return outcomes
