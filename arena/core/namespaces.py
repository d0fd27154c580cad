"""One flat namespace over several lazily loaded subpackages."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any


def gather(
    package: str, parts: Sequence[str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """The `__getattr__`, `__dir__` and `__all__` of a package that offers its parts' public names."""
    modules = [import_module(f"{package}.{part}") for part in parts]
    homes = {name: module for module in modules for name in module.__all__}

    def attribute(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(homes[name], name)
        setattr(import_module(package), name, value)
        return value

    return attribute, lambda: sorted(homes), sorted(homes)
