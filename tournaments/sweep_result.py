"""The result of a sweep."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from arena.core.display import as_html, as_text
from arena.core.folders import FolderLike
from arena.tournaments.result import TournamentResult
from arena.tournaments.spreadsheets import write_csv


@dataclass(frozen=True, repr=False, eq=False)
class SweepResult:
    """`results[i]` is the whole tournament at `points[i]`, which has a value for each axis."""

    points: list[dict[str, Any]]
    results: list[TournamentResult]

    @property
    def axes(self) -> list[str]:
        return list(self.points[0])

    @property
    def seed(self) -> int:
        return self.results[0].seed

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each point and entrant: the axes, and then the columns of a tournament's ranking."""
        rankings = pd.concat([result.ranking for result in self.results], ignore_index=True)
        where = pd.DataFrame(self.points)
        where = where.loc[where.index.repeat([len(result.ranking) for result in self.results])]
        return pd.concat([where.reset_index(drop=True), rankings], axis=1)

    @cached_property
    def spec(self) -> dict[str, Any]:
        """The keys of a spec file that repeats the sweep."""
        sweep = {axis: list(dict.fromkeys(point[axis] for point in self.points)) for axis in self.axes}
        if "game" in sweep:
            games = {
                point["game"]: result
                for point, result in zip(self.points[::-1], self.results[::-1], strict=True)
            }
            sweep["game"] = [games[label].spec["game"] for label in sweep["game"]]
        return {key: value for key, value in self.results[0].spec.items() if key not in sweep} | {
            "sweep": sweep
        }

    def save(self, folder: FolderLike) -> None:
        """Keep it as `out=` would have, for `arena.load`."""
        from arena.tournaments.storage.sweeps import store_sweep

        def store(at: int, place: Path) -> TournamentResult:
            self.results[at].save(place)
            return self.results[at]

        store_sweep(folder, self.points, self.seed, store)

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Save the table so that a spreadsheet takes no name for a formula."""
        write_csv(self.table, path)

    @property
    def summary(self) -> str:
        """What all points share, in one line."""
        summaries = [result.summary.rsplit(": ", 1) for result in self.results]
        games, parts = {game for game, _ in summaries}, [set(rest.split(", ")) for _, rest in summaries]
        shared = [part for part in summaries[0][1].split(", ") if all(part in each for each in parts)]
        names = games if len(games) == 1 else {game.partition("(")[0] for game in games}
        return f"{names.pop() if len(names) == 1 else 'several games'}: {', '.join(shared)}"

    def __repr__(self) -> str:
        return as_text(self.summary, self.table)

    def _repr_html_(self) -> str:
        return as_html(self.summary, self.table)
