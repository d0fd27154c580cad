"""What a module of the catalogue is written with."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from arena.core.arguments import probability, whole_number
from arena.core.exact import exact
from arena.engine.perspective import C, D
from arena.engine.registry import register
from arena.engine.rule import Rule
from arena.strategies.constructors import letters

# A parameter of one of these types is checked when a strategy is asked for by name.
Chance = Annotated[float, probability]
Count = Annotated[int, functools.partial(whole_number, least=0, most=10**9)]
Short = Annotated[int, functools.partial(whole_number, least=0, most=1000)]
Run = Annotated[int, functools.partial(whole_number, most=1000)]
Real = Annotated[float, lambda value, what: float(exact(value, what))]
Moves = Annotated[str, letters]

AXELROD_LIBRARY = "Axelrod-Python"
PRISON = "LIFL's PRISON 1998"
# The family of the names that need the Axelrod package.
BORROWED = "axelrod-python"


@dataclass(frozen=True)
class Family:
    """Enters strategies in the catalogue under one family."""

    name: str

    def __call__[Factory: Callable[..., Any]](
        self, name: str, source: str, *aliases: str
    ) -> Callable[[Factory], Factory]:
        """A decorator for a rule, or for a function that makes a strategy."""

        def enter(factory: Factory) -> Factory:
            register(name, aliases=aliases, family=self.name, source=source)(_checking(factory))
            return factory

        return enter

    def add(self, name: str, source: str, summary: str, make: Callable[[], Any], *aliases: str) -> None:
        """Enter a strategy that has no parameters."""

        @functools.cache
        def factory() -> Any:
            return make()

        factory.__doc__ = summary
        register(name, aliases=aliases, family=self.name, source=source)(factory)


# These have parameters of their own, but by default move as another entry does in the usual dilemma.
variant = Family("variant")


def _checking(factory: Callable[..., Any]) -> Callable[..., Any]:
    signature, usual = inspect.signature(factory), functools.cache(lambda: factory())

    def checked(*values: Any, **named: Any) -> Any:
        given = signature.bind(*values, **named).arguments
        for key, value in given.items():
            for check in getattr(signature.parameters[key].annotation, "__metadata__", ()):
                given[key] = check(value, key)
        return factory(**given) if given else usual()

    checked.__doc__ = factory.__doc__
    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked


def rule(memory: Any = 0) -> Callable[[Callable[..., Any]], Rule]:
    """A decorator for a function that thinks in C and D. It reads its memory only from the front."""
    return functools.partial(Rule, memory=memory, roles=True)


def cooperate_with(view: Any, chance: float) -> int:
    return C if view.random() < chance else D


def their_last(view: Any) -> int:
    """What tit for tat would play."""
    move: int = view.theirs[view.turn - 1] if view.turn else C
    return move


def in_last_turns(view: Any, count: int) -> bool:
    """Whether the end is known and at most `count` turns are left."""
    ending: bool = 0 < view.horizon <= view.turn + count
    return ending
