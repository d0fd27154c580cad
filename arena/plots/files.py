"""Where a figure, film or page may be saved."""

from pathlib import Path

from arena.core.errors import InputError
from arena.core.folders import FolderLike

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")


def writable(path: FolderLike, *suffixes: str) -> Path:
    file = Path(path).expanduser()
    if file.suffix.lower() not in suffixes or not file.parent.is_dir():
        raise InputError(
            f"cannot save {file}; give a name that ends in {' or '.join(suffixes)}, in a folder that exists"
        )
    return file
