"""`arena vet`."""

from typing import Annotated

import typer

from arena.cli import options
from arena.cli.output import plain, print_json, say, working


def command(
    players: Annotated[list[str], typer.Argument(help="Files of strategies, file.py:name, or names.")],
    game: options.GameOption = "prisoners-dilemma",
    turns: Annotated[int, typer.Option(help="Turns in the longer trial matches.")] = 200,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    json: options.Json = False,
) -> None:
    """Test your own strategies against the contract. Exits with 1 if one breaks it."""
    from arena.engine.registry import get_all
    from arena.strategies.contract import vet

    found = []
    with working("Vetting") as progress:
        strategies, played = get_all(players), options.load_game(game, kind, cooperation, punishment)
        for strategy in strategies:
            found.append(vet(strategy, played, turns=turns))
            progress(len(found) / len(strategies))
    if json:
        print_json([{"ok": each.ok, **plain(each)} for each in found])
    else:
        say("\n\n".join(map(repr, found)))
    raise typer.Exit(0 if all(found) else 1)
