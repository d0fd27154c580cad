"""`arena check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import options
from arena.cli.output import print_json, save_figure, say, working


def command(
    row: Annotated[str, typer.Argument(help="The row player: a machine's name or file.")],
    column: Annotated[str | None, typer.Argument(help="The column player.  [default: the same]")] = None,
    game: options.GameOption = "prisoners-dilemma",
    discount: Annotated[
        str, typer.Option(help="Such as 0.9 or 1/6. At 1, the long-run average counts.")
    ] = "1",
    noise: options.Noise = 0.0,
    turns: Annotated[int | None, typer.Option(help="A known last turn.  [default: endless play]")] = None,
    ranges: Annotated[
        bool | None, typer.Option(help="Find all discounts at which it holds.  [default: for small machines]")
    ] = None,
    save_deviation: Annotated[
        Path | None, typer.Option(help="Save the better strategy as a .machine file.")
    ] = None,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Is a pair of strategies a Nash equilibrium, and is it subgame perfect?"""
    from arena.engine.machine_text import write_machine
    from arena.solvers.repeated.verdict import QUICK_STATES, check

    with working("Checking"):
        played = options.load_game(game, kind, cooperation, punishment)
        verdict = check(played, row, column or row, discount, noise=noise, turns=turns)
        if ranges is None:
            ranges = turns is None and 0 < (verdict.state_count or 0) <= QUICK_STATES
        spans = (
            (verdict.nash_discounts, verdict.subgame_perfect_discounts) if ranges or plot else (None, None)
        )
    if json:
        print_json(
            {"game": played.name, "players": verdict.names, **vars(verdict.horizon)}
            | {
                key: getattr(verdict, key)
                for key in ("nash", "subgame_perfect", "most_gain", "payoffs", "exact", "method")
            }
            | {
                "deviation": verdict.deviation and _facts(verdict.deviation),
                "nash_discounts": getattr(spans[0], "intervals", None),
                "subgame_perfect_discounts": getattr(spans[1], "intervals", None),
            }
        )
    else:
        say(str(verdict))
        if ranges:
            say(f"\nWith discounting it is Nash {spans[0]}; subgame perfect {spans[1]}.")
    if save_deviation and verdict.deviation:
        write_machine(verdict.deviation.strategy, save_deviation)
    elif save_deviation:
        typer.echo("No deviation was found, so none is saved.", err=True)
    save_figure(verdict, plot)


def _facts(deviation: Any) -> dict[str, Any]:
    keys = ("seat", "name", "history", "on_path", "action", "instead_of", "gain", "value", "conforming")
    return {key: getattr(deviation, key) for key in keys} | {"words": str(deviation)}
