"""A tournament's result on the terminal, or as JSON."""

import math
from collections.abc import Callable
from typing import Any

from arena.cli.output import number_format, plain, print_json, print_table, say, say_interpreted
from arena.tournaments.result import TournamentResult


def show_tournament(result: TournamentResult, *, json: bool, matrix: bool, seconds: float) -> None:
    if json:
        print_json(
            {
                "game": result.game.name,
                **plain(result.conditions),
                **{
                    key: getattr(result, key)
                    for key in ("repetitions", "self_play", "seed", "method", "ranking")
                },
                **{
                    key: getattr(result, key).to_dict(orient="index")
                    for key in ("payoff_matrix", "wins", "cooperation")
                },
                "interpreted": result.interpreted,
                "timing": {"seconds": seconds},
            }
        )
        return
    say(f"{result.summary}\n")
    number = number_format(result.ranking["score"])
    _print_ranking(result.ranking.to_dict(orient="records"), number)
    if matrix:
        say("\nThe row's mean payoff a turn against the column:\n")
        table = result.payoff_matrix
        print_table(["", *table.columns], [[name, *map(number, row)] for name, row in table.iterrows()])
    say_interpreted(result.interpreted)


def _print_ranking(rows: list[dict[Any, Any]], number: Callable[[float], str]) -> None:
    unknown = any(math.isnan(row["low"]) for row in rows)
    columns: dict[str, Callable[[dict[str, Any]], object]] = {
        "seat": lambda row: row.get("seat", ""),
        "rank": lambda row: row["rank"],
        "name": lambda row: row["name"],
        "score": lambda row: number(row["score"]),
        "95% interval": lambda row: (
            f"{number(row['low'])} to {number(row['high'])}" * (row["low"] < row["high"])
        ),
        "tie": lambda row: (
            f"{row['best_rank']}-{row['worst_rank']}" * (row["best_rank"] < row["worst_rank"] and not unknown)
        ),
        "wins": lambda row: "" if math.isnan(row["wins"]) else f"{row['wins']:.1f}",
        "cooperation": lambda row: "" if math.isnan(row["cooperation"]) else f"{row['cooperation']:.0%}",
    }
    filled = {title: cells for title, cell in columns.items() if any(cells := [cell(row) for row in rows])}
    left = [index for index, title in enumerate(filled) if title in ("seat", "name")]
    print_table(list(filled), zip(*filled.values(), strict=True), left=left)
    say("\nscore: mean payoff a turn." + " tie: the ranks that chance leaves open." * ("tie" in filled))
    if unknown:
        say("One repetition gives no interval; raise --repetitions.")
