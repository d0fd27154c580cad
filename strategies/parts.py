"""Taking a strategy apart, for those that are built from others."""

import copy
import functools
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from arena.core.signatures import signature_of
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy, Tailored
from arena.engine.program import Program
from arena.engine.rule import Rule
from arena.games.stochastic import StochasticGame
from arena.jit.fingerprint import fingerprint, reachable

Form = Automaton | Program


@dataclass(repr=False, eq=False)
class Seated(Strategy):
    """A form that is already made for one seat of one game, as a `Tailored` strategy may return."""

    form: Form
    name: str = "seated"

    def seated(self, game: StochasticGame, seat: int) -> Form:
        return self.form


@dataclass(frozen=True)
class Part:
    """A strategy in a seat, with nothing compiled. `rule` is the function behind it, if that may be compiled."""

    name: str
    form: Form
    rule: Rule | None

    @classmethod
    def of(cls, strategy: Strategy, game: StochasticGame, seat: int) -> Part:
        while isinstance(strategy, Tailored):
            strategy = strategy.fitted(game, seat)
        if not (isinstance(strategy, Rule) and strategy.compile):
            return cls(strategy.name, strategy.seated(game, seat), None)
        plain = copy.copy(strategy)
        plain.compile = False
        return cls(strategy.name, plain.seated(game, seat), strategy)

    @property
    def may_draw(self) -> bool:
        """False if it surely leaves nothing to chance: by a machine's arrays, or the names in a rule's code."""
        if isinstance(self.form, Automaton):
            return any((array % 1).any() for array in (self.form.start, self.form.play, self.form.chances))
        return self.rule is None or any(
            isinstance(item, CodeType) and not {"random", "signal"}.isdisjoint(item.co_names)
            for item in reachable(self.rule.function, self.rule.observe)
        )


def of_the_view(function: Callable[..., Any], rule: Rule) -> Callable[[Any], Any]:
    """One of a rule's functions with the rule's parameters as its defaults, which compiles."""
    declared = list(signature_of(function, follow_wrapped=False).parameters.values())[1:]
    named = {each.name: rule.parameters[each.name] for each in declared if each.name in rule.parameters}
    if not named:
        return function
    if not isinstance(function, FunctionType) or any(each.kind is each.KEYWORD_ONLY for each in declared):
        return functools.partial(function, **named)
    defaults = tuple(named.get(each.name, each.default) for each in declared)
    return FunctionType(function.__code__, function.__globals__, None, defaults, function.__closure__)


def nestable(closure: Callable[..., Any]) -> Callable[..., Any]:
    """The closure under a name of its own, so that the compiler does not take a nest of them for recursion."""
    closure.__code__ = closure.__code__.replace(co_name=f"{closure.__name__}_{fingerprint(closure)[:16]}")
    return closure


def stacked(arrays: list[Any], shape: tuple[int, ...]) -> Any:
    """Arrays of states joined into one, with axes of length 1 stretched and the last axis padded with zeros."""
    padded = [
        np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, shape[-1] - array.shape[-1])]) for array in arrays
    ]
    return np.concatenate([np.broadcast_to(array, (len(array), *shape)) for array in padded])
