"""`arena check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import options, repeated_play
from arena.cli.output import print_json, save_figure, say, say_saved, working

_FACTS = ("nash", "subgame_perfect", "most_gain", "payoffs", "exact", "method")
_RANGES = ("nash_discounts", "subgame_perfect_discounts")


def command(
    row: Annotated[str, typer.Argument(help="The row player: a machine's name or file.")],
    column: Annotated[str | None, typer.Argument(help="The column player.  [default: the same]")] = None,
    game: options.GameOption = "prisoners-dilemma",
    discount: repeated_play.Discount = "1",
    noise: options.Noise = 0.0,
    turns: repeated_play.Turns = None,
    ranges: repeated_play.Ranges = None,
    save_deviation: Annotated[
        Path | None,
        typer.Option(
            help="Save the better strategy as a .machine file.", callback=repeated_play.machine_file
        ),
    ] = None,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Is a pair of strategies a Nash equilibrium, and is it subgame perfect?"""
    from arena.engine.machine_text import write_machine
    from arena.solvers.repeated.verdict import check

    with working("Checking"):
        played = options.load_game(game, kind, cooperation, punishment)
        verdict = check(played, row, column or row, discount, noise=noise, turns=turns)
        ranges = verdict.discounts_are_quick if ranges is None else ranges
        spans = {key: getattr(verdict, key) if ranges or plot else None for key in _RANGES}
    if json:
        print_json(
            {"game": played.name, "players": verdict.names, **vars(verdict.horizon)}
            | {key: getattr(verdict, key) for key in _FACTS}
            | {"deviation": verdict.deviation and _facts(verdict.deviation)}
            | {key: getattr(found, "intervals", None) for key, found in spans.items()}
        )
    else:
        say(str(verdict))
        repeated_play.say_roles(played, [(row, 0), (column or row, 1)])
        if ranges:
            nash, perfect = (
                f"{claim} {found}" if found else f"never {claim}"
                for claim, found in zip(("Nash", "subgame perfect"), spans.values(), strict=True)
            )
            say(f"\nWith discounting it is {nash}; it is {perfect}.")
    if save_deviation and verdict.deviation:
        write_machine(verdict.deviation.strategy, save_deviation)
        say_saved(save_deviation)
    elif save_deviation:
        typer.echo("No deviation was found, so none is saved.", err=True)
    save_figure(verdict, plot)


def _facts(deviation: Any) -> dict[str, Any]:
    keys = ("seat", "name", "history", "on_path", "action", "instead_of", "gain", "value", "conforming")
    return {key: getattr(deviation, key) for key in keys} | {"words": str(deviation)}
