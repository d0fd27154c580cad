"""A game as tables, and back."""

import hashlib
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.games.matrix import Game
from arena.games.stochastic import StochasticGame

if TYPE_CHECKING:
    import pandas as pd


def game_digest(game: StochasticGame) -> str:
    """Changes with anything about the game but its name."""
    labels = game.labelling | {"name": None, "states": game.states, "symmetric": bool(game.is_symmetric)}
    digest = hashlib.sha256(json.dumps(labels, default=int).encode())
    moves = game.transitions
    for array in (game.transition_rewards, game.start, game.terminal, *game.legal, *vars(moves).values()):
        digest.update(np.asarray(array, "<f8").tobytes())
    return digest.hexdigest()


def game_facts(game: StochasticGame) -> dict[str, Any]:
    return {"labelling": game.labelling, "symmetric": bool(game.is_symmetric)}


def game_tables(game: StochasticGame, matrix: Game | None) -> dict[str, pd.DataFrame]:
    """`game` has a row for each state and joint action, to which those of `transitions` refer."""
    import pandas as pd

    seats = range(game.player_count)
    state, *actions = np.indices(game.rewards.shape[1:]).reshape(game.player_count + 1, -1)
    outcomes: dict[str, Any] = {"state": state}
    outcomes |= {
        f"action {seat + 1}": pd.Categorical.from_codes(actions[seat], pd.Index(game.actions[seat]))
        for seat in seats
    }
    outcomes |= {f"payoff {seat + 1}": game.rewards[seat].ravel() for seat in seats}
    if matrix is not None:
        outcomes |= {f"exact {seat + 1}": list(map(str, matrix.exact[seat].flat)) for seat in seats}
        return {"game": pd.DataFrame(outcomes)}
    states = {"name": game.states, "start": game.start, "terminal": game.terminal}
    moves = game.transitions
    return {
        "game": pd.DataFrame(outcomes),
        "states": pd.DataFrame(states | {f"legal {seat + 1}": list(game.legal[seat]) for seat in seats}),
        "transitions": pd.DataFrame(
            {"row": moves.rows, "next state": moves.targets, "chance": moves.chances}
        ),
    }


def read_game(
    facts: dict[str, Any], table: Callable[[str], pd.DataFrame]
) -> tuple[StochasticGame, Game | None]:
    labelling, outcomes = facts["labelling"], table("game")
    shape = [len(labels) for labels in labelling["actions"]]
    seats = range(1, len(shape) + 1)
    if "exact 1" in outcomes:
        matrix = Game(
            *(outcomes[f"exact {seat}"].to_numpy(object).reshape(shape) for seat in seats), **labelling
        )
        return StochasticGame.repeated(matrix), matrix
    from scipy.sparse import csr_array

    states, moves = table("states"), table("transitions")
    entries = moves["chance"].to_numpy(), (moves["row"].to_numpy(), moves["next state"].to_numpy())
    game = StochasticGame(
        csr_array(entries, shape=(len(outcomes), len(states))),
        np.array([outcomes[f"payoff {seat}"].to_numpy().reshape(-1, *shape) for seat in seats]),
        start=states["start"].to_numpy(),
        terminal=states["terminal"].to_numpy(),
        legal=[np.stack(states[f"legal {seat}"].tolist()) for seat in seats],
        states=states["name"].tolist(),
        **labelling,
    )
    game.is_symmetric = facts["symmetric"]
    return game, None
