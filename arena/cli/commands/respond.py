"""`arena respond`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import options, repeated_play
from arena.cli.output import print_json, save_figure, say, say_saved, working

_FACTS = ("seat", "value", "upper", "complete", "exact", "method", "play")


def command(
    opponent: Annotated[str, typer.Argument(help="A machine's name or file.")],
    game: options.GameOption = "prisoners-dilemma",
    discount: repeated_play.Discount = "1",
    seat: Annotated[int, typer.Option(help="The responder's: 0 for the row player, 1 for the column.")] = 0,
    noise: options.Noise = 0.0,
    turns: repeated_play.Turns = None,
    ranges: repeated_play.Ranges = None,
    save: Annotated[
        Path | None,
        typer.Option(help="Save the best response as a .machine file.", callback=repeated_play.machine_file),
    ] = None,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """The best response to a strategy, and the discounts at which it changes."""
    from arena.engine.machine_text import write_machine
    from arena.solvers.repeated.replies import best_response

    with working("Solving"):
        played = options.load_game(game, kind, cooperation, punishment)
        reply = best_response(played, opponent, discount, seat=seat, noise=noise, turns=turns)
        ranges = reply.discounts_are_quick if ranges is None else ranges
        spans = _spans(reply) if ranges else None
    if json:
        print_json(
            {"game": played.name, "opponent": reply.opponent.name, **vars(reply.horizon)}
            | {key: getattr(reply, key) for key in _FACTS}
            | {"ranges": spans and [{"low": s.low, "high": s.high, "play": s.play} for s in spans]}
        )
    else:
        say(f"{reply}\nPlay{' without slips' * (noise > 0)}: {reply.play}.")
        repeated_play.say_roles(played, [(opponent, 1 - seat)])
        if spans:
            say("\n  ".join(["\nWith discounting the best play is", *map(str, spans)]))
    if save:
        write_machine(reply.strategy, save)
        say_saved(save)
    save_figure(reply, plot)


def _spans(reply: Any) -> list[Any]:
    """The regimes, joined where only play after a slip differs."""
    from dataclasses import replace

    firsts = [regime for regime in reply.regimes if regime.low in (0, *reply.switches)]
    ends = [*(regime.low for regime in firsts[1:]), reply.regimes[-1].high]
    return [replace(regime, high=end) for regime, end in zip(firsts, ends, strict=True)]
