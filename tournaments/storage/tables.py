"""A finished tournament as Parquet tables, and back. The other tables all follow from `tallies`."""

import itertools
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from arena.core.folders import Folder, write_atomically
from arena.engine.automaton import Automaton
from arena.engine.conditions import Conditions
from arena.engine.tally import Tallies
from arena.tournaments.records import Record
from arena.tournaments.result import TournamentResult
from arena.tournaments.schedule import Schedule
from arena.tournaments.specs.writing import spec_text
from arena.tournaments.storage import games

# Parquet is slow with very many columns, and `pairings` holds the same numbers.
_MOST_COLUMNS = 2000
_SETTINGS = ("repetitions", "self_play", "seed", "interpreted", "method", "long_run")
_ARRAYS = ("start", "play", "targets", "chances")


def write_result(folder: Folder, result: TournamentResult) -> None:
    schedule = result.schedule
    names = ["ranking", "entrants", "pairings"] + ["outcomes"] * (result.game.joint_count <= _MOST_COLUMNS)
    names += ["payoff_matrix", "wins", "cooperation"] * (max(map(len, schedule.rosters)) <= _MOST_COLUMNS)
    tables = {name: getattr(result, name) for name in names}
    tables |= {"tallies": _tallies(result), "machines": _machines(result)}
    write_spec(folder, result.spec)
    folder.finish(
        tables | games.game_tables(result.game, result.matrix_game),
        game=games.game_facts(result.game),
        conditions=asdict(result.conditions),
        settings={key: getattr(result, key) for key in _SETTINGS},
        schedule={key: getattr(schedule, key) for key in ("rosters", "mirrored", "format", "sides", "nodes")},
    )


def write_spec(folder: Folder, spec: dict[str, Any]) -> None:
    write_atomically(folder.path / "study.toml", spec_text(spec).encode())


def read_result(folder: Folder) -> TournamentResult:
    facts = folder.result
    game, matrix = games.read_game(facts["game"], folder.read_table)
    stored, layout = folder.read_table("tallies"), facts["schedule"]
    rosters = tuple(np.array(roster, dtype=np.int64) for roster in layout["rosters"])
    schedule = Schedule(
        tuple(_records(folder, np.concatenate(rosters).tolist())),
        rosters,
        np.ascontiguousarray(stored.iloc[:, : game.player_count].to_numpy(np.int64)),
        layout["mirrored"],
        layout["format"],
        tuple(layout["sides"]),
        tuple(layout["nodes"]),
    )
    wide = [np.stack(stored.pop("outcomes").tolist())] if "outcomes" in stored else []
    rows = np.hstack([stored.iloc[:, game.player_count :].to_numpy(np.float64), *wide])
    result = TournamentResult(
        game,
        Conditions(**facts["conditions"]),
        schedule=schedule,
        tallies=Tallies(np.ascontiguousarray(rows), game.player_count),
        matrix_game=matrix,
        **facts["settings"],
    )
    vars(result)["spec"] = facts["spec"]["file"]
    return result


def _tallies(result: TournamentResult) -> pd.DataFrame:
    """Entrants by their number, and then the columns of `arena.engine.tally`."""
    seats = [str(seat + 1) for seat in range(result.game.player_count)]
    parts = [*seats, "weight"]
    titles = ["count", "chancy", *(f"wins {seat}" for seat in seats)]
    titles += [f"{kind} {part}" for kind in ("origin", "sum") for part in parts]
    titles += [f"product {first} {second}" for first, second in itertools.product(parts, parts)]
    columns: dict[str, Any] = {
        f"entrant {seat}": own for seat, own in zip(seats, result.schedule.pairings.T, strict=True)
    }
    columns |= zip(titles, result.tallies.rows.T, strict=False)
    counts = result.tallies.outcomes
    if counts.shape[1] > _MOST_COLUMNS:
        columns["outcomes"] = list(counts)
    else:
        columns |= {f"outcome {joint}": own for joint, own in enumerate(counts.T)}
    return pd.DataFrame(columns, copy=False)


def _machines(result: TournamentResult) -> pd.DataFrame:
    """Each array of `Automaton` in C order, beside its shape."""
    rows = [
        (number, record.name, seat, *(part for key in _ARRAYS for part in _flat(getattr(automaton, key))))
        for number, record in enumerate(result.records)
        for seat, automaton in record.automata.items()
    ]
    titles = [title for key in _ARRAYS for title in (key, f"{key} shape")]
    return pd.DataFrame(rows, columns=["entrant", "name", "seat", *titles])


def _flat(array: Any) -> tuple[Any, list[int]]:
    return array.ravel(), list(array.shape)


def _records(folder: Folder, listed: list[int]) -> list[Record]:
    facts = folder.read_table("entrants")[["name", "rule", "form", "source", "fingerprint"]]
    records = {number: Record(*row) for number, row in zip(listed, facts.to_numpy().tolist(), strict=True)}
    for row in folder.read_table("machines").to_dict(orient="records"):
        arrays = (row[key].reshape(row[f"{key} shape"]) for key in _ARRAYS)
        records[row["entrant"]].automata[row["seat"]] = Automaton(*arrays)
    return [records[number] for number in range(len(records))]
