"""From players to the automata that are analysed."""

from collections.abc import Sequence

from arena.core.errors import StrategyError
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy
from arena.games.stochastic import StochasticGame


def automata(seated: Sequence[tuple[Strategy, int]], game: StochasticGame) -> list[Automaton]:
    """Each strategy in its seat. Those that are not machines are refused together, by name."""
    forms = [strategy.seated(game, seat) for strategy, seat in seated]
    others = {
        who.name: None
        for (who, _), form in zip(seated, forms, strict=True)
        if not isinstance(form, Automaton)
    }
    if others:
        verb = "is not a machine" if len(others) == 1 else "are not machines"
        raise StrategyError(
            f"{', '.join(others)} {verb}, and only machines can be solved exactly; simulate instead, "
            "or turn a rule with a short memory into one with solvers.machine_from_rule"
        )
    return [form for form in forms if isinstance(form, Automaton)]
