"""`arena tournament`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.output import save_figure, working


def command(
    players: Annotated[
        list[str] | None,
        typer.Argument(help="Names or .py files of strategies.  [default: the ten classics]"),
    ] = None,
    game: options.GameOption = "prisoners-dilemma",
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", help="An entrant of the second seat's own roster; repeat for more."),
    ] = None,
    turns: options.Turns = None,
    continuation: options.Continuation = None,
    repetitions: Annotated[int, typer.Option(help="Matches for each pairing.")] = 100,
    noise: options.Noise = 0.0,
    discount: options.Discount = 1.0,
    restart: options.Restart = False,
    self_play: Annotated[bool, typer.Option(help="Whether each entrant also meets its twin.")] = True,
    seed: options.Seed = None,
    workers: options.Workers = None,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    matrix: Annotated[bool, typer.Option("--matrix", help="Also print the payoff matrix.")] = False,
    plot: options.Plot = None,
    plot_matrix: Annotated[
        Path | None, typer.Option(help="Save the payoff matrix as a figure.", callback=options.figure_file)
    ] = None,
    json: options.Json = False,
) -> None:
    """Play a round-robin and rank the players."""
    from arena.cli.standings import show_tournament
    from arena.tournaments.tournament import Tournament

    started = time.perf_counter()
    with working("Playing") as progress:
        result = Tournament(
            None if columns else players or None,
            options.load_game(game, kind, cooperation, punishment),
            seats=[players or [], columns] if columns else None,
            turns=turns,
            continuation=continuation,
            repetitions=repetitions,
            noise=noise,
            discount=discount,
            restart=restart,
            self_play=self_play,
            seed=seed,
            workers=workers,
        ).play(progress)
    show_tournament(result, json=json, matrix=matrix, seconds=time.perf_counter() - started)
    save_figure(result, plot)
    save_figure(result, plot_matrix, kind="matrix")
