"""Strategies written as plain functions of the view."""

import copy
import functools
import inspect
from collections.abc import Callable
from typing import Any, Self, overload

import numpy as np

from arena.core.arguments import float_array, whole_number
from arena.core.arrays import Floats
from arena.core.calls import spell_call
from arena.core.errors import InputError, StrategyError
from arena.core.signatures import signature_of
from arena.engine.base import Strategy
from arena.engine.leaks import Watch
from arena.engine.perspective import Perspective
from arena.engine.program import Program, perspective_of
from arena.engine.shown import as_shown
from arena.games.stochastic import StochasticGame
from arena.jit.fingerprint import by_name

DEFAULT_MEMORY = 64
MAX_MEMORY = 10**9

Function = Callable[..., Any]


@by_name
class Rule(Strategy):
    """A function `act(view, **parameters)` that returns an action. Made by `strategy`.

    Calling a rule with other parameters gives a new one, and compiles nothing.
    """

    def __init__(
        self,
        function: Function,
        *,
        name: str | None = None,
        memory: Any = DEFAULT_MEMORY,
        observe: Function | None = None,
        roles: bool | None = None,
        compile: bool = True,
    ) -> None:
        _check_is_function(function, observe)
        # Arena compiles it anyway, and Python could not pass numba's version a view.
        self.function = function = getattr(function, "py_func", function)
        self.name = name or str(getattr(function, "__name__", "rule"))
        self.memory = memory
        self.observe = getattr(observe, "py_func", observe)
        self.roles = roles
        self.compile = compile
        self.__doc__ = function.__doc__
        declared = list(_signature(function).parameters.values())
        if not declared or any(parameter.default is parameter.empty for parameter in declared[1:]):
            raise StrategyError(f"{self.name} must take the view, and then only parameters with defaults")
        self.__signature__ = inspect.Signature(declared[1:])
        self.parameters = {parameter.name: parameter.default for parameter in declared[1:]}

    def __call__(self, *values: Any, **named: Any) -> Self:
        try:
            given = self.__signature__.bind(*values, **named).arguments
        except TypeError as error:
            raise StrategyError(
                f"{self.name}: {error}; it has {', '.join(self.parameters) or 'none'}"
            ) from None
        shown = {key: value for key, value in given.items() if not isinstance(value, np.ndarray)}
        twin = self.renamed(spell_call(self.name, shown))
        twin.parameters = self.parameters | {
            key: self._like_default(key, value) for key, value in given.items()
        }
        return twin

    def with_memory(self, memory: Any) -> Self:
        """The same rule, starting every match from `memory`, such as one that a match left."""
        twin = copy.copy(self)
        twin.memory = float_array(memory, f"{self.name}: memory")
        return twin

    def seated(self, game: StochasticGame, seat: int) -> Program:
        from arena.engine.native import compile_rule

        code = (self.function, self.observe, self.parameters)
        perspective = perspective_of(self.name, code, self.roles, game, seat)
        shown = {key: as_shown(value) for key, value in self.parameters.items()}
        act = _bound(self.function, shown)
        observe = None if self.observe is None else _bound(self.observe, shown)
        native = compile_rule(*code) if self.compile else "it is declared with compile=False"
        memory, watch = self._first_memory(perspective), Watch(self.name, act, observe)
        return Program(perspective, memory, lambda: (act, observe), native, watch)

    def _first_memory(self, perspective: Perspective) -> Floats:
        try:
            memory = (
                _bound(self.memory, self.parameters)(perspective) if callable(self.memory) else self.memory
            )
            if np.ndim(memory) == 0:
                return np.zeros(whole_number(memory, "memory", least=0, most=MAX_MEMORY))
            return float_array(memory, "memory").ravel()
        except InputError as error:
            raise StrategyError(f"{self.name}: {error}") from None

    def _like_default(self, key: str, value: Any) -> Any:
        """A number in the type of the default, where that loses nothing, so that the compiled code is shared."""
        default = self.parameters[key]
        if type(default) not in (int, float):
            return value
        number = float(float_array(value, f"{self.name}: {key}").item()) if np.ndim(value) == 0 else None
        if number is None or (type(default) is int and type(value) is int):
            return value
        return int(number) if type(default) is int and number.is_integer() else number


def _check_is_function(function: object, observe: object) -> None:
    if isinstance(function, type):
        raise StrategyError(f"{function.__name__} is a class; give it a method act(view), and no @strategy")
    for each in (function, observe or function):
        if isinstance(each, Strategy) or not callable(each):
            raise StrategyError(
                f"{each!r:.80} is not a function of the view; give options by name, as in @strategy(name=...)"
            )


def _signature(function: Function) -> inspect.Signature:
    """A decorator's wrapper that passes everything on has the parameters of what it wraps."""

    def is_explicit(each: Any) -> bool:
        return (
            hasattr(each, "__code__")
            and not each.__code__.co_flags & inspect.CO_VARKEYWORDS
            and each.__code__.co_argcount > 0
        )

    return signature_of(inspect.unwrap(function, stop=is_explicit), follow_wrapped=False)


def _bound(function: Function, parameters: dict[str, Any]) -> Function:
    """`function` with those of the parameters that it names."""
    chosen = {key: parameters[key] for key in list(_signature(function).parameters)[1:] if key in parameters}
    return functools.partial(function, **chosen) if chosen else function


@overload
def strategy(function: Function, /, **options: Any) -> Rule: ...
@overload
def strategy(**options: Any) -> Callable[[Function], Rule]: ...
def strategy(function: Function | None = None, /, **options: Any) -> Rule | Callable[[Function], Rule]:
    """Make a function of the view into a strategy. It is compiled on first use, or else interpreted.

    Args:
        name: its label; by default the function's name.
        memory: the size of `view.memory`, which holds floats and starts each match at zero; or its
            first contents; or a function that gives either from a `Perspective`.
        observe: a second function of the view, called after every turn.
        roles: whether its actions are C and D in any game. By default, yes if it names them.
        compile: False keeps it interpreted, as for a debugger.

    `memory` and `observe` also get those of the function's parameters that they name.

    >>> @strategy
    ... def echo(view):
    ...     return view.theirs[-1] if view.turn else 0
    >>> echo
    <Rule echo>
    """
    return functools.partial(Rule, **options) if function is None else Rule(function, **options)
