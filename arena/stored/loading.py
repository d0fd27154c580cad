"""`arena.load`."""

import pkgutil
from importlib import import_module
from typing import Any

from arena.core.folders import Folder, FolderLike, StudyError
from arena.stored import kinds


def load(folder: FolderLike) -> Any:
    """The result of the study in a folder, as the run itself returned it. No stored code is run."""
    study = Folder.open(folder)
    kind = study.manifest["kind"]
    if kind not in [module.name for module in pkgutil.iter_modules(kinds.__path__)]:
        raise StudyError(f"{folder} holds a study of the unknown kind {kind!r}; upgrade arena to open it")
    return import_module(f"{kinds.__name__}.{kind}").load(study)
