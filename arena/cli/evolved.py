"""The results of `arena evolve` on the terminal, or as JSON."""

from functools import singledispatch
from typing import Any

import pandas as pd

from arena.cli.output import plain, print_json, print_table, say
from arena.solvers.matrix.equilibrium import Equilibria
from arena.tournaments.evolution.chains import Fixation
from arena.tournaments.evolution.invading import Invasions
from arena.tournaments.evolution.open_ended import MemoryOneEvolution
from arena.tournaments.evolution.population import Population
from arena.tournaments.evolution.ratings import AlphaRank, NashAverage
from arena.tournaments.evolution.resting import RestPoints
from arena.tournaments.evolution.simulating import FixationEstimate
from arena.tournaments.evolution.stability import StableStrategies
from arena.tournaments.evolution.trajectories import Simulation, Trajectory

# Words for people, a table for them if there is one, and the facts for programs.
Account = tuple[str, pd.DataFrame | None, dict[str, Any]]


def show(result: Any, population: Population | None, rivals: tuple[int, int] | None, *, json: bool) -> None:
    words, table, facts = _account(result)
    if population and rivals:
        mutant, resident = (population.names[place] for place in rivals)
        words = f"{population.method}\nOne mutant, {mutant}, appears among {resident}.\n{words}"
        facts |= {"mutant": mutant, "resident": resident}
    if json:
        about = {"payoffs": population.source, "strategies": population.names} if population else {}
        print_json({**about, "method": result.method, **facts})
        return
    say(f"{population.source}\n{words}" if population else words)
    if table is not None:
        say()
        left = [
            place for place, column in enumerate(table) if not pd.api.types.is_numeric_dtype(table[column])
        ]
        print_table(
            list(map(str, table)), [list(map(_cell, row)) for row in table.itertuples(index=False)], left=left
        )


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" * value
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def _rows(table: pd.DataFrame | pd.Series[float]) -> pd.DataFrame:
    """With its index as columns, whatever the other columns are called."""
    return table.reset_index(allow_duplicates=True)


def _ranked(shares: pd.Series[float]) -> pd.DataFrame:
    return _rows(shares if shares.index.nlevels > 1 else shares.sort_values(ascending=False, kind="stable"))


def _path(shares: pd.DataFrame) -> dict[str, Any]:
    return {f"{shares.index.name}s": shares.index, "shares": shares.to_numpy()}


@singledispatch
def _account(result: Any) -> Account:
    raise TypeError(f"{type(result).__name__} is not a result of evolution")


@_account.register
def _(result: Simulation) -> Account:
    table = _rows(
        result.average.assign(final=result.final).sort_values("share", ascending=False, kind="stable")
    )
    interval = "low, high: its 95% interval" if len(result.runs) > 1 else "one run gives no interval"
    words = f"{result.summary}\nshare: the mean after step {result.burn_in:,}; {interval}; final: at the end."
    facts = {
        "seed": result.seed,
        "repetitions": len(result.runs),
        "burn_in": result.burn_in,
        "average": table,
    }
    return words, table.dropna(axis=1), facts | _path(result.shares)


@_account.register
def _(result: Trajectory) -> Account:
    table, index = _ranked(result.final), result.shares.index
    return (
        f"{result.method}; at {index.name} {index[-1]:,.10g}",
        table,
        {"final": table} | _path(result.shares),
    )


@_account.register
def _(result: Fixation | FixationEstimate) -> Account:
    return str(result), None, plain(result)


@_account.register
def _(result: Invasions) -> Account:
    table, graph = _ranked(result.stationary), result.graph
    edges = [{"resident": old, "mutant": new, **edge} for old, new, edge in graph.edges(data=True)]
    facts = {"stationary": table, "fixation": result.fixation.to_dict(orient="index"), "invasions": edges}
    best = [
        max(graph[name], key=lambda new: graph[name][new]["fixation"], default=None)
        for name in table["strategy"]
    ]
    chances = [
        f"{new} ({graph[old][new]['fixation']:.3g})" if new else ""
        for old, new in zip(table["strategy"], best, strict=True)
    ]
    words = f"{result.method}\nshare: of the time, when mutants are rare."
    words += f" By drift, a mutant takes over with chance {1 / result.size:.3g}."
    return words, table.assign(**{"likeliest invader": chances}), facts


@_account.register
def _(result: RestPoints) -> Account:
    points = [
        plain(point) | {"eigenvalues": [[z.real, z.imag] for z in point.eigenvalues]} for point in result
    ]
    table = result.table.rename(columns={"evolutionarily_stable": "ESS", "nash": "Nash"})
    return f"The replicator equation has {len(result):,} rest points.", table, {"rest_points": points}


@_account.register
def _(result: StableStrategies) -> Account:
    return str(result), None, {"stable": result.shares.to_numpy()}


@_account.register
def _(result: Equilibria) -> Account:
    return str(result), None, {"equilibria": result.equilibria, "complete": result.complete}


@_account.register
def _(result: NashAverage) -> Account:
    return (
        result.method,
        _rows(result.ranking),
        {"ranking": _rows(result.ranking), "residual": result.residual},
    )


@_account.register
def _(result: AlphaRank) -> Account:
    return result.method, _rows(result.ranking), {"ranking": _rows(result.ranking)}


@_account.register
def _(result: MemoryOneEvolution) -> Account:
    words = f"{result.method}; seed {result.seed}\nEach run's mean chances of C at the end, own move first:"
    facts = {"seed": result.seed, "final": _rows(result.final), "survivors": _rows(result.survivors)}
    return words, _rows(result.final), facts
