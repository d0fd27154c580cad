"""Look-up by name, shared by games and strategies."""

import difflib
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from arena.core.calls import parse_call, spell_call
from arena.core.errors import InputError, UnknownNameError
from arena.core.signatures import signature_of


@dataclass(frozen=True)
class Entry:
    """One thing that has a name. The factory's docstring describes it; its parameters are the thing's."""

    name: str
    factory: Callable[..., Any]
    aliases: tuple[str, ...] = ()
    family: str = ""
    source: str = ""

    @property
    def summary(self) -> str:
        return " ".join((inspect.getdoc(self.factory) or "").split("\n\n")[0].split())

    @property
    def is_built_in(self) -> bool:
        """Whether arena itself registered it, so that it never changes. A plug-in's factory may be arena's wrapper."""
        home = getattr(self.factory, "function", self.factory).__module__
        return self.family != "plug-in" and str(home).startswith("arena.")

    @property
    def needs_parameters(self) -> bool:
        try:
            signature_of(self.factory).bind()
        except TypeError:
            return True
        return False

    @property
    def usage(self) -> str:
        """The name with its parameters and their defaults."""
        parameters = [p for p in signature_of(self.factory).parameters.values() if p.name != "name"]
        return spell_call(
            self.name, {p.name: ... if p.default is p.empty else p.default for p in parameters}
        ).replace("Ellipsis", "...")


class Catalogue:
    """Entries by name. Case, spaces, hyphens and underscores do not matter.

    `loader` gives an iterator whose every step may register more entries. It is advanced only
    until a name is found, so a look-up imports no more than it needs.
    """

    def __init__(self, noun: str, loader: Callable[[], Iterable[object]]) -> None:
        self._noun = noun
        self._loader = loader
        self._entries: dict[str, Entry] = {}
        self._respelled: dict[str, str] = {}

    def register[Factory: Callable[..., Any]](
        self, name: str, *, aliases: Sequence[str] = (), family: str = "", source: str = ""
    ) -> Callable[[Factory], Factory]:
        """A decorator that enters a factory under `name`."""

        def enter(factory: Factory) -> Factory:
            entry = Entry(name, factory, tuple(aliases), family, source)
            for spelling in (name, *aliases):
                holder = self._entries.get(_key(spelling), entry)
                if holder.name != name:
                    raise InputError(
                        f"the name {spelling!r} already stands for the {self._noun} {holder.name}"
                    )
                self._entries[_key(spelling)] = entry
            return factory

        return enter

    def respell(self, text: str, name: str) -> None:
        """Let `text` stand for `name`, which may be registered later. Unlike an alias, it is not listed."""
        self._respelled[text.strip().casefold()] = name

    def entries(self) -> list[Entry]:
        for _ in self._loader():
            pass
        return list({entry.name: entry for entry in self._entries.values()}.values())

    def loaded(self, name: str) -> Entry | None:
        """The entry, if it is registered already. Nothing is imported."""
        return self._entries.get(_key(name))

    def find(self, name: str) -> Entry | None:
        key = _key(name)
        if key not in self._entries:
            any(key in self._entries for _ in self._loader())
        if key not in self._entries and (meant := self._respelled.get(name.strip().casefold())):
            return self.find(meant)
        return self._entries.get(key)

    def built_in(self, text: object) -> Entry | None:
        """The entry, if `text` is the bare name of one of arena's own. What that builds can be kept and used again."""
        entry = self.find(text) if isinstance(text, str) and "(" not in text else None
        return entry if entry is not None and entry.is_built_in else None

    def build(self, text: str, parameters: Mapping[str, Any] | None = None) -> tuple[Any, str]:
        """The thing that `text` names, and its canonical label."""
        # Brackets may be part of a name, as in "N Tit(s) For M Tat(s)".
        is_whole = "(" in text and not self.find(text.partition("(")[0]) and self.find(text)
        name, values, named = (text, [], {}) if is_whole else parse_call(text)
        entry = self.find(name)
        if entry is None:
            raise UnknownNameError(self._unknown(name))
        signature = signature_of(entry.factory)
        try:
            given = signature.bind(*values, **{**named, **(parameters or {})})
        except TypeError as error:
            raise InputError(f"{text}: {error}; write it as {entry.usage}") from None
        try:
            built = entry.factory(*given.args, **given.kwargs)
        except InputError as error:
            raise type(error)(f"{text}: {error}") from None
        return built, spell_call(entry.name, given.arguments)

    def _unknown(self, name: str) -> str:
        keys = difflib.get_close_matches(_key(name), self._entries, n=6)
        near = list(dict.fromkeys(self._entries[key].name for key in keys))[:3]
        hint = f"did you mean {' or '.join(near)}? " if near else ""
        return f"no {self._noun} is called {name!r}; {hint}`arena list` shows every name"


def import_each_module(package: str) -> Iterator[object]:
    """Import `package`, and then the modules in it, one for each step."""
    module = import_module(package)
    yield module
    for found in pkgutil.iter_modules(getattr(module, "__path__", ())):
        yield from import_each_module(f"{package}.{found.name}")


def _key(name: str) -> str:
    return re.sub(r"[\s_'’-]", "", name.casefold())
