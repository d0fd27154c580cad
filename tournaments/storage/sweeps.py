"""A sweep's folder: its table, and under `points/` a stored tournament for each point."""

import re

from arena.core.folders import Folder, StudyError, write_atomically
from arena.tournaments.sweep_result import SweepResult

POINTS = "points"


def write_sweep(folder: Folder, result: SweepResult, names: list[str]) -> None:
    from arena.tournaments.specs.writing import spec_text
    from arena.tournaments.storage.tables import SPEC_FILE

    write_atomically(folder.path / SPEC_FILE, spec_text(result.spec).encode())
    folders = [Folder.open(folder.path / POINTS / name) for name in names]
    tallies = [each.result["tables"]["tallies"] for each in folders]
    folder.finish(
        {"sweep": result.table}, points=result.points, folders=names, tallies=tallies, file=result.spec
    )


def read_sweep(folder: Folder) -> SweepResult:
    from arena.tournaments.storage.tables import read_result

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
