"""`arena report`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options
from arena.cli.output import print_json, say


def command(
    folder: Annotated[Path, typer.Argument(help="A folder made by arena tournament --out.")],
    path: Annotated[
        Path | None, typer.Option(help="The page to write.  [default: FOLDER/report.html]")
    ] = None,
    json: options.Json = False,
) -> None:
    """Write a stored tournament as one HTML page that works offline."""
    from arena.plots.report.page import report

    file = report(folder, path)
    if json:
        print_json({"report": str(file), "bytes": file.stat().st_size})
    else:
        say(f"Saved {file}")
