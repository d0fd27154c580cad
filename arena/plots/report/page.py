"""`arena.report`."""

import os
from importlib.metadata import version
from pathlib import Path

import jinja2
import numpy as np

from arena.core.errors import InputError
from arena.core.folders import Folder, FolderLike, StudyError
from arena.plots import diagram, style
from arena.plots.files import writable
from arena.plots.report.cards import cards_of, svg_points
from arena.plots.report.hull import hull_of
from arena.plots.report.numbers import heat_maps, meetings, ranked_entrants
from arena.plots.report.ranking import rankings_of
from arena.stored.loading import load
from arena.tournaments.result import TournamentResult
from arena.tournaments.specs.writing import spec_text

FILE_NAME = "report.html"
MOST_IN_DETAIL = 500  # of each roster


def report(study: TournamentResult | FolderLike, path: FolderLike | None = None) -> Path:
    """Write a tournament, or the folder that stores one, as an HTML page that works offline.

    The page goes to `path`, or else to report.html in the study's folder (for a result, in the
    current one), and its path is returned. Nothing is played, and no stored code is run.
    """
    stored = isinstance(study, str | os.PathLike)
    home = Path(study).expanduser() if isinstance(study, str | os.PathLike) else Path()
    result = _stored_tournament(home) if stored else study
    if not isinstance(result, TournamentResult):
        raise InputError(
            f"there is no report for a {type(result).__name__}; "
            "give what Tournament(...).play() returns, or a tournament's folder"
        )
    file = writable(home / FILE_NAME if path is None else path, ".html", ".htm")
    file.write_text(_page(result), encoding="utf-8", errors="replace")
    return file


def _stored_tournament(path: Path) -> object:
    kind = Folder.open(path).manifest["kind"]
    if kind == "tournament":
        return load(path)
    advice = "open it with arena.load, and draw that with arena.plot"
    if points := sorted(path.glob("points/*/manifest.json")):
        advice = f"each of its points is one, such as {points[0].parent}"
    raise StudyError(
        f"{path} holds a study of the kind {kind!r}, and a report is of one tournament; {advice}"
    )


def _page(result: TournamentResult) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters["points"] = svg_points
    ranked = ranked_entrants(result)
    detailed = [roster[:MOST_IN_DETAIL] for roster in ranked]
    hull = hull_of(result)
    return templates.get_template("page.html").render(
        result=result,
        rankings=rankings_of(result, ranked),
        cards=cards_of(result, np.concatenate(detailed)),
        hull=hull,
        most_in_detail=MOST_IN_DETAIL if any(len(roster) > MOST_IN_DETAIL for roster in ranked) else None,
        data={
            "names": result.schedule.names,
            "rosters": [roster.tolist() for roster in detailed],
            "sides": result.schedule.sides,
            "heat": heat_maps(result, detailed),
            "meetings": meetings(result, detailed),
            "hull": hull and hull.placing,
        },
        spec=spec_text(result.spec),
        version=version("arena-gametheory"),
        style=style,
        drawing=diagram,
    )
