"""`arena identify`."""

from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options
from arena.cli.output import print_json, print_table, save_figure, say, working
from arena.core.errors import InputError

if TYPE_CHECKING:
    from arena.learners.unsupervised.identification import Identification


def command(
    plays: Annotated[
        str, typer.Argument(help="A CSV, TSV or .xlsx table with a row for each move of each subject.")
    ],
    candidates: Annotated[
        list[str] | None, typer.Argument(help="Names or .py files of machines.  [default: seven classics]")
    ] = None,
    game: options.GameOption = "prisoners-dilemma",
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column", help="Name a column, as in move=choice1; also subject, other, match, round."
        ),
    ] = None,
    codes: Annotated[
        list[str] | None,
        typer.Option("--code", help="What a spelling of a move means, as in 1=cooperate; repeat for more."),
    ] = None,
    confidence: Annotated[float, typer.Option(help="The level of the intervals.")] = 0.95,
    subjects: Annotated[
        bool, typer.Option("--subjects", help="Also print each subject's posterior.")
    ] = False,
    kind: options.Kind = None,
    cooperation: options.Cooperation = None,
    punishment: options.Punishment = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Estimate which strategies were played in recorded matches."""
    from arena.learners.supervised.candidates import USUAL_CANDIDATES
    from arena.learners.unsupervised.identification import identify

    with working("Estimating") as progress:
        result = identify(
            plays,
            candidates or USUAL_CANDIDATES,
            game=options.load_game(game, kind, cooperation, punishment),
            columns=_pairs(columns, "--column", "the kind and the heading, as in move=choice1"),
            codes=_pairs(codes, "--code", "the spelling and the move, as in 1=cooperate"),
            confidence=confidence,
            progress=progress,
        )
    if json:
        low, high = result.error_interval
        rows = result.posteriors.to_dict(orient="index")
        print_json(
            {
                "shares": result.shares.reset_index(),
                "error": {"rate": result.error, "low": low, "high": high},
                **{key: getattr(result, key) for key in ("confidence", "alike", "log_likelihood", "moves")},
                "subjects": [{"subject": subject, "posterior": row} for subject, row in rows.items()],
            }
        )
    else:
        _show(result, subjects)
    save_figure(result, plot)


def _pairs(entries: list[str] | None, flag: str, form: str) -> dict[str, str]:
    for entry in entries or ():
        if "=" not in entry:
            raise InputError(f"{flag} is {entry!r}; give {form}")
    return dict(entry.split("=", 1) for entry in entries or ())


def _show(result: Identification, with_subjects: bool) -> None:
    say(f"{result.summary}\n")
    ranked = result.shares.loc[
        result.shares["share"].round(6).sort_values(ascending=False, kind="stable").index
    ]
    print_table(
        ["strategy", "share", f"{100 * result.confidence:g}% interval"],
        [
            (name, f"{share:.3f}", f"{low:.3f} to {high:.3f}")
            for name, share, low, high in ranked.itertuples()
        ],
    )
    for note in result.notes:
        say(note)
    if with_subjects:
        say()
        print_table(
            ["subject", *ranked.index], result.posteriors[ranked.index].map("{:.3f}".format).itertuples()
        )
