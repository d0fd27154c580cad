"""Rules written as a few lines of text, and what becomes of them in a match."""

import math
import textwrap
import warnings

import numpy as np

import arena

SURROUNDINGS = {"np": np, "math": math, "arena": arena, "C": arena.C, "D": arena.D}


def function_of(body, above="", parameters=""):
    """As typed at the REPL, with no source file. `t` is the turn and `m` the memory."""
    lines = textwrap.indent(f"t, m = view.turn, view.memory\n{textwrap.dedent(body)}\nreturn t % 2", "    ")
    namespace = {"__name__": "__main__", **SURROUNDINGS}
    exec(f"{textwrap.dedent(above)}\ndef rule(view, {parameters}):\n{lines}", namespace)
    return namespace["rule"]


def outcome(function, *, compile, turns=24, **settings):
    """The moves and the memory to the last bit, or the error; and why it was interpreted, if it was."""
    rule = arena.strategy(function, compile=compile)
    try:
        with warnings.catch_warnings(action="ignore"):
            result = arena.Match(rule, "random", turns=turns, seed=1, **settings).play()
    except arena.ArenaError as error:
        return str(error), "failed"
    memory = [value + 0.0 for value in result.memories[0].tolist()]
    return (result.actions.tolist(), repr(memory)), result.interpreted.get("rule")
