"""From the options of `arena evolve` to a result. Only the options that were given are passed around."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena.cli.evolved import show
from arena.cli.options import load_game
from arena.cli.output import save_figure, say_saved, working
from arena.core.arguments import Progress, one_of
from arena.core.errors import InputError
from arena.core.exact import is_number
from arena.core.folders import MANIFEST, stored_seed
from arena.engine.streams import settle_seed
from arena.games.reading import DEFAULT_GAME, as_matrix_game
from arena.plots.files import writable
from arena.tournaments.evolution.edge_lists import read_edges
from arena.tournaments.evolution.networks import Lattice
from arena.tournaments.evolution.population import Population
from arena.tournaments.result import TournamentResult

Given = dict[str, Any]

_ALWAYS = "method game kind cooperation punishment seed workers json"
_MATCHES = "players column turns continuation noise discount restart long_run matches"
_PAYOFFS = f"{_MATCHES} one_shot run timeout"
_FINITE = f"{_PAYOFFS} size rule selection fitness lattice neighbours no_wrap graph directed self_play total"
_PATH = "selection fitness mutation samples plot"
_TAKES = {
    "simulate": f"{_FINITE} {_PATH} start figure steps burn_in repetitions sampled out film",
    "fixation": f"{_FINITE} mutant resident repetitions sampled steps",
    "invasions": f"{_FINITE} plot figure",
    "replicator": f"{_PAYOFFS} {_PATH} start figure time",
    "ecological": f"{_PAYOFFS} {_PATH} start figure generations",
    "rest-points": f"{_PAYOFFS} plot",
    "stable": _PAYOFFS,
    "nash": _PAYOFFS,
    "nash-average": f"{_PAYOFFS} plot",
    "alpha-rank": f"{_PAYOFFS} alpha size plot",
    "memory-one": f"{_PATH} noise generations repetitions out",
}
_NEEDS = {
    "neighbours": "lattice",
    "no_wrap": "lattice",
    "film": "lattice",
    "directed": "graph",
    "figure": "plot",
}
_EXCLUDES = {
    "lattice": "graph",
    "one_shot": f"{_MATCHES} run timeout",
    "run": f"{_MATCHES} game kind cooperation punishment",
}
_RUNS, _QUICK_RUNS, _FEW_STRATEGIES = 10, 100, 30
_LENGTHENS = "size steps samples sampled lattice graph"


def evolve(given: Given) -> None:
    method = one_of(given["method"], "--method", _TAKES)
    _check(given, method)
    given["seed"] = settle_seed(stored_seed(given.get("out"), given.get("seed")))
    with working("Evolving", given.get("out")) as progress:
        population = None if method == "memory-one" else _population(given, progress)
        if population and "plot" in given and (method == "rest-points" or given.get("figure") == "simplex"):
            from arena.plots.phase_space import PhaseSpace

            PhaseSpace(population.labels)  # Refuses too many strategies before the work, not after.
        result = _answer(method, population, given, progress) if population else _memory_one(given, progress)
    rivals = _rivals(population, given) if population and method == "fixation" else None
    show(result, population, rivals, json="json" in given)
    save_figure(result, given.get("plot"), **({"kind": given["figure"]} if "figure" in given else {}))
    if "film" in given:
        from arena.plots.simulation import animate

        animate(result, given["film"])
        say_saved(given["film"])


def _check(given: Given, method: str) -> None:
    """An option that would have no effect is refused, and so is a figure that could not be made."""
    for name in given:
        if name not in f"{_ALWAYS} {_TAKES[method]}".split():
            others = ", ".join(other for other, takes in _TAKES.items() if name in takes.split())
            raise InputError(f"{_flag(name)} has no part in --method {method}; it is for {others}")
        if _NEEDS.get(name, name) not in given:
            raise InputError(f"{_flag(name)} needs {_flag(_NEEDS[name])}; give that too")
        for other in _EXCLUDES.get(name, "").split():
            if other in given:
                raise InputError(f"{_flag(name)} leaves no part for {_flag(other)}; give only one")
    for player in given.get("players", ()):
        if os.path.isfile(Path(player, MANIFEST)):  # noqa: PTH113
            raise InputError(
                f"{player} is a stored study; to evolve a tournament's players, give --run {player}"
            )
    if "film" in given:
        writable(given["film"], ".gif")
    if "figure" in given:
        paths = ["shares", "simplex"] + ["lattice"] * ("lattice" in given)
        one_of(
            given["figure"],
            "--figure",
            ["graph", "fixation", "stationary"] if method == "invasions" else paths,
        )


def _flag(name: str) -> str:
    return "a list of players" if name == "players" else f"--{name.replace('_', '-')}"


def _some(given: Given, *names: str) -> Given:
    """Keyword arguments from those of the options that were given."""
    return {name: given[name] for name in names if name in given}


def _game(given: Given) -> Any:
    return load_game(given.get("game", DEFAULT_GAME), **_some(given, "kind", "cooperation", "punishment"))


def _population(given: Given, progress: Progress) -> Population:
    settings = _some(given, "size", "rule", "selection", "fitness", "self_play", "total", "seed", "workers")
    settings |= _some(given, "timeout") | {"graph": _graph(given)}
    if "one_shot" in given:
        return Population(as_matrix_game(_game(given)), **settings)
    if "run" in given:
        from arena.stored.loading import load

        if not isinstance(stored := load(given["run"]), TournamentResult):
            raise InputError(f"{given['run']} holds no tournament; give the --out folder of one")
        return Population(stored, **settings)
    settings |= _some(given, "turns", "continuation", "noise", "discount", "restart", "long_run", "matches")
    players = given.get("players") or None
    roster = {"seats": [players or [], given["column"]]} if "column" in given else {"players": players}
    return Population(game=_game(given), **roster, **settings, progress=progress)


def _graph(given: Given) -> Any:
    if "graph" in given:
        return read_edges(given["graph"], directed="directed" in given)
    if "lattice" not in given:
        return None
    sides = given["lattice"].casefold().replace("×", "x").split("x")
    if len(sides) > 2 or not all(map(is_number, sides)):
        raise InputError(f"--lattice is {given['lattice']!r}; give a side such as 100, or two such as 60x80")
    return Lattice(sides[0], sides[-1], wrap="no_wrap" not in given, **_some(given, "neighbours"))


def _answer(method: str, population: Population, given: Given, progress: Progress) -> Any:
    run = _some(given, "mutation", "samples") | {"start": _start(given.get("start"), population)}
    chance: Given = _some(given, "steps", "seed", "sampled") | {"progress": progress}
    quick = given.keys().isdisjoint(_LENGTHENS.split()) and len(population.names) <= _FEW_STRATEGIES
    chance["repetitions"] = given.get("repetitions", _QUICK_RUNS if quick else _RUNS)
    if method == "fixation" and "repetitions" not in given and given.keys() & {"sampled", "steps"}:
        raise InputError("--sampled and --steps are for simulated fixation; give --repetitions too")
    answers: dict[str, Callable[[], Any]] = {
        "simulate": lambda: population.simulate(**run, **chance, **_some(given, "burn_in", "out")),
        "fixation": lambda: _fixation(population, given, chance),
        "invasions": lambda: population.invasions(progress=progress),
        "replicator": lambda: population.replicator(**run, **_some(given, "time")),
        "ecological": lambda: population.ecological(**run, **_some(given, "generations")),
        "rest-points": population.rest_points,
        "stable": population.stable_strategies,
        "nash": lambda: population.nash(progress=progress),
        "nash-average": population.nash_average,
        "alpha-rank": lambda: population.alpha_rank(**_some(given, "alpha", "size")),
    }
    return answers[method]()


def _rivals(population: Population, given: Given) -> tuple[int, int]:
    """The places of the mutant and the resident."""
    names = population.names
    if len(names) != 2 and not given.keys() >= {"mutant", "resident"}:
        raise InputError(f"there are {len(names)} strategies; give two, or name a --mutant and a --resident")
    place = population.index
    mutant = place(given["mutant"]) if "mutant" in given else 1 - place(given.get("resident", 1))
    return mutant, place(given.get("resident", 1 - mutant))


def _fixation(population: Population, given: Given, chance: Given) -> Any:
    mutant, resident = _rivals(population, given)
    if "repetitions" in given:
        return population.simulate_fixation(mutant, resident, **chance)
    return population.fixation_times(mutant, resident)


def _start(entries: list[str] | None, population: Population) -> Any:
    """Shares by name. With two populations each name starts with its seat, as in Row:Bach."""
    if not entries:
        return None
    shares: dict[str, str] = {}
    for entry in entries:
        name, _, share = entry.rpartition("=")
        shares |= {name: share} if name and is_number(share) else {entry: "1"}
    if not population.seats:
        return shares
    parts: dict[str, dict[str, str]] = {seat.casefold(): {} for seat in population.seats}
    for entry, share in shares.items():
        seat, _, name = entry.partition(":")
        if seat.casefold() not in parts:
            raise InputError(
                f"there are two populations; say whose start it is, as in --start {population.seats[0]}:{entry}"
            )
        parts[seat.casefold()][name.strip()] = share
    return [part or None for part in parts.values()]


def _memory_one(given: Given, progress: Progress) -> Any:
    from arena.tournaments.evolution.open_ended import evolve_memory_one

    settings = _some(given, "selection", "fitness", "mutation", "noise", "samples", "generations")
    settings |= _some(given, "seed", "workers", "out") | {"repetitions": given.get("repetitions", _RUNS)}
    return evolve_memory_one(_game(given), **settings, progress=progress)
