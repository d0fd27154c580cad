"""`arena vet`."""

from typing import Annotated, Any

import typer

from arena.cli import options
from arena.cli.output import plain, print_json, say, working


def command(
    players: Annotated[list[str], typer.Argument(help="Files of strategies, file.py:name, or names.")],
    game: options.GameOption = "prisoners-dilemma",
    turns: Annotated[int, options.count("Turns in the longer trial matches.")] = 200,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    timeout: Annotated[float, typer.Option(help="Seconds for one move; 0 looks for no hang.")] = 10,
    json: options.Json = False,
) -> None:
    """Test your own strategies against the contract. Exits with 1 if one breaks it."""
    from arena.engine.registry import get_all

    found = []
    with working("Vetting") as progress:
        strategies, played = get_all(players), options.load_game(game, kind, cooperation, punishment)
        for strategy in strategies:
            found.append(_vet(strategy, played, turns, timeout))
            progress(len(found) / len(strategies))
    if json:
        print_json([{"ok": each.ok, **plain(each)} for each in found])
    else:
        say("\n\n".join(map(repr, found)))
    raise typer.Exit(0 if all(found) else 1)


def _vet(strategy: Any, game: Any, turns: int, timeout: float) -> Any:
    """The contract's trials play in this process, so a few guarded matches first look for a hang or a crash."""
    from arena.core.errors import StrategyError
    from arena.strategies.contract import Vetting, vet
    from arena.tournaments.running.guard import StoppedError
    from arena.tournaments.tournament import Tournament

    settings: dict[str, Any] = {"turns": turns, "noise": 0.1, "repetitions": 2, "seed": 0, "workers": 1}
    guarded = Tournament([strategy, "random"], game, timeout=timeout, **settings)
    try:
        if timeout:
            guarded.play()
    except StoppedError as error:
        return Vetting.unplayable(strategy, guarded.game, error)
    except StrategyError:
        pass  # the trials meet it too, in a plainer match
    return vet(strategy, game, turns=turns)
