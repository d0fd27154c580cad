"""`arena solve`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.output import print_json, save_figure, say, say_saved, working


def command(
    game: options.GameArgument,
    column_file: options.SecondFile = None,
    kind: options.Kind = None,
    discount: Annotated[
        float | None, options.chance("For an MDP or a stochastic game.  [default: 0.9]")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(help="Search this long for all equilibria, however large the game.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Print long lists in full.")] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Give a large game's values as fractions too.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(help="Save the game for Gambit: .nfg, or .efg for a tree.")
    ] = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Solve a matrix game, a game tree, an MDP or a stochastic game.

    Ctrl-C stops a long search and prints what it has found.
    """
    from arena.cli.planning import plan
    from arena.cli.solving import save_game, solve

    loaded = options.load_game(game, kind, second=column_file)
    if save is not None:
        save_game(loaded, save)
        say_saved(save)
    with working("Searching (Ctrl-C to stop)") as progress:
        most = None if everything else 20
        findings = plan(loaded, discount, most) or solve(loaded, seconds, exact or None, most, progress)
    if json:
        sys.set_int_max_str_digits(0)  # a large game's fractions have thousands of digits
        print_json(findings.data)
    else:
        say("\n\n".join(findings.paragraphs))
    save_figure(findings.figure, plot)
