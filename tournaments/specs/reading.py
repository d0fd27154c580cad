"""From a spec file to a study that is ready to play."""

import difflib
import os
import re
import tomllib
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arena.core.errors import InputError
from arena.core.tables import read_text
from arena.games.registry import GAMES
from arena.tournaments.entrants import split_file
from arena.tournaments.specs.building import build_study
from arena.tournaments.specs.model import Graph, Spec
from arena.tournaments.sweep import Sweep
from arena.tournaments.tournament import Tournament

MAX_SPEC_BYTES = 10_000_000
MAX_DEPTH = 32
# Python's parser takes time that is quadratic in the parts of a dotted key.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}""")
_EXAMPLES = {"players": '["tft", "grim"]', "against": '["tft", "grim"]', "seats": '[["tft"], ["grim"]]'}
_EXAMPLES |= {"graph": '"cycle"', "groups": "10", "sweep": "{noise = [0, 0.1]}", "seed": "1", "workers": "2"}
_EXAMPLES |= dict.fromkeys(("restart", "self_play", "exact", "long_run"), "true")
_EXAMPLES |= {"turns": "200", "repetitions": "100", "timeout": "30", "game": '"chicken"'}
_EXAMPLES |= dict.fromkeys(("continuation", "noise", "discount"), "0.5")


def read_spec(path: str | os.PathLike[str], **overrides: Any) -> Tournament | Sweep:
    """The study that a TOML file describes. Its files are found from its own folder.

    `overrides` replace the file's keys.
    """
    return build_study(overridden(read_settings(Path(path)), overrides))


def overridden(settings: dict[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A length replaces the other kinds of length, and a setting and a sweep over it replace each other."""
    lengths = {"turns", "continuation", "long_run"}
    gone = {*overrides, *overrides.get("sweep", ())}
    gone |= lengths if lengths & gone else set()
    gone |= {"kind", "cooperation", "punishment"} if "game" in overrides else set()
    sweep = {key: values for key, values in settings.get("sweep", {}).items() if key not in gone}
    kept = {key: value for key, value in settings.items() if key not in gone}
    return kept | dict(overrides) | {"sweep": sweep | overrides.get("sweep", {})}


def read_settings(path: Path) -> dict[str, Any]:
    if path.is_file() and path.stat().st_size > MAX_SPEC_BYTES:
        raise InputError(
            f"{path} has {path.stat().st_size:,} bytes; the limit for a spec is {MAX_SPEC_BYTES:,}"
        )
    text = read_text(path)
    try:
        return _anchored(parse_settings(text), path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_settings(text: str) -> dict[str, Any]:
    document = {key.replace("-", "_"): value for key, value in _parse(text).items()}
    _check_keys(document, Spec.model_fields)
    if isinstance(document.get("graph"), dict):
        _check_keys(document["graph"], Graph.model_fields)
    for key in document.get("sweep", ()) if isinstance(document.get("sweep"), dict) else ():
        if not isinstance(document["sweep"][key], list):
            raise InputError(
                f"{key} in [sweep] is not a list; make it one, or move it above the [sweep] line"
            )
    try:
        return Spec.model_validate(document).model_dump(exclude_none=True)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        example = _EXAMPLES.get(key, '"text"')
        raise InputError(f"{key} is {document[key]!r:.80}; write it like {key} = {example}") from None


def _parse(text: str) -> dict[str, Any]:
    too_deep = InputError(f"it nests deeper than the limit of {MAX_DEPTH}")
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        document = tomllib.loads(unicodedata.normalize("NFC", text))
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"it is not valid TOML: {error}{_hint(text, str(error))}") from None
    level: list[Any] = [document]
    for _ in range(MAX_DEPTH):
        nested = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in nested for item in items if isinstance(item, dict | list)]
    if level:
        raise too_deep
    if len({key.replace("-", "_") for key in document}) < len(document):
        raise InputError("a key is there twice, with - and with _; keep one")
    return document


def _hint(text: str, message: str) -> str:
    place = re.search(r"line (\d+)", message)
    line = "".join(text.split("\n")[int(place[1]) - 1 : int(place[1])]) if place else ""
    for pattern, hint in [
        ("[“”‘’]", "write straight quotes"),
        (r"=\s*-?\d+,\d", "write a decimal point, or a list in [brackets]"),
        (r"−|\d/\d", 'put a fraction or a typographic minus in quotes, as in "1/3"'),
        (r'"[^"]*\\', "write a path with / or in 'single quotes'"),
        (r"[=\[,]\s*[A-Za-z]", "put text in quotes, and write true and false in lower case"),
    ]:
        if re.search(pattern, line[:1000]):
            return f"; {hint}"
    return ""


def _check_keys(table: Mapping[str, Any], known: Collection[str]) -> None:
    for key in table:
        if key not in known:
            near = difflib.get_close_matches(key[:100].casefold(), list(known), n=1)
            cure = f"did you mean {near[0]}?" if near else f"the keys are {', '.join(known)}"
            raise InputError(f"the key {key[:100]!r} is unknown; {cure}")


def _anchored(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """With every file's path taken from the spec's folder, wherever the command is run."""

    def players(listed: Any) -> Any:
        if isinstance(listed, list):
            return [players(each) for each in listed]
        file = split_file(listed)
        return f"{folder / file[0]}{file[1]}" if file else listed

    def game(text: Any) -> Any:
        if not isinstance(text, str) or GAMES.find(text.partition("(")[0]):
            return text
        if os.path.isfile(folder / text):  # noqa: PTH113 (a Path raises on text too long to be a file's name)
            return str(folder / text)
        if not re.search(r"\.[A-Za-z]+$|\.xlsx:", text):
            return text
        return ",".join(str(folder / each) for each in re.split(r"(?<=\.csv)[,+]|(?<=\.xlsx)[,+]", text))

    anchors: dict[str, Any] = {
        "players": players,
        "against": players,
        "seats": players,
        "game": game,
        "out": folder.joinpath,
    }
    if "game" in settings.get("sweep", ()):
        settings["sweep"]["game"] = [game(each) for each in settings["sweep"]["game"]]
    return {key: anchors[key](value) if key in anchors else value for key, value in settings.items()}
