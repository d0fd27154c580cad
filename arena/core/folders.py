"""Work kept in a folder, so that it survives Ctrl-C, kill -9 and a full disk.

    with claim(path, "evolution", spec, may_differ=["steps"]) as folder:
        state = folder.read_piece("state")        # None if it is missing or damaged
        ...
        folder.write_piece("state", {"counts": counts})
        folder.finish({"shares": table}, fixations=3)

`arena.load` then calls `load(folder)` in `arena/stored/kinds/evolution.py`. Every file is replaced
atomically, and reading one never runs code.
"""

import contextlib
import hashlib
import io
import json
import os
import platform
from collections.abc import Collection, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.core.arrays import Array
from arena.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
MANIFEST = "manifest.json"
_LOCK, _PIECES, _UNFINISHED = ".lock", "pieces", ".unfinished"
_DIGEST_BYTES = 32
# Long enough for the processes of a writer that was just killed to go.
_LOCK_SECONDS = 1.0

FolderLike = str | os.PathLike[str]


class StudyError(InputError):
    """A folder cannot hold this study, or does not hold one that can be read."""


class Folder:
    """A stored study. Get one from `claim` to write to it, or from `Folder.open` to read it.

    The names of pieces and tables are the program's own, never a user's.

    Attributes:
        manifest: `format`, `kind`, `spec` and `versions`; once the work is done, also `result`.
    """

    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        self.path, self.manifest = path, manifest

    @classmethod
    def open(cls, path: FolderLike) -> Folder:
        file = Path(path) / MANIFEST
        if not file.is_file():
            raise StudyError(f"{path} holds no study, as it has no {MANIFEST}; give a folder made by --out")
        try:
            manifest = json.loads(file.read_bytes())
            newer = manifest["format"] > FORMAT
            intact = newer or manifest.pop("checksum") == _checksum(manifest)
        except ValueError, KeyError, TypeError, RecursionError:
            newer = intact = False
        if newer:
            raise StudyError(
                f"{path} has format {manifest['format']}, from a newer arena; upgrade to open it"
            )
        if not intact:
            raise StudyError(f"{file} is damaged, edited or not arena's; restore it or use another folder")
        return cls(Path(path), manifest)

    @property
    def spec(self) -> dict[str, Any]:
        """What was last asked for."""
        return dict(self.manifest["spec"])

    @property
    def result(self) -> dict[str, Any]:
        """The facts that were given to `finish`, and the `spec` of that time."""
        if "result" not in self.manifest:
            raise StudyError(f"the study in {self.path} is not finished; run the same command to resume it")
        return dict(self.manifest["result"])

    def note(self, **entries: Any) -> None:
        """Add entries to the manifest, or replace them."""
        manifest = self.manifest | as_json(entries)
        text = json.dumps(manifest | {"checksum": _checksum(manifest)}, indent=1)
        write_atomically(self.path / MANIFEST, text.encode())
        self.manifest = manifest

    def pieces(self) -> list[str]:
        return sorted(file.stem for file in (self.path / _PIECES).glob("*.npz"))

    def write_piece(self, name: str, arrays: Mapping[str, Any]) -> None:
        """Keep arrays of numbers or text, as a .npz file that ends in its checksum."""
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        write_atomically(self._piece(name), buffer.getvalue() + self._seal(name, buffer.getvalue()))

    def read_piece(self, name: str) -> dict[str, Array] | None:
        """None if the piece is missing, damaged or another study's, so that its work must be redone."""
        if not self._piece(name).is_file():
            return None
        data = self._piece(name).read_bytes()
        body = data[:-_DIGEST_BYTES]
        if data[-_DIGEST_BYTES:] != self._seal(name, body):
            return None
        with np.load(io.BytesIO(body), allow_pickle=False) as arrays:
            return dict(arrays)

    def remove_piece(self, name: str) -> None:
        self._piece(name).unlink(missing_ok=True)

    def finish(self, tables: Mapping[str, pd.DataFrame], **facts: Any) -> None:
        """Write each table as NAME.parquet, and only then mark the study as done."""
        digests = {}
        for name, table in tables.items():
            data = table.to_parquet(use_dictionary=False)  # scores seldom repeat
            write_atomically(self.path / f"{name}.parquet", data)
            digests[name] = hashlib.sha256(data).hexdigest()
        self.note(result={**facts, "spec": self.spec, "tables": digests})

    def read_table(self, name: str) -> pd.DataFrame:
        import pandas as pd

        expected, file = self.result["tables"].get(name), self.path / f"{name}.parquet"
        data = file.read_bytes() if file.is_file() else b""
        if hashlib.sha256(data).hexdigest() != expected:
            raise StudyError(f"{file} is missing or damaged; run the same command to write it again")
        return pd.read_parquet(io.BytesIO(data))

    def _piece(self, name: str) -> Path:
        return self.path / _PIECES / f"{name}.npz"

    def _seal(self, name: str, body: bytes) -> bytes:
        digest = hashlib.sha256(f"{self.manifest['study']} {name} ".encode())
        digest.update(body)
        return digest.digest()


@contextlib.contextmanager
def claim(
    path: FolderLike, kind: str, spec: Mapping[str, Any], *, may_differ: Collection[str] = ()
) -> Iterator[Folder]:
    """Start a study in a new or empty folder, or resume the same one, as its only writer.

    `spec` is everything that decides the result, in JSON's types. It must equal the stored one,
    except under the keys in `may_differ`. There `folder.spec` keeps the old values: check them,
    and accept the new ones with `folder.note(spec=spec)`.
    """
    import filelock

    root, spec = Path(path), as_json(spec)
    _check_free(root)
    root.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(root / _LOCK).acquire(timeout=_LOCK_SECONDS)
    except filelock.Timeout:
        raise StudyError(f"another run is writing to {root}; wait for it, or use another folder") from None
    with lock:
        if (root / MANIFEST).exists():
            folder = Folder.open(root)
            _check_same(folder, kind, spec, may_differ)
        else:
            folder = Folder(root, {"format": FORMAT, "kind": kind, "study": _checksum([kind, spec])})
            folder.note(spec=spec, versions=_versions())
        (root / _PIECES).mkdir(exist_ok=True)
        yield folder


def stored_seed(path: FolderLike | None, seed: int | None) -> int | None:
    """`seed`, or else the one that the study in `path` drew, so that the same command resumes it."""
    if seed is None and path is not None and (Path(path) / MANIFEST).is_file():
        return Folder.open(path).spec.get("seed")
    return seed


def write_atomically(file: Path, data: bytes) -> None:
    """Afterwards `file` holds all of `data`, or else what it held before. It needs a single writer."""
    draft = file.with_name(f".{file.name}{_UNFINISHED}")
    try:
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise StudyError(
            f"cannot write {file}: {error.strerror}; what was saved is kept, so mend that and run the same command"
        ) from error


def as_json(value: Any) -> Any:
    """`value` as it would be read back from JSON: tuples are lists, and fractions are text."""
    return json.loads(json.dumps(value, default=lambda item: getattr(item, "tolist", item.__str__)()))


def _check_free(root: Path) -> None:
    if root.exists() and not root.is_dir():
        raise StudyError(f"{root} is a file; give a new or empty folder")
    names = {file.name for file in root.glob("*")} - {_LOCK, f".{MANIFEST}{_UNFINISHED}", ".DS_Store"}
    if names and MANIFEST not in names:
        raise StudyError(f"{root} holds {min(names)} and is not a study; give a new or empty folder")


def _check_same(folder: Folder, kind: str, spec: dict[str, Any], may_differ: Collection[str]) -> None:
    stored, asked = {"kind": folder.manifest["kind"], **folder.spec}, {"kind": kind, **spec}
    for key in asked | stored:
        there, here = stored.get(key), asked.get(key)
        if key not in may_differ and there != here:
            short = len(f"{there}{here}") < 100
            raise different_study(
                folder, f"its {key} is {there}, not {here}" if short else f"its {key} differs"
            )


def different_study(folder: Folder, reason: str) -> StudyError:
    return StudyError(f"{folder.path} holds a different study: {reason}; use another folder")


def _checksum(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("numpy", "numba", "pandas", "pyarrow")}
    return {"arena": version("arena-gametheory"), "python": platform.python_version(), **packages}
