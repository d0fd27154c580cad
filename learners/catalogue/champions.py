"""Machines bred against the Axelrod library's field. docs/search.md has the commands that make them."""

from pathlib import Path

from arena.engine.machine import Machine
from arena.engine.machine_text import read_machine
from arena.engine.registry import register

_FOLDER = Path(__file__).with_name("bred")


@register("champion", family="bred")
def champion() -> Machine:
    """A machine bred to win Axelrod's short-running field at 200 turns without noise."""
    return read_machine(_FOLDER / "champion.machine")


@register("champion-noisy", family="bred")
def champion_noisy() -> Machine:
    """A machine bred to win Axelrod's short-running field at 200 turns with 5% noise."""
    return read_machine(_FOLDER / "champion-noisy.machine")
