"""The engine's player forms and registry, under the names that users import."""

from arena.engine.agent import Agent
from arena.engine.base import Strategy, Tailored
from arena.engine.machine import Machine
from arena.engine.registry import digest, get, register, register_adapter
from arena.engine.rule import Rule

__all__ = [
    "Agent",
    "Machine",
    "Rule",
    "Strategy",
    "Tailored",
    "digest",
    "get",
    "register",
    "register_adapter",
]
