"""A tournament's result on the terminal, or as JSON."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from arena.cli.output import number_format, plain, print_json, print_table, say, say_interpreted
from arena.tournaments.result import TournamentResult
from arena.tournaments.sweep_result import SweepResult

# Past this, a graph's matrices are nearly all blank, and its pairings say the same.
_MOST_NODES_IN_A_MATRIX = 1000


def show_result(result: TournamentResult | SweepResult, *, json: bool, matrix: bool, seconds: float) -> None:
    if json:
        facts = _sweep_json(result) if isinstance(result, SweepResult) else _tournament_json(result)
        print_json(facts | {"timing": {"seconds": seconds}})
    elif isinstance(result, SweepResult):
        _print_sweep(result)
    else:
        _print_tournament(result, matrix)


def _tournament_json(result: TournamentResult) -> dict[str, Any]:
    facts = {"game": result.game.name, **plain(result.conditions), "format": result.schedule.format}
    facts |= {"turns": None} if result.long_run else {}
    for key in ("repetitions", "self_play", "seed", "method", "long_run", "ranking"):
        facts[key] = getattr(result, key)
    if result.method == "exact":
        facts |= {"repetitions": None, "seed": result.seed if result.schedule.format == "groups" else None}
    if len(result.schedule.nodes) > _MOST_NODES_IN_A_MATRIX:
        rows = result.pairings.iterrows()
        facts["pairings"] = [{"names": names, "scores": row.tolist()} for names, row in rows]
    else:
        for key in ("payoff_matrix", "wins", "cooperation"):
            facts[key] = getattr(result, key).to_dict(orient="index")
    return facts | {"interpreted": result.interpreted}


def _sweep_json(result: SweepResult) -> dict[str, Any]:
    points = zip(result.points, result.results, strict=True)
    return {
        "axes": result.axes,
        "seed": None if result.results[0].method == "exact" else result.seed,
        "table": result.table,
        "points": [{"at": point, **_tournament_json(each)} for point, each in points],
    }


def _print_sweep(result: SweepResult) -> None:
    say(f"{result.summary}\n")
    table, has_field = result.table, result.results[0].schedule.format == "field"
    if has_field:
        table = table[table["seat"] == "entrant"].drop(columns="seat")
    _print_ranking(table.to_dict(orient="records"), number_format(table["score"]), result.axes)
    if has_field:
        say("--csv and --json also give the field's scores.")
    say_interpreted({name: why for each in result.results for name, why in each.interpreted.items()})


def _print_tournament(result: TournamentResult, matrix: bool) -> None:
    say(f"{result.summary}\n")
    number = number_format(result.ranking["score"])
    rows, has_field = result.ranking.to_dict(orient="records"), result.schedule.format == "field"
    # The entrants come last, where a long field does not push them off the screen.
    _print_ranking(sorted(rows, key=lambda row: row["seat"] != "field") if has_field else rows, number)
    if has_field:
        say("The field's scores are against the entrants only. For one ranking of all, leave out --against.")
    elif len(result.schedule.names) == 1:
        say("It met only its twin. Name some opponents too, or a roster such as classic or all.")
    if matrix:
        say("\nThe row's mean payoff a turn against the column:\n")
        table = result.payoff_matrix
        print_table(["", *table.columns], [[name, *map(number, row)] for name, row in table.iterrows()])
    say_interpreted(result.interpreted)


def _print_ranking(
    rows: list[dict[Any, Any]], number: Callable[[float], str], axes: Sequence[str] = ()
) -> None:
    unknown = any(math.isnan(row["low"]) for row in rows)
    columns: dict[str, Callable[[dict[str, Any]], object]] = {
        **{axis: operator.itemgetter(axis) for axis in axes},
        "seat": lambda row: row.get("seat", ""),
        "rank": lambda row: row["rank"],
        "name": lambda row: row["name"],
        "node": lambda row: row.get("node", ""),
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
    filled = {
        title: cells for title, cell in columns.items() if any(cells := [str(cell(row)) for row in rows])
    }
    left = [index for index, title in enumerate(filled) if title in ("game", "seat", "name")]
    print_table(list(filled), zip(*filled.values(), strict=True), left=left)
    tied = "chance leaves open" if "95% interval" in filled else "equal scores share"
    say("\nscore: mean payoff a turn." + f" tie: the ranks that {tied}." * ("tie" in filled))
    if unknown:
        say("One repetition gives no interval; raise --repetitions.")
