"""Tells arena's own players, which always answer, from code that needs a guard."""

from types import FunctionType

import numpy as np

from arena.core.arrays import Bools
from arena.engine.base import Strategy
from arena.engine.lineup import Lineup
from arena.engine.program import Native, Program
from arena.engine.rule import Rule
from arena.jit.fingerprint import is_library, reachable


def needs_guard(lineup: Lineup) -> Bools:
    """[entrant]: whether it runs any code that is neither arena's nor a library's."""
    foreign = np.zeros(len(lineup.entrants), dtype=bool)
    programs = {index: form for (index, _), form in lineup.forms.items() if isinstance(form, Program)}
    for index, program in programs.items():
        foreign[index] = is_foreign(lineup.entrants[index], program)
    return foreign


def is_foreign(entrant: Strategy, program: Program) -> bool:
    if isinstance(entrant, Rule) and isinstance(program.native, Native):
        # A shortcut for most of the catalogue: compiled parameters are numbers, so they hide no code.
        functions = [each for each in (entrant.function, entrant.observe) if each is not None]
        if all(_is_ours(each) and not each.__closure__ for each in functions):
            return False
    code = (item for item in reachable(program.begin) if isinstance(item, FunctionType | type))
    return not all(_is_ours(item) or is_library(item) for item in code)


def _is_ours(item: object) -> bool:
    home = item.__globals__.get("__name__") if isinstance(item, FunctionType) else None
    return str(home or item.__module__).startswith("arena.")
