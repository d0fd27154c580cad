"""The options of a figure are the parameters with defaults of the functions that draw it."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from arena.core.errors import InputError
from arena.core.signatures import signature_of


def check_options(options: Iterable[str], *functions: Callable[..., Any]) -> None:
    """If the last of `functions` takes any option, it is left to check them."""
    parameters = [each for function in functions for each in signature_of(function).parameters.values()]
    known = [each.name for each in parameters if each.default is not each.empty]
    unknown = [option for option in options if option not in known]
    if unknown and parameters[-1].kind is not inspect.Parameter.VAR_KEYWORD:
        raise InputError(f"this figure has no option {unknown[0]}; it takes {', '.join(known) or 'none'}")
