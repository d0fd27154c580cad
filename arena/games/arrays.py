"""A stochastic game as named arrays of numbers and text, which can be stored without code."""

import json
from collections.abc import Mapping

import numpy as np

from arena.core.arrays import Array
from arena.games.board import Board
from arena.games.stochastic import StochasticGame
from arena.games.transitions import Transitions


def game_arrays(game: StochasticGame) -> dict[str, Array]:
    moves, board = game.transitions, game.board
    arrays: dict[str, Array] = {"offsets": moves.offsets, "targets": moves.targets, "chances": moves.chances}
    arrays |= {"rewards": game.rewards} if moves.rewards is None else {"outcome_rewards": moves.rewards}
    arrays |= {"start": game.start, "terminal": game.terminal, "legal": np.hstack(game.legal)}
    facts: dict[str, object] = {"labelling": game.labelling, "states": game.states}
    if board is not None:
        arrays |= {"walls": board.walls, "positions": board.positions}
        arrays |= {} if board.ball is None else {"ball": board.ball}
        facts |= {"marks": list(board.marks.items()), "barriers": board.barriers}
    return arrays | {"game": np.frombuffer(json.dumps(facts).encode(), np.uint8)}


def game_from_arrays(arrays: Mapping[str, Array]) -> StochasticGame:
    facts, board = json.loads(arrays["game"].tobytes()), None
    shape = [len(own) for own in facts["labelling"]["actions"]]
    if "walls" in arrays:
        marks = {tuple(cell): text for cell, text in facts["marks"]}
        barriers = tuple((tuple(first), tuple(second)) for first, second in facts["barriers"])
        board = Board(arrays["walls"], arrays["positions"], marks, barriers, arrays.get("ball"))
    return StochasticGame(
        Transitions(arrays["offsets"], arrays["targets"], arrays["chances"], arrays.get("outcome_rewards")),
        arrays["rewards"] if "rewards" in arrays else np.zeros((len(shape), len(arrays["start"]), *shape)),
        start=arrays["start"],
        terminal=arrays["terminal"],
        legal=np.split(arrays["legal"], np.cumsum(shape)[:-1], axis=1),
        states=facts["states"],
        board=board,
        **facts["labelling"],
    )
