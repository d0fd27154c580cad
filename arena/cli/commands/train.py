"""`arena train`."""

import difflib
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import options
from arena.cli.output import print_json, save_figure, say, working
from arena.core.errors import InputError


def command(
    learner: Annotated[
        str,
        typer.Argument(
            help='A learner, such as q-learning or "minimax-q(discount=0.99, rate=0.1)"; '
            "or a search that breeds a machine: genetic, annealing, hill-climbing, mimic or cross-entropy."
        ),
    ] = "genetic",
    game: options.GameOption = "prisoners-dilemma",
    against: Annotated[
        list[str] | None,
        typer.Option(
            help="A learner's opponent [default: itself]. A search's field: names, files or rosters; "
            "repeat for more [default: classic]."
        ),
    ] = None,
    steps: Annotated[int | None, options.count("Learner: turns to learn from.  [default: 100000]")] = None,
    seat: Annotated[int | None, typer.Option(help="Learner: only this seat, from 0.")] = None,
    measure: Annotated[
        list[str] | None, typer.Option(help="Learner: track distance or exploitability.")
    ] = None,
    states: Annotated[
        int | None, typer.Option(help="Search: the most states of the machine.  [default: 16]")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(help="Search: breed a look-up table on this many turns.")
    ] = None,
    generations: Annotated[int | None, options.count("Search: generations.  [default: 100]")] = None,
    population: Annotated[int | None, options.count("Search: candidates in each.  [default: 40]")] = None,
    repetitions: Annotated[
        int | None, options.count("Search: matches with each opponent, at the end.  [default: 8]")
    ] = None,
    workers: options.Workers = None,
    turns: Annotated[
        int | None, options.count("Turns in a match.  [default: steps / 50; search: 200]")
    ] = None,
    noise: options.Noise = 0.0,
    seed: options.Seed = None,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the result. The same command resumes it.")
    ] = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Train a learner or breed a machine, and keep it to play or to analyse."""
    from arena.learners.search.optimiser import METHODS

    learning = _given(steps=steps, seat=seat, measure=measure)
    searching = _given(
        states=states,
        depth=depth,
        generations=generations,
        population=population,
        repetitions=repetitions,
        workers=workers,
    )
    method = "-".join(learner.casefold().replace("_", " ").split()).removeprefix("simulated-")
    if breeds := method in METHODS:
        learner = method
    elif near := difflib.get_close_matches(method, METHODS, n=1, cutoff=0.8):
        raise InputError(f"no search is called {learner!r}; did you mean {near[0]}?")
    for option in learning if breeds else searching:
        owner = "a learner" if breeds else f"a search ({', '.join(METHODS)})"
        raise InputError(f"--{option} is for {owner}, not for {learner}; leave it out")
    played = options.load_game(game, kind, cooperation, punishment)
    shared = {"game": played, "turns": turns, "noise": noise, "seed": seed, "out": out}
    result = (_breed if breeds else _learn)(learner, against or [], json, **shared, **learning, **searching)
    save_figure(result, plot)


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _learn(
    learner: str, against: list[str], json: bool, *, game: Any, measure: Any = (), **settings: Any
) -> object:
    from arena.cli.learning import describe_training, training_data
    from arena.learners.reinforcement.training import train

    if len(against) > 1:
        raise InputError(f"--against is given {len(against)} times; a learner trains against one opponent")
    opponent = against[0] if against else None
    with working("Training", settings["out"]) as progress:
        result = train(learner, game, opponent, measures=measure, progress=progress, **settings)
    if json:
        print_json(training_data(result))
    else:
        describe_training(result, opponent)
        if settings["out"] is not None:
            say(f'\nKept in {settings["out"]}. Enter it anywhere as "trained({str(settings["out"])!r})".')
    return result


def _breed(
    method: str,
    against: list[str],
    json: bool,
    *,
    states: int | None = None,
    depth: int | None = None,
    **settings: Any,
) -> object:
    from arena.engine.machine_text import machine_text
    from arena.learners.search.breeding import MACHINE_FILE, breed
    from arena.learners.search.genomes import Tables

    if states is not None and depth is not None:
        raise InputError("there are both --states and --depth; breed a machine or a look-up table")
    settings |= _given(genome=states if depth is None else Tables(depth))
    with working("Breeding", settings["out"]) as progress:
        result = breed(against or "classic", method=method, progress=progress, **settings)
    if json:
        facts = ("summary", "method", "seed", "fitness", "evaluations", "curve")
        print_json({key: getattr(result, key) for key in facts} | {"machine": machine_text(result.best)})
        return result
    say(f"{result.summary}\n")
    say(f"The best of {result.evaluations:,} trials has {result.best.state_count} states.")
    say(f"In fresh matches it earns {result.fitness:.4g} a turn.\n")
    if settings["out"] is None:
        say(f"Save this as a .machine file to enter it, or breed with --out:\n\n{machine_text(result.best)}")
    else:
        say(f"Enter it anywhere as {settings['out'] / MACHINE_FILE}.")
    return result
