"""The ranking of each roster, with a scale on which to draw its intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.arrays import Ints
from arena.core.display import decimals_for
from arena.tournaments.result import TournamentResult


@dataclass(frozen=True)
class Ranking:
    """`rows` are those of `TournamentResult.ranking`, each with its `entrant`. The scale is `least` to `most`."""

    side: str
    rows: list[dict[Any, Any]]
    filled: set[str]
    least: float
    most: float

    def number(self, value: float) -> str:
        return f"{value:.{decimals_for(max(-self.least, self.most))}f}"

    def percent(self, value: float) -> str:
        """How far along the scale a score lies."""
        return (
            f"{100 * (value - self.least) / (self.most - self.least) if self.most > self.least else 50:.2f}%"
        )


def rankings_of(result: TournamentResult, ranked: list[Ints]) -> list[Ranking]:
    table = result.ranking.assign(entrant=np.concatenate(ranked))
    rankings = []
    for side, roster in zip(result.schedule.sides or [""], ranked, strict=True):
        own = table[table["entrant"].isin(roster)]
        known = own["low"].notna().all()
        present = {
            "node": "node" in own,
            "interval": (own["low"] < own["high"]).any(),
            "unknown interval": not known,
            "tie": known and (own["best_rank"] < own["worst_rank"]).any(),
            "wins": own["wins"].notna().any(),
            "cooperation": own["cooperation"].notna().any(),
        }
        ends = own[["low", "score", "high"]].to_numpy()
        filled = {column for column, there in present.items() if there}
        rankings.append(
            Ranking(side, own.to_dict(orient="records"), filled, np.nanmin(ends), np.nanmax(ends))
        )
    return rankings
