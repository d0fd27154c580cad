"""`arena match`."""

import contextlib
import signal
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options
from arena.cli.given import options_given
from arena.cli.output import (
    number_format,
    plain,
    print_json,
    print_table,
    save_figure,
    say,
    say_interpreted,
    working,
)
from arena.core.errors import InputError

if TYPE_CHECKING:
    from arena.engine.match import MatchResult
    from arena.tournaments.result import TournamentResult

_TURNS_A_LINE = 50


def command(
    context: typer.Context,
    players: Annotated[list[str], typer.Argument(help="A strategy for each seat: a name, or file.py:name.")],
    game: options.GameOption = "prisoners-dilemma",
    turns: options.Turns = None,
    continuation: options.Continuation = None,
    noise: options.Noise = 0.0,
    discount: options.Discount = 1.0,
    restart: options.Restart = False,
    seed: options.Seed = None,
    run: Annotated[
        Path | None,
        typer.Option(help="Replay a match of this stored tournament; name the players as it does."),
    ] = None,
    repetition: Annotated[
        int, typer.Option(help="Which repetition of the tournament to replay, from 0.")
    ] = 0,
    seated: Annotated[
        bool, typer.Option("--seated", help="Without --run: the tournament had a roster for each seat.")
    ] = False,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Show the moves of one match."""
    from arena.engine.match import Match

    with working("Playing"), _ended_by_ctrl_c():
        if run is not None:
            result = _stored(run, options_given(context)).replay(*players, repetition=repetition)
        else:
            result = Match(
                *players,
                game=options.load_game(game, kind, cooperation, punishment),
                turns=turns,
                continuation=continuation,
                noise=noise,
                discount=discount,
                restart=restart,
                seed=seed,
                repetition=repetition,
                seated=seated,
            ).play()
    if json:
        facts = ("seed", "names", "scores", "actions", "payoffs", "states", "interpreted")
        settings = {
            "game": result.game.name,
            "action_labels": result.game.actions,
            **plain(result.conditions),
        }
        print_json(settings | {key: getattr(result, key) for key in facts})
    else:
        _show(result)
    save_figure(result, plot)


def _stored(run: Path, given: Iterable[str]) -> TournamentResult:
    from arena.stored.loading import load
    from arena.tournaments.result import TournamentResult

    if settings := sorted(set(given) - {"players", "run", "repetition", "plot", "json"}):
        raise InputError(f"{run} holds the settings of its matches; leave out --{settings[0]}, or --run")
    if not isinstance(result := load(run), TournamentResult):
        raise InputError(f"{run} is not one tournament; in a sweep, each folder under points/ is")
    return result


@contextlib.contextmanager
def _ended_by_ctrl_c() -> Iterator[None]:
    """A compiled strategy that hangs never comes back to Python, which would put off Ctrl-C until it did."""
    before = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _show(result: MatchResult) -> None:
    game = result.game
    say(f"{game.name}: {result.conditions}, seed {result.seed}\n")
    initials = [[label[:1] for label in labels] for labels in game.actions]
    if game.state_count == 1 and all(len(set(own)) == len(own) for own in initials):
        width = max(map(len, result.names))
        for first in range(0, len(result.actions), _TURNS_A_LINE):
            say(f"{'':{width}}  turn {first}")
            for seat, moves in enumerate(result.actions[first : first + _TURNS_A_LINE].T):
                letters = "".join(initials[seat][move] for move in moves)
                say(
                    f"{result.names[seat]:{width}}  {' '.join(letters[i : i + 10] for i in range(0, len(letters), 10))}"
                )
    else:
        table = result.table.filter(regex="^state$| action$")
        print_table(
            ["turn", *["state"] * (game.state_count > 1), *result.names],
            table.itertuples(),
            left=range(1, 99),
        )
    number = number_format(result.scores)
    say()
    totals = [f"{total:.10g}" for total in result.payoffs.sum(axis=0)]
    print_table(
        ["player", "total", "a turn"], zip(result.names, totals, map(number, result.scores), strict=True)
    )
    say_interpreted(result.interpreted)
