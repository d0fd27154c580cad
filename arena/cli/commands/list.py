"""`arena list`."""

from typing import Annotated

import typer

from arena.cli import options
from arena.cli.output import print_json, print_table, say


def command(
    word: Annotated[
        str, typer.Argument(help='"games", "strategies", a family, or a word to search for.')
    ] = "",
    json: options.Json = False,
) -> None:
    """List the named games and strategies."""
    from arena.core.errors import UnknownNameError
    from arena.engine.registry import STRATEGIES
    from arena.games.registry import GAMES

    wanted = word.casefold()
    found = {
        title: [
            entry
            for entry in catalogue.entries()
            if wanted == title
            or wanted in " ".join([entry.name, *entry.aliases, entry.family, entry.summary]).casefold()
        ]
        for title, catalogue in (("games", GAMES), ("strategies", STRATEGIES))
        if wanted == title or wanted not in ("games", "strategies")
    }
    if not any(found.values()):
        raise UnknownNameError(f"nothing in the catalogue mentions {word!r}; `arena list` shows all of it")
    if json:
        facts = ("name", "usage", "aliases", "family", "summary", "source")
        print_json(
            {title: [{f: getattr(e, f) for f in facts} for e in entries] for title, entries in found.items()}
        )
        return
    for title, entries in found.items():
        if entries:
            rows = [(e.usage, e.family, e.summary) for e in sorted(entries, key=lambda e: (e.family, e.name))]
            print_table([title, "family", ""], rows, left=range(3))
            say()
