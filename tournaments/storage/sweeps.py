"""A sweep's folder: its table, and under `points/` a stored tournament for each point."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.core.folders import MANIFEST, Folder, FolderLike, StudyError, claim, different_study
from arena.tournaments.result import TournamentResult
from arena.tournaments.storage.tables import read_result, write_spec
from arena.tournaments.sweep_result import SweepResult

POINTS = "points"


def store_sweep(
    out: FolderLike, points: list[dict[str, Any]], seed: int, store: Callable[[int, Path], TournamentResult]
) -> SweepResult:
    """Start or extend a sweep. `store(number, folder)` puts the tournament of one point in its folder."""
    with claim(out, "sweep", {"axes": sorted(points[0]), "seed": seed}) as folder:
        names = [_folder_name(point) for point in points]
        begun = {file.parent.name for file in (folder.path / POINTS).glob(f"*/{MANIFEST}")}
        if begun - set(names):
            raise different_study(folder, "it has other values, and values can be added but not removed")
        # Those begun go first: if the study is another one, they refuse it before anything is added.
        order = sorted(range(len(names)), key=lambda at: names[at] not in begun)
        results = {at: store(at, folder.path / POINTS / names[at]) for at in order}
        result = SweepResult(points, [results[at] for at in sorted(results)])
        _finish(folder, result, names)
        return result


def _folder_name(point: Mapping[str, Any]) -> str:
    """A digest, since values are users' text."""
    return hashlib.sha256(repr(sorted(point.items())).encode()).hexdigest()[:16]


def _finish(folder: Folder, result: SweepResult, names: Sequence[str]) -> None:
    write_spec(folder, result.spec)
    tallies = [Folder.open(folder.path / POINTS / name).result["tables"]["tallies"] for name in names]
    folder.finish(
        {"sweep": result.table}, points=result.points, folders=names, tallies=tallies, file=result.spec
    )


def read_sweep(folder: Folder) -> SweepResult:
    facts, results = folder.result, []
    for name, tallies in zip(facts["folders"], facts["tallies"], strict=True):
        if not re.fullmatch("[0-9a-f]+", name):
            raise StudyError(f"{folder.path} names a point {name!r}, which arena did not write")
        point = Folder.open(folder.path / POINTS / name)
        if point.result["tables"]["tallies"] != tallies:
            raise StudyError(
                f"the study in {folder.path} is half extended; run the same command to resume it"
            )
        results.append(read_result(point))
    return SweepResult(facts["points"], results)
