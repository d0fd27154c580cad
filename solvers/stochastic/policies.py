"""From policies, which are arrays, to players."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena.core.errors import StrategyError
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy
from arena.engine.machine import Machine
from arena.engine.registry import get
from arena.games.stochastic import StochasticGame


def stationary(policy: Any, name: str = "policy") -> Machine:
    """The machine that plays by the game's state alone, with chances `policy[state, action]`."""
    return Machine(np.asarray(policy)[None], [[[0]]], name)


class Team(Strategy):
    """A machine for each seat of a game in which the seat matters."""

    def __init__(self, machines: Mapping[int, Machine], name: str) -> None:
        self.machines, self.name = dict(machines), name

    def seated(self, game: StochasticGame, seat: int) -> Automaton:
        if seat not in self.machines:
            raise StrategyError(f"{self.name} has no policy for seat {seat}, only for {list(self.machines)}")
        return self.machines[seat].renamed(self.name).seated(game, seat)


def player_of(game: StochasticGame, machines: Mapping[int, Machine], name: str) -> Strategy:
    """One machine if it can take any seat, and otherwise a `Team`."""
    if len(machines) == 1 and game.is_symmetric:
        return next(iter(machines.values())).renamed(name)
    return Team(machines, name)


def automaton_of(player: Any, game: StochasticGame, seat: int) -> Automaton:
    """A machine, its name, or chances [state, action], as it plays from `seat`."""
    strategy = stationary(player) if isinstance(player, np.ndarray | list | tuple) else get(player)
    form = strategy.seated(game, seat)
    if not isinstance(form, Automaton):
        raise StrategyError(
            f"{strategy.name} is not a machine, so it cannot be analysed exactly; for a learner, give its .frozen()"
        )
    return form


def spell_play(labels: Sequence[str], chances: Any) -> str:
    """One state's play in words.

    >>> spell_play(["north", "south", "stay"], [0.25, 0, 0.75])
    'north 25%, stay 75%'
    """
    played = [(label, chance) for label, chance in zip(labels, chances, strict=True) if chance > 1e-9]
    return ", ".join(label + f" {100 * chance:.3g}%" * (len(played) > 1) for label, chance in played)
