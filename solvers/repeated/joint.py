"""Two visible machines together: the pairs of states that any history can lead to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from arena.core.arrays import Bools, Ints
from arena.core.errors import SolverError
from arena.solvers.repeated.decisions import (
    EXACT_STATES,
    EXACT_STATES_IF_ROUNDED,
    Problem,
    evaluate,
    exact_chances,
)
from arena.solvers.repeated.linear import recurrent_classes
from arena.solvers.repeated.partition import reachable
from arena.solvers.repeated.seating import Model

MAX_EDGES = 20_000_000


@dataclass(frozen=True)
class Joint:
    """Node 0 is the start.

    Attributes:
        states: [node, seat].
        following: [node, row action, column action], the next node.
        possible: of the same shape, whether that can happen with nobody deviating.
    """

    models: tuple[Model, Model]
    states: Ints
    following: Ints
    possible: Bools

    @classmethod
    def of(cls, first: Model, second: Model, noise: float) -> Joint:
        width = second.state_count
        rows, columns = first.next_state * width, second.next_state.swapaxes(1, 2)
        numbers, layers = {first.first * width + second.first: 0}, []
        frontier = list(numbers)
        while frontier:
            if len(numbers) * rows[0].size > MAX_EDGES:
                raise SolverError(
                    f"the machines reach over {len(numbers):,} pairs of states, too many to check"
                )
            mine, theirs = np.divmod(frontier, width)
            later = (rows[mine] + columns[theirs]).ravel().tolist()
            frontier = [key for key in dict.fromkeys(later) if key not in numbers]
            numbers.update(zip(frontier, range(len(numbers), len(numbers) + len(frontier)), strict=True))
            layers.append(np.array([numbers[key] for key in later]))
        states = np.stack(np.divmod(list(numbers), width), axis=1)
        row, column = (
            model.executed(noise)[own] > 0 for model, own in zip((first, second), states.T, strict=True)
        )
        possible = row[:, :, None] & column[:, None]
        return cls((first, second), states, np.concatenate(layers).reshape(possible.shape), possible)

    def used(self, seat: int) -> Bools:
        """[node, action]: whether the machine in `seat` may intend it there."""
        return self.models[seat].play[self.states[:, seat]] > 0

    def recurrent(self) -> Bools:
        """The nodes that play keeps coming back to, once it is there."""
        return (
            recurrent_classes(len(self.states), np.nonzero(self.possible)[0], self.following[self.possible])
            >= 0
        )

    def path_from(self, node: int) -> list[int]:
        """The nodes that play can reach from `node` with nobody deviating, itself first."""
        return reachable(np.eye(1, len(self.states), node)[0], self.following, self.possible)

    def layers(self, on_path: bool, turns: int | None) -> list[Ints]:
        """The nodes that each turn can start in. Endless play has one layer, with all that any turn can."""
        if turns is None:
            return [np.array(self.path_from(0)) if on_path else np.arange(len(self.states))]
        layers = [np.zeros(1, np.int64)]
        while len(layers) < turns:
            layers.append(np.unique(self.following[layers[-1]][self.possible[layers[-1]] | (not on_path)]))
        return layers

    def search(
        self, wanted: Callable[[int, Ints], Bools], on_path: bool, turns: int | None
    ) -> tuple[int, tuple[tuple[int, int], ...]] | None:
        """The first node that is `wanted(turn, nodes)` within `turns`, and a shortest history that leads there."""
        seen, frontier = np.zeros(len(self.states), dtype=bool), np.zeros(1, np.int64)
        links: list[list[Ints]] = []
        while len(frontier) and len(links) != turns:
            hits = np.flatnonzero(wanted(len(links), frontier))
            if len(hits):
                index, history = hits[0], []
                for sources, rows, columns in reversed(links):
                    history.append((int(rows[index]), int(columns[index])))
                    index = sources[index]
                return int(frontier[hits[0]]), tuple(history[::-1])
            seen[frontier] = turns is None
            later = self.following[frontier]
            where = np.nonzero(~seen[later] & (self.possible[frontier] | (not on_path)))
            firsts = np.sort(np.unique(later[where], return_index=True)[1])
            frontier = later[where][firsts]
            links.append([axis[firsts] for axis in where])
        return None

    def value(
        self, problem: Problem, seat: int, node: int, discount: Fraction, turns: int | None
    ) -> Fraction | float:
        """What the machine in `seat` earns a turn from `node`. `problem` is its own, against the other."""
        nodes = self.path_from(node)
        numbers = np.zeros(len(self.states), np.int64)
        numbers[nodes] = np.arange(len(nodes))
        play, theirs = self.models[seat].play[self.states[nodes, seat]], self.states[nodes, 1 - seat]
        targets = numbers[self.following[nodes]].swapaxes(1, 1 + seat)
        own = replace(
            problem, rewards=problem.rewards[theirs], targets=targets, chances=problem.chances[theirs]
        )
        if own.rational:
            chances, simple = exact_chances(play)
            if len(nodes) <= (EXACT_STATES if simple and not own.tie else 2 * EXACT_STATES_IF_ROUNDED):
                value = own.plain(evaluate(own, chances, discount, turns)[0])
                return value if simple else float(value)
        return float(evaluate(own.in_floats(), play, discount, turns)[0])
