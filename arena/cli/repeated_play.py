"""What `arena check` and `arena respond` share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import options
from arena.cli.output import say
from arena.core.errors import InputError

Discount = Annotated[str, options.chance("Such as 0.9 or 1/6. At 1, the long-run average counts.", str)]
Turns = Annotated[int | None, options.count("A known last turn.  [default: endless play]")]
Ranges = Annotated[
    bool | None, typer.Option(help="Find the answer at every discount.  [default: for small machines]")
]


def machine_file(path: Path | None) -> Path | None:
    """Under another name it could not be entered as a strategy, and might replace one."""
    if path is not None and path.suffix != ".machine":
        raise InputError(f"cannot save a machine as {path.name!r}; end the name in .machine")
    return path


def say_roles(game: Any, players: Iterable[tuple[str, int]]) -> None:
    """Where actions have no names, a table typed with defection first would otherwise mislead."""
    from arena.solvers.matrix.payoffs import numbered
    from arena.solvers.repeated.handling import as_machine
    from arena.solvers.repeated.histories import spell_history

    if numbered(game) and any(as_machine(player, game, seat).roles for player, seat in players):
        say(
            f"Cooperation is taken to be {spell_history(game, [game.cooperation])} and punishment "
            f"{spell_history(game, [game.punishment])}; --cooperation and --punishment change that."
        )
