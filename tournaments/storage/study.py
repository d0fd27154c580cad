"""Claims a folder for a tournament, and decides whether what it holds is the same study."""

import contextlib
import hashlib
import sysconfig
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from arena.core.errors import StrategyError
from arena.core.folders import Folder, FolderLike, StudyError, claim, different_study
from arena.engine.streams import label_key
from arena.tournaments.entrants import split_file
from arena.tournaments.result import TournamentResult
from arena.tournaments.storage.games import game_digest
from arena.tournaments.storage.journal import Journal, check_repetitions
from arena.tournaments.storage.tables import write_result

KIND = "tournament"


@dataclass(frozen=True)
class Study:
    folder: Folder
    journal: Journal
    plan: TournamentResult

    def finish(self, result: TournamentResult) -> TournamentResult:
        # As they were before play, which may have changed an unguarded player's globals.
        vars(result).update(records=self.plan.records, spec=self.plan.spec)
        write_result(self.folder, result)
        return result


@contextlib.contextmanager
def open_study(out: FolderLike, plan: TournamentResult) -> Iterator[Study]:
    """Start or resume `plan` in a folder. It may have more entrants and repetitions than before."""
    spec = _identity(plan)
    with claim(out, KIND, spec, may_differ=("repetitions", "entrants", "file")) as folder:
        _check_entrants(folder, spec["entrants"])
        if "result" in folder.manifest:
            check_repetitions(folder, folder.result["spec"]["repetitions"], plan.repetitions)
        keys = np.array([label_key((record.name, record.fingerprint)) for record in plan.records])
        journal = Journal(
            folder, keys, plan.schedule.names, plan.schedule.pairings, plan.game, plan.repetitions
        )
        folder.note(spec=spec, failed=None)
        with _noting_failure(folder):
            yield Study(folder, journal, plan)


@contextlib.contextmanager
def _noting_failure(folder: Folder) -> Iterator[None]:
    try:
        yield
    except StrategyError as error:
        # Such a message starts with the entrant's label.
        named = [
            each["name"] for each in folder.spec["entrants"] if str(error).startswith(f"{each['name']} ")
        ]
        with contextlib.suppress(StudyError):
            folder.note(failed=max(named, key=len, default=None))
        raise


def _identity(plan: TournamentResult) -> dict[str, Any]:
    """Everything that decides the result, and under "file" the spec that asks for it."""
    schedule = plan.schedule
    fixed = schedule.format in ("graph", "groups")
    return {
        "arena": version("arena-gametheory"),
        "game": game_digest(plan.game),
        "format": schedule.format,
        "draw": hashlib.sha256(schedule.pairings.astype("<i8").tobytes()).hexdigest() if fixed else None,
        **asdict(plan.conditions),
        **{key: getattr(plan, key) for key in ("method", "long_run", "self_play", "repetitions", "seed")},
        "entrants": [
            {"name": record.name, "side": side, "source": record.source, "fingerprint": record.fingerprint}
            for record, side in zip(plan.records, schedule.side_of.tolist(), strict=True)
        ],
        "file": plan.spec,
    }


def _check_entrants(folder: Folder, entrants: list[dict[str, Any]]) -> None:
    """All who had entered must be there, unchanged; but one that failed may be mended or withdrawn."""
    asked = {(each["side"], each["name"]): each["fingerprint"] for each in entrants}
    excused = _excused(folder)
    for old in folder.spec["entrants"]:
        name, fingerprint = old["name"], asked.get((old["side"], old["name"]))
        if fingerprint == old["fingerprint"] or name in excused:
            continue
        if fingerprint is None:
            raise different_study(folder, f"it also has {name}, and entrants can be added but not removed")
        file = split_file(old["source"])
        causes = [f"{name} has changed since", *([f"its file {file[0]}"] if file else [])]
        began = folder.manifest["versions"]["python"].rpartition(".")[0]
        if began != sysconfig.get_python_version():
            causes.append(f"Python, which was {began}")
        raise different_study(folder, ", or ".join(causes))


def _excused(folder: Folder) -> set[str]:
    """The entrant that ended the last run, and those from its file, unless a finished result has them."""

    def home(entrant: dict[str, Any]) -> object:
        return (split_file(entrant["source"]) or [entrant["name"]])[0]

    entrants = folder.spec["entrants"]
    homes = {home(each) for each in entrants if each["name"] == folder.manifest.get("failed")}
    published = folder.result["spec"]["entrants"] if "result" in folder.manifest else []
    return {each["name"] for each in entrants if home(each) in homes} - {each["name"] for each in published}
