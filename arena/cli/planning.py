"""What `arena solve` finds out about an MDP, a POMDP or a stochastic game."""

from typing import Any

import numpy as np

from arena import solvers
from arena.cli.solving import Findings
from arena.core.arrays import Floats
from arena.core.errors import InputError
from arena.games.pomdp import POMDP
from arena.games.stochastic import StochasticGame

DEFAULT_DISCOUNT = 0.9


def plan(game: object, discount: float | None, most: int | None) -> Findings | None:
    """None for a game that is played once. `most` limits the number of states that are printed."""
    if not isinstance(game, StochasticGame | POMDP):
        if discount is not None:
            raise InputError(
                "this game is played once, so it has no discount; for repeated play see `arena hull`"
            )
        return None
    discount = DEFAULT_DISCOUNT if discount is None else discount
    findings = Findings({"game": game.name, "discount": discount})
    if isinstance(game, POMDP):
        findings.figure = controller = solvers.solve_pomdp(game, discount)
        facts = ("value", "bound", "complete", "actions", "successors", "vectors", "method")
        verdict = "which is optimal" if controller.complete else f"and none earns over {controller.bound:.6g}"
        findings.add(
            f"{game.name} at discount {discount:g}: a controller of {len(controller.actions)} nodes earns "
            f"{controller.value:.6g}, {verdict}.",
            **{fact: getattr(controller, fact) for fact in facts},
        )
        return findings
    solved, policies = _solve(game, discount)
    values, findings.figure = np.atleast_2d(solved.values), solved
    at_start = values @ game.start
    worth = ", ".join(
        f"{round(value, 12) + 0:.6g} to {player}"
        for value, player in zip(at_start, game.players, strict=False)
    )
    findings.add(
        f"{game.name} at discount {discount:g}: the start is worth {worth}.\n"
        f"By {solved.method}; residual {solved.residual:.1e}.",
        **({"value": at_start[0]} if len(values) == 1 else {"payoffs": at_start}),
        states=game.states,
        action_labels=game.actions,
        values=solved.values,
        policies=policies,
        residual=solved.residual,
        method=solved.method,
    )
    findings.add(_by_state(game, values, policies, most))
    return findings


def _solve(game: StochasticGame, discount: float) -> tuple[Any, list[Floats]]:
    if game.player_count == 1:
        optimum = solvers.solve_mdp(game, discount)
        return optimum, [optimum.strategy.play[0]]
    from arena.solvers.stochastic.shapley import is_zero_sum

    solved = (
        solvers.solve_zero_sum(game, discount) if is_zero_sum(game) else solvers.nash_values(game, discount)
    )
    return solved, list(solved.policies)


def _by_state(game: StochasticGame, values: Floats, policies: list[Floats], most: int | None) -> str:
    from arena.solvers.stochastic.policies import spell_play

    live = np.flatnonzero(~game.terminal)
    rows = [["state", "value", *game.players]] + [
        [
            game.states[state],
            ", ".join(f"{value:.6g}" for value in values[:, state]),
            *(
                spell_play(labels, policy[state])
                for labels, policy in zip(game.actions, policies, strict=True)
            ),
        ]
        for state in live[:most]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["   ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    hidden = len(live) + 1 - len(rows)
    return "\n".join(lines + [f"... and {hidden:,} more states; --all prints them"] * (hidden > 0))
