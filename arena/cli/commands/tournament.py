"""`arena tournament`."""

import os
import re
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli import options
from arena.cli.given import options_given
from arena.cli.output import save_figure, say_saved, working
from arena.core.errors import InputError

# The options that describe the study, and so may replace the keys of a spec file.
_SETTINGS = (
    "game kind cooperation punishment against graph groups turns continuation repetitions noise discount "
    "restart self_play exact long_run seed workers scheduler out timeout"
)


def _csv_file(path: Path | None) -> Path | None:
    if path is not None and (path.suffix.lower() != ".csv" or not path.parent.is_dir()):
        raise InputError(f"cannot save {path}; give a name that ends in .csv, in a folder that exists")
    return path


def command(
    context: typer.Context,
    players: Annotated[
        list[str] | None,
        typer.Argument(
            help="Names, rosters or files of strategies, or a .toml spec.  [default: the ten classics]"
        ),
    ] = None,
    game: options.GameOption = "prisoners-dilemma",
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", help="An entrant of the second seat's own roster; repeat for more."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            help="One name, roster or file of a field that the players meet instead of each other; repeat for more."
        ),
    ] = None,
    graph: Annotated[
        str | None,
        typer.Option(help="Only neighbours meet: cycle, path, star, complete, grid(4) or torus(4)."),
    ] = None,
    groups: Annotated[int | None, options.count("Deal everyone into random groups, this many times.")] = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(help="A tournament for each value, as in noise=0,0.05; repeat for a grid."),
    ] = None,
    turns: options.Turns = None,
    continuation: options.Continuation = None,
    repetitions: Annotated[int, options.count("Matches for each pairing.")] = 100,
    noise: options.Noise = 0.0,
    discount: options.Discount = 1.0,
    restart: options.Restart = False,
    self_play: Annotated[bool, typer.Option(help="Whether each entrant also meets its twin.")] = True,
    exact: Annotated[
        bool, typer.Option("--exact", help="Solve machines' matches instead of sampling them.")
    ] = False,
    long_run: Annotated[bool, typer.Option("--long-run", help="Exact, with matches that never end.")] = False,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to play on.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Keep the study in this folder; the same command resumes.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(help="Seconds for one move of your own code; 0 guards nothing.")
    ] = 30,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    matrix: Annotated[bool, typer.Option("--matrix", help="Also print the payoff matrix.")] = False,
    csv: Annotated[
        Path | None, typer.Option(help="Save the ranking for a spreadsheet.", callback=_csv_file)
    ] = None,
    plot: options.Plot = None,
    plot_matrix: Annotated[
        Path | None, typer.Option(help="Save the payoff matrix as a figure.", callback=options.figure_file)
    ] = None,
    json: options.Json = False,
) -> None:
    """Play a round-robin, or another format, and rank the players."""
    from arena.cli.standings import show_result
    from arena.tournaments.specs.building import build_study

    started = time.perf_counter()
    given = {key: value for key, value in options_given(context).items() if key in _SETTINGS.split()}
    settings = _settings(players or [], columns, given | {"sweep": dict(map(_axis, sweep or []))})
    if settings["sweep"] and (matrix or plot_matrix):
        raise InputError("a sweep has a payoff matrix at every point; store it with --out to get them")
    with working("Compiling") as progress:
        study = build_study(settings)
        study.compile(progress)
    with working("Playing", settings.get("out")) as progress:
        result = study.play(progress)
    try:
        show_result(result, json=json, matrix=matrix, seconds=time.perf_counter() - started)
    finally:  # `| head` closes the pipe, and must not cost the files
        if csv is not None:
            result.to_csv(csv)
        for saved in filter(None, (settings.get("out"), csv)):
            say_saved(saved)
        save_figure(result, plot)
        save_figure(result, plot_matrix, kind="matrix")


def _settings(words: list[str], columns: list[str] | None, given: dict[str, Any]) -> dict[str, Any]:
    """A spec file's keys, if there is one, with the options laid over them and the other players added."""
    for word in words:
        if os.path.isfile(spec := Path(word, "study.toml")):  # noqa: PTH113 (a Path raises on long text)
            raise InputError(
                f"{word} is a stored study; see it with `arena report {word}`, or repeat it with {spec}"
            )
    specs = [word for word in words if word.lower().endswith(".toml")]
    players = [word for word in words if word not in specs]
    if len(specs) > 1:
        raise InputError(f"there are several specs ({', '.join(specs)}); run one at a time")
    settings = given
    if specs:
        from arena.tournaments.specs.reading import overridden, read_settings

        settings = overridden(read_settings(Path(specs[0])), given)
    listed = settings.pop("players", None)
    if listed is not None or players:
        settings["players"] = ([listed] if isinstance(listed, str) else listed or []) + players
    if columns:
        settings["seats"] = [settings.pop("players", []), columns]
    return settings


def _axis(text: str) -> tuple[str, list[str]]:
    axis, _, values = text.partition("=")
    if not values:
        raise InputError(f"--sweep is {text!r}; write it like noise=0,0.01,0.05")
    # A comma inside brackets belongs to a game's parameters.
    return axis.strip(), [each.strip() for each in re.findall(r"(?:[^,(]|\([^)]*\)?)+", values)]
