"""`arena reproduce`."""

from typing import Annotated

import typer

from arena.cli import options
from arena.cli.output import print_json, print_table, save_figure, say, working


def command(
    name: Annotated[
        str | None, typer.Argument(help="Which result. Without it, the names are listed.")
    ] = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Rerun a published result and compare."""
    from arena.reproductions.index import descriptions, reproduce

    if name is None:
        if json:
            print_json(list(descriptions()))
        else:
            print_table(["name", ""], descriptions().items(), left=(0, 1))
        return
    with working("Reproducing"):
        result = reproduce(name)
    if json:
        print_json({key: getattr(result, key) for key in ("source", "checks", "departures", "ok", "verdict")})
    else:
        say(f"{result.source}\n")
        table = result.table
        print_table(list(table.columns), table.to_numpy().tolist(), left=(0, 2))
        for remark in result.remarks:
            say(f"\n{remark}")
    save_figure(result, plot)
