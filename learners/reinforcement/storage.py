"""Learners in folders. They are kept as arrays of numbers and text, so loading one runs no code."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

import numpy as np

from arena.core.arrays import Array
from arena.core.folders import Folder, FolderLike, StudyError, claim
from arena.games.arrays import game_arrays, game_from_arrays
from arena.learners.reinforcement.learner import Learner
from arena.learners.reinforcement.settings import setting_names

# Of the memory that `layout` describes.
VERSION = 1
PIECE = "learner"


def description(learner: Learner) -> dict[str, Any]:
    """In JSON's types, with a digest of what it knows."""
    known = {f"seat {seat}": memory for seat, memory in learner.memories.items()}
    settings = {
        key: value for key, value in asdict(learner.settings).items() if key in setting_names(learner.method)
    }
    return {"name": learner.name, "method": learner.method, "settings": settings, "knows": digest(known)}


def digest(arrays: dict[str, Array]) -> str:
    summary = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        summary.update(f"{name} {array.shape}".encode() + array.tobytes())
    return summary.hexdigest()


def write_learner(folder: Folder, learner: Learner, piece: str = PIECE) -> None:
    arrays = {f"seat {seat}": memory for seat, memory in learner.memories.items()}
    facts = json.dumps(description(learner) | {"version": VERSION})
    folder.write_piece(piece, arrays | game_arrays(learner.learned_game) | {"learner": np.array(facts)})


def read_learner(folder: Folder, piece: str = PIECE) -> Learner:
    arrays = folder.read_piece(piece)
    if arrays is None:
        raise StudyError(
            f"{folder.path} holds no whole learner; run the same training command to finish or mend it"
        )
    facts = json.loads(str(arrays["learner"]))
    if facts["version"] > VERSION:
        raise StudyError(f"{folder.path} holds a learner from a newer arena; upgrade to open it")
    memories = {int(name[5:]): memory for name, memory in arrays.items() if name.startswith("seat ")}
    learner = Learner(facts["method"], **facts["settings"]).renamed(facts["name"])
    return learner.taught(game_from_arrays(arrays), memories)


def save_learner(learner: Learner, out: FolderLike) -> None:
    with claim(out, "learner", description(learner) | {"game": learner.learned_game.name}) as folder:
        write_learner(folder, learner)
        folder.finish({})
