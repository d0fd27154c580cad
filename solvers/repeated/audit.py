"""Both players' best play, set beside what their machines do.

Each player's decision problem is solved from every state of the other's machine. A machine is then a
best response wherever it can get to if it uses no costly action there. For the long-run average
it must also use no wasteful action in a state that play keeps coming back to.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from arena.core.arrays import Bools, Ints
from arena.games.matrix import Game
from arena.solvers.repeated.decisions import Problem, solve
from arena.solvers.repeated.deviations import Deviation
from arena.solvers.repeated.handling import policy_machine
from arena.solvers.repeated.horizon import Horizon
from arena.solvers.repeated.joint import Joint
from arena.solvers.repeated.sweep import Discounts, Span, Sweep, common_discounts


class Audit:
    def __init__(
        self, game: Game, names: tuple[str, str], joint: Joint, horizon: Horizon, exact: bool | None
    ) -> None:
        self.game, self.names, self.joint, self.horizon = game, names, joint, horizon
        self.problems = [
            Problem.against(joint.models[1 - seat], game, seat, horizon, exact) for seat in (0, 1)
        ]
        self.best = [solve(problem, horizon) for problem in self.problems]
        self.used = [joint.used(seat) for seat in (0, 1)]
        long_run = horizon.turns is None and horizon.discount == 1
        self.recurrent = joint.recurrent() if long_run else np.zeros(len(joint.states), dtype=bool)

    def conforming(self, seat: int, turn: int, node: int) -> Fraction | float:
        """What the machine in `seat` earns a turn from there on."""
        left = self.horizon.turns and self.horizon.turns - turn
        return self.joint.value(self.problems[seat], seat, node, self.horizon.discount, left)

    def deviation(self, on_path: bool) -> Deviation | None:
        """The earliest, after a history in which nobody has deviated if `on_path`."""
        turns = 1 if on_path and self.horizon.discount == 0 else self.horizon.turns
        found = self.joint.search(self._errs, on_path, turns)
        if found is None:
            return None
        node, history = found
        turn = len(history) if self.horizon.turns else 0
        mistakes = [self._mistakes(seat, turn, np.array([node]))[0] for seat in (0, 1)]
        seat = 0 if mistakes[0].any() else 1
        state, best = self.joint.states[node, 1 - seat], self.best[seat]
        return Deviation(
            self.game,
            seat,
            self.names[seat],
            history,
            on_path,
            action=int(best.policy[turn, state]),
            instead_of=int(mistakes[seat].argmax()),
            strategy=policy_machine(self.joint.models[1 - seat], best.policy[turn:], "deviation", state),
            value=self.problems[seat].plain(best.values[turn, state]),
            conforming=self.conforming(seat, turn, node),
        )

    def discounts(self, on_path: bool) -> Discounts:
        """All those at which there would be no such deviation."""
        layers = self.joint.layers(on_path, self.horizon.turns)
        # At discount 0 only the first turn counts, and on a last turn the discount does not.
        at_zero = [(Fraction(0), Fraction(0))] * (
            on_path and not self._one_shot._errs(0, np.array([0])).any()
        )
        if self.horizon.turns and self._one_shot._errs(0, layers[-1]).any():
            return Discounts(tuple(at_zero))
        first, second = (self._where_best(seat, layers) + at_zero for seat in (0, 1))
        return common_discounts(first, second, any(sweep.rounded for sweep in self._sweeps))

    def _mistakes(self, seat: int, turn: int, nodes: Ints) -> Bools:
        """[node, action]: whether the machine may play it there, to its cost."""
        at = turn if self.horizon.turns else 0, self.joint.states[nodes, 1 - seat]
        bad: Bools = self.best[seat].costly[at] | (self.best[seat].wasteful[at] & self.recurrent[nodes, None])
        return bad & self.used[seat][nodes]

    def _errs(self, turn: int, nodes: Ints) -> Bools:
        return np.asarray(
            self._mistakes(0, turn, nodes).any(axis=1) | self._mistakes(1, turn, nodes).any(axis=1)
        )

    def _where_best(self, seat: int, layers: list[Ints]) -> list[Span]:
        """The discounts at which each action that `seat` uses in `layers` is a best one."""
        sweep, choices = self._sweeps[seat], set[tuple[int, int]]()
        for turn, nodes in enumerate(layers):
            where, actions = np.nonzero(self.used[seat][nodes])
            states = (
                turn * self.joint.models[1 - seat].state_count + self.joint.states[nodes[where], 1 - seat]
            )
            choices.update(zip(states.tolist(), actions.tolist(), strict=True))
        return list(sweep.where_best(choices))

    @cached_property
    def _one_shot(self) -> Audit:
        return Audit(self.game, self.names, self.joint, replace(self.horizon, turns=1), None)

    @cached_property
    def _sweeps(self) -> list[Sweep]:
        return [Sweep.against(self.joint.models[1 - seat], self.game, seat, self.horizon) for seat in (0, 1)]
