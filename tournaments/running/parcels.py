"""A lineup as bytes for another interpreter, with the user's own code inside."""

import sys
import sysconfig
from types import ModuleType

from arena.core.errors import StrategyError
from arena.engine.lineup import Lineup

_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})


class UnsendableError(StrategyError):
    """An entrant holds something that cannot leave its process."""


def pack(lineup: Lineup) -> bytes:
    import cloudpickle

    from arena.core.pickling import pickled

    known = cloudpickle.list_registry_pickle_by_value()
    modules = [
        each for name, each in list(sys.modules.items()) if name not in known and _is_users(name, each)
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        for entrant in lineup.entrants:
            try:
                pickled(entrant)
            except Exception as error:  # pickling runs the object's own code
                raise UnsendableError(
                    f"{entrant.name} cannot be sent to a worker: {error}; make such things inside act"
                ) from error
        return pickled(lineup)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(name: str, module: object) -> bool:
    """Whether a module is one that a worker cannot be expected to have installed."""
    if not isinstance(module, ModuleType) or name.partition(".")[0] in ("arena", "__main__"):
        return False
    file = vars(module).get("__file__") or ""
    installed = file.startswith(_INSTALLED) or "site-packages" in file or "dist-packages" in file
    return file.endswith(".py") and not installed and vars(module).get("__name__") == name
