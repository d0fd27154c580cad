"""`arena list`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options
from arena.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from arena.core.catalogue import Entry

_SECTIONS = ("games", "strategies", "rosters")
_FACTS = ("name", "usage", "aliases", "family", "summary", "source")
_FEW = 5


def command(
    word: Annotated[
        str, typer.Argument(help='"games", "strategies", "rosters", a family, or a word to search for.')
    ] = "",
    json: options.Json = False,
) -> None:
    """List the named games, strategies and rosters."""
    from arena.core.errors import UnknownNameError

    found = _search(_plain(word))
    if not any(found.values()):
        raise UnknownNameError(f"nothing in the catalogue mentions {word!r}; `arena list` shows all of it")
    if json:
        print_json(
            {title: [{f: getattr(e, f) for f in _FACTS} for e in entries] for title, entries in found.items()}
        )
        return
    in_full = sum(map(len, found.values())) <= _FEW
    for title, entries in found.items():
        if entries:
            ordered = sorted(entries, key=lambda entry: (entry.family, entry.name))
            rows = [(e.usage, e.family, _in_full(e) if in_full else e.summary) for e in ordered]
            print_table([title, "family", ""], rows, left=range(3))
            say()


def _search(wanted: str) -> dict[str, list[Entry]]:
    from arena.engine.registry import STRATEGIES
    from arena.games.registry import GAMES
    from arena.strategies.declaring import BORROWED
    from arena.strategies.rosters import roster_entries

    sources = dict(zip(_SECTIONS, (GAMES.entries, STRATEGIES.entries, roster_entries), strict=True))
    if wanted in ("", *_SECTIONS):
        # Names that need another package are shown only to those who search for them.
        return {
            title: [entry for entry in entries() if entry.family != BORROWED]
            for title, entries in sources.items()
            if wanted in ("", title)
        }
    return {
        title: [e for e in entries() if wanted in _plain("|".join([e.name, *e.aliases, e.family, e.summary]))]
        for title, entries in sources.items()
    }


def _in_full(entry: Entry) -> str:
    source = f" Source: {entry.source}." if entry.source else ""
    return entry.summary + source + (f" Also called {', '.join(entry.aliases)}." if entry.aliases else "")


def _plain(text: str) -> str:
    return re.sub(r"[\s_-]+", " ", text.casefold()).strip()
