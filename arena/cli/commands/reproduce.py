"""`arena reproduce`."""

from fractions import Fraction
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
    from arena.reproductions.record import BASES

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
        rows = [
            (
                check.what,
                _shown(check.published),
                check.basis,
                _shown(check.measured),
                "yes" if check.ok else "NO",
            )
            for check in result.checks
        ]
        print_table(["claim", "reference", "basis", "measured", "holds"], rows, left=(0, 2))
        say()
        for basis in dict.fromkeys(check.basis for check in result.checks):
            say(f"{basis}: {BASES[basis]}.")
        for departure in result.departures:
            say(f"\nDeparture: {departure}")
        say(f"\nVerdict: {result.verdict}.")
    save_figure(result, plot)


def _shown(value: object) -> str:
    from arena.core.exact import spell

    if isinstance(value, list | tuple):
        return f"({', '.join(map(_shown, value))})"
    return spell(value) if isinstance(value, float | Fraction) else str(value)
