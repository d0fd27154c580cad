"""The reproductions by name."""

import ast
import difflib
from importlib import import_module
from pathlib import Path

from arena.core.errors import UnknownNameError
from arena.reproductions import studies
from arena.reproductions.record import Reproduction


def descriptions() -> dict[str, str]:
    """Each name with a line about it. The scripts are read, not imported, so this is quick."""
    return {
        script.stem.replace("_", "-"): str(ast.get_docstring(ast.parse(script.read_bytes()))).splitlines()[0]
        for script in sorted(Path(studies.__file__).parent.glob("[a-z]*.py"))
    }


def reproduce(name: str) -> Reproduction:
    """Rerun a published result."""
    names, wanted = list(descriptions()), name.casefold().replace("_", "-").replace(" ", "-")
    starting = [known for known in names if known.startswith(wanted) or wanted.startswith(f"{known}-")]
    if wanted not in names and len(starting) != 1:
        near = starting or difflib.get_close_matches(wanted, names) or names
        raise UnknownNameError(f"no reproduction is called {name!r}; try {', '.join(near)}")
    script = (wanted if wanted in names else starting[0]).replace("-", "_")
    result: Reproduction = import_module(f"{studies.__name__}.{script}").run()
    return result
