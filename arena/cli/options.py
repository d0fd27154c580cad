"""Options that several commands share, so that they read the same everywhere."""

import os
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.core.errors import InputError
from arena.core.exact import exact, is_number

_GAME_HELP = 'A name, a file, or inline payoffs such as "3,3 0,5; 5,0 1,1".'


def figure_file(path: Path | None) -> Path | None:
    """Refuse a figure that could not be saved before the work is done, not after."""
    from arena.plots.files import FIGURE_SUFFIXES, writable

    return None if path is None else writable(path, *FIGURE_SUFFIXES)


def chance(text: str, kind: Callable[[Fraction], object] = float) -> Any:
    """An option that takes 0.05, 1/20 or 5%, and gives a `kind`."""

    def parse(written: object) -> object:
        number = str(written).removesuffix("%")
        if not is_number(number):
            raise typer.BadParameter(f"{written!r} is not a number; write it like 0.05, 1/20 or 5%")
        return kind(exact(number) / (1 if number == str(written) else 100))

    return typer.Option(help=text, parser=parse, metavar="<number>")


def count(text: str) -> Any:
    """An option that takes 100000, 100,000 or 1e5. Whether 1.000 is a thousand depends on the country."""

    def parse(written: object) -> int:
        if re.fullmatch(
            r"-?(\d{1,30}|\d{1,3}([,_]\d{3}){1,9}|\d{1,9}(\.\d{1,9})?[eE]\+?\d{1,2})", str(written)
        ):
            number = Fraction(str(written).replace(",", ""))
            if number.denominator == 1:
                return int(number)
        raise typer.BadParameter(f"{written!r} is not a whole number; write it like 100000, 100,000 or 1e5")

    return typer.Option(help=text, parser=parse, metavar="<int>")


GameArgument = Annotated[str, typer.Argument(help=_GAME_HELP)]
SecondFile = Annotated[
    str | None, typer.Argument(help="With a file for each player, the column player's.", show_default=False)
]
GameOption = Annotated[str, typer.Option("--game", help=_GAME_HELP)]
Kind = Annotated[
    str | None, typer.Option(help="What a table holds, where it is unclear: pairs, symmetric or zero-sum.")
]
Cooperation = Annotated[str | None, typer.Option(help="The label of the action that counts as cooperation.")]
Punishment = Annotated[str | None, typer.Option(help="The label of the action that counts as punishment.")]
Turns = Annotated[int | None, count("Turns in a match.  [default: 200]")]
Continuation = Annotated[float | None, chance("Random length: the chance of another turn.")]
Noise = Annotated[float, chance("The chance that a move is replaced by another.")]
Discount = Annotated[float, chance("The weight of each turn relative to the one before.")]
Seed = Annotated[int | None, typer.Option(help="Repeats a run. Without it, one is drawn and reported.")]
Restart = Annotated[bool, typer.Option("--restart", help="Start a new episode after a terminal state.")]
Workers = Annotated[int | None, typer.Option(help="Cores to use; the result is the same.  [default: all]")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Plot = Annotated[Path | None, typer.Option(help="Save a figure: .png, .svg or .pdf.", callback=figure_file)]


def load_game(
    text: str,
    kind: str | None = None,
    cooperation: str | None = None,
    punishment: str | None = None,
    *,
    second: str | None = None,
) -> Any:
    """The game that a command's options describe."""
    from arena.games.reading import get_game, read_game

    reading = {} if kind is None else {"kind": kind}
    if second is not None and not (Path(text).suffix[1:2].isalpha() or os.path.isfile(text)):  # noqa: PTH113
        raise InputError(
            f"{text!r} is not a file; give one game, in quotes if it has spaces, or a file for each player"
        )
    game = get_game(text, **reading) if second is None else read_game(text, second, **reading)
    return game if cooperation is None and punishment is None else game.with_roles(cooperation, punishment)
