"""`arena evolve`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.sections import help_in_sections

_HELP = help_in_sections(
    method="The question",
    run="The game",
    column="The matches",
    size="The population",
    lattice="Lattices and graphs",
    steps="The runs",
    mutant="Fixation and alpha-rank",
    seed="Running and output",
)


def command(
    players: Annotated[
        list[str] | None,
        typer.Argument(help="Names or .py files of strategies.  [default: the ten classics]"),
    ] = None,
    method: Annotated[
        str,
        typer.Option(
            help="simulate, fixation, invasions, replicator, ecological, rest-points, stable, nash, nash-average, "
            "alpha-rank or memory-one."
        ),
    ] = "simulate",
    run: Annotated[
        Path | None, typer.Option(help="Take the payoffs from the tournament saved in this folder.")
    ] = None,
    one_shot: Annotated[
        bool, typer.Option("--one-shot", help="The game's actions are the strategies.")
    ] = False,
    game: Annotated[
        str | None, typer.Option(help="A name, a file, or inline payoffs.  [default: prisoners-dilemma]")
    ] = None,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    column: Annotated[
        list[str] | None,
        typer.Option(help="A member of a second population, in the second seat; repeat for more."),
    ] = None,
    turns: options.Turns = None,
    continuation: options.Continuation = None,
    noise: Annotated[float | None, options.chance("The chance that a move is replaced by another.")] = None,
    discount: Annotated[
        float | None, options.chance("The weight of each turn relative to the one before.")
    ] = None,
    restart: options.Restart = False,
    long_run: Annotated[
        bool, typer.Option("--long-run", help="Matches never end; for machines only.")
    ] = False,
    matches: Annotated[
        int | None,
        options.count("Repetitions of each pairing that cannot be solved exactly.  [default: 100]"),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(help="Seconds for one move of your own code; 0 guards nothing.  [default: 30]"),
    ] = None,
    size: Annotated[int | None, options.count("Individuals.  [default: 100; for alpha-rank, 50]")] = None,
    rule: Annotated[
        str | None,
        typer.Option(help="fermi, moran, death-birth, wright-fisher or best-neighbour.  [default: fermi]"),
    ] = None,
    selection: Annotated[
        float | None, typer.Option(help="Its strength; 0 is pure drift.  [default: 1]")
    ] = None,
    fitness: Annotated[
        str | None, typer.Option(help="exponential or linear.  [default: exponential]")
    ] = None,
    mutation: Annotated[
        float | None, options.chance("The chance of a mutation.  [default: 0; for memory-one, 0.01]")
    ] = None,
    start: Annotated[
        list[str] | None, typer.Option(help="NAME, or NAME=SHARE repeated.  [default: equal shares]")
    ] = None,
    lattice: Annotated[str | None, typer.Option(help="Live on a grid, such as 100 or 60x80.")] = None,
    neighbours: Annotated[int | None, typer.Option(help="Of a lattice's cell: 4 or 8.  [default: 8]")] = None,
    no_wrap: Annotated[bool, typer.Option("--no-wrap", help="The lattice has edges.")] = False,
    graph: Annotated[
        Path | None, typer.Option(help="Live on a graph: a table of source, target and perhaps weight.")
    ] = None,
    directed: Annotated[
        bool, typer.Option("--directed", help="Strategies pass only from source to target.")
    ] = False,
    self_play: Annotated[
        bool, typer.Option("--self-play", help="On a graph, each also plays itself.")
    ] = False,
    total: Annotated[
        bool, typer.Option("--total", help="On a graph, payoffs add up instead of averaging.")
    ] = False,
    steps: Annotated[
        int | None,
        options.count("For simulate.  [default: enough for 100,000 revisions and for 100 generations]"),
    ] = None,
    time: Annotated[float | None, typer.Option(help="For replicator.  [default: 100]")] = None,
    generations: Annotated[
        int | None, options.count("For ecological and memory-one.  [default: 1000 and 1000000]")
    ] = None,
    repetitions: Annotated[
        int | None,
        options.count(
            "Independent runs; with fixation, trials to simulate.  [default: 10, or 100 if they are short]"
        ),
    ] = None,
    burn_in: Annotated[
        int | None, options.count("Steps left out of the mean shares.  [default: the first tenth]")
    ] = None,
    samples: Annotated[
        int | None, options.count("How many steps of a run are kept.  [default: 1000]")
    ] = None,
    sampled: Annotated[
        bool, typer.Option("--sampled", help="Play new matches at every step, instead of using means.")
    ] = False,
    mutant: Annotated[str | None, typer.Option(help="For fixation.  [default: the first player]")] = None,
    resident: Annotated[str | None, typer.Option(help="For fixation.  [default: the other player]")] = None,
    alpha: Annotated[float | None, typer.Option(help="For alpha-rank.  [default: 100]")] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    out: Annotated[
        Path | None, typer.Option(help="Keep a simulation in a folder; the same command resumes it.")
    ] = None,
    plot: options.Plot = None,
    figure: Annotated[
        str | None,
        typer.Option(
            help="Which to plot: shares, simplex or lattice; for invasions graph, fixation or stationary."
        ),
    ] = None,
    film: Annotated[Path | None, typer.Option(help="Save the lattice over time, as a .gif.")] = None,
    json: options.Json = False,
    _help: Annotated[bool, _HELP] = False,
) -> None:
    """Let a population evolve, and see which strategies survive."""
    given = {name: value for name, value in locals().items() if value is not None and value is not False}
    from arena.cli.evolving import evolve

    evolve(given)
