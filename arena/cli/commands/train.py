"""`arena train`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.output import print_json, save_figure, say, working


def command(
    learner: Annotated[str, typer.Argument(help='A learner, such as q-learning or "minimax-q(rate=0.1)".')],
    game: options.GameOption = "prisoners-dilemma",
    against: Annotated[str | None, typer.Option(help="The opponent. Without one, it plays itself.")] = None,
    steps: Annotated[int, typer.Option(help="Turns to learn from.")] = 100_000,
    turns: Annotated[int | None, typer.Option(help="Turns in each match.  [default: steps / 50]")] = None,
    seat: Annotated[int | None, typer.Option(help="Learn only this seat, from 0.")] = None,
    measure: Annotated[list[str] | None, typer.Option(help="Also track distance or exploitability.")] = None,
    noise: options.Noise = 0.0,
    seed: options.Seed = None,
    kind: options.Kind = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the result. The same command resumes it.")
    ] = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Train a learner, and keep it to play or to analyse."""
    from arena.cli.learning import describe_training, training_data
    from arena.learners.reinforcement.training import train

    with working("Training") as progress:
        result = train(
            learner,
            options.load_game(game, kind),
            against,
            steps=steps,
            turns=turns,
            seat=seat,
            measures=measure or (),
            noise=noise,
            seed=seed,
            out=out,
            progress=progress,
        )
    if json:
        print_json(training_data(result))
    else:
        describe_training(result, against)
        if out is not None:
            say(f'\nKept in {out}. Enter it anywhere as "trained({str(out)!r})".')
    save_figure(result, plot)
