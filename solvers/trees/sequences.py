"""Constant-sum trees by the sequence-form linear program (Koller, Megiddo and von Stengel 1994)."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.errors import GameError
from arena.games.tree import GameTree
from arena.solvers.lp import maximise
from arena.solvers.matrix.payoffs import Mix, as_number
from arena.solvers.trees.solution import TreeSolution, as_tree

EXACT_ENTRIES = 1_000_000
MOST_EXACT_ENTRIES = 50_000_000

_Entries = dict[tuple[int, int], Any]


class _Sequences:
    """A player's sequences of own moves, each numbered by its last (information set, move). The empty one is 0.

    `places` has, for each of their information sets, its index, the sequence before it and those after.
    """

    def __init__(self, tree: GameTree, player: int) -> None:
        self.numbers: dict[tuple[int, int] | None, int] = {None: 0}
        self.places: list[tuple[int, int, range]] = []
        for index, place in enumerate(tree.information_sets):
            if place.seat == player:
                after = range(len(self.numbers), len(self.numbers) + len(place.moves))
                self.numbers.update({(index, move): number for move, number in enumerate(after)})
                self.places.append((index, self.numbers[tree.last_moves[place.nodes[0]][player]], after))

    def behaviour(self, weights: Sequence[Any], one: Any) -> dict[int, Mix]:
        """Where a player's own moves never lead, they play uniformly."""
        mixes = {}
        for index, _, after in self.places:
            total = sum(weights[number] for number in after)
            mixes[index] = tuple(weights[number] / total if total else one / len(after) for number in after)
        return mixes

    def realisation(self, mixes: dict[int, Mix]) -> list[Any]:
        weights = [1.0]
        for index, before, _ in self.places:
            weights += [weights[before] * chance for chance in mixes[index]]
        return weights

    def best(self, earned: Any) -> float:
        """The most that the player can get, if each sequence earns so much by itself."""
        for _, before, after in reversed(self.places):
            earned[before] += earned[after].max()
        return float(earned[0])


def sequence_form(game: Any, *, exact: bool | None = None) -> TreeSolution:
    """The value and optimal strategies of a two-player constant-sum tree with perfect recall.

    The program grows only as fast as the tree. The answer is in Fractions up to about 700 sequences
    for each player and in floats beyond, unless `exact` says otherwise.

    >>> sequence_form("kuhn-poker").value
    Fraction(-1, 18)
    """
    tree = as_tree(game)
    if tree.player_count != 2 or tree.constant_sum is None or not tree.perfect_recall:
        raise GameError(
            f"the sequence form needs two players, a constant sum and perfect recall, which {tree.name} "
            "does not all have; use nash, or backward_induction if nothing is hidden"
        )
    mine, theirs = _Sequences(tree, 0), _Sequences(tree, 1)
    ends = [index for index, node in enumerate(tree.nodes) if not node.moves]
    low = min(tree.nodes[end].payoffs[0] for end in ends)
    span = max(tree.nodes[end].payoffs[0] for end in ends) - low or Fraction(1)
    payoffs: _Entries = defaultdict(Fraction)
    for end in ends:
        own, other = tree.last_moves[end]
        lifted = 1 + (tree.nodes[end].payoffs[0] - low) / span
        payoffs[mine.numbers[own], theirs.numbers[other]] += tree.chance_reach[end] * lifted
    shape = len(theirs.numbers) + len(mine.places) + 1, len(mine.numbers) + len(theirs.places) + 1
    exact = shape[0] * shape[1] <= EXACT_ENTRIES if exact is None else exact
    if exact and shape[0] * shape[1] > MOST_EXACT_ENTRIES:
        raise GameError(
            f"{tree.name} is too large to solve in Fractions; the limit is about 4,000 sequences each"
        )
    matrix = _matrix(_constraints(mine, theirs, payoffs), shape, exact)
    best = maximise([0] * (shape[1] - 1) + [1], matrix, [0] * (shape[0] - 1) + [1], exact=exact)
    one = as_number(1, exact)
    mixes = mine.behaviour(best.point, one) | theirs.behaviour(best.prices, one)
    value = low + (best.value - 1) * span
    gap = 0.0 if exact else float(span) * _gap(mine, theirs, payoffs, mixes)
    behaviour = tuple(mixes[index] for index in range(len(mixes)))
    remark = "Neither player can do better against these strategies; others may be optimal too."
    return TreeSolution(
        tree, behaviour, (value, tree.constant_sum - value), "the sequence form", remark, exact, gap
    )


def _constraints(mine: _Sequences, theirs: _Sequences, payoffs: _Entries) -> _Entries:
    """Columns: the weight of each of my sequences, my worth at each of their sets, and my worth overall.

    Rows: the worth before each of their sequences is at most what follows it; the weights after each
    of my sets sum to at most the weight before; the empty sequence weighs at most 1. Inequalities
    suffice because payoffs are positive. The prices of the first rows are their optimal weights.
    """
    entries = {(other, own): -payoff for (own, other), payoff in payoffs.items()}
    rows, columns = itertools.count(len(theirs.numbers)), itertools.count(len(mine.numbers))
    for (_, before, after), column in zip(theirs.places, columns, strict=False):
        entries |= {(before, column): Fraction(-1)} | {(number, column): Fraction(1) for number in after}
    for (_, before, after), row in zip(mine.places, rows, strict=False):
        entries |= {(row, before): Fraction(-1)} | {(row, number): Fraction(1) for number in after}
    return entries | {(0, next(columns)): 1, (next(rows), 0): 1}


def _matrix(entries: _Entries, shape: tuple[int, int], exact: bool) -> Any:
    rows, columns = np.array(list(entries)).T
    if exact:
        dense = np.zeros(shape, dtype=object)
        dense[rows, columns] = list(entries.values())
        return dense
    from scipy import sparse

    return sparse.csr_array(
        (np.array(list(entries.values()), dtype=np.float64), (rows, columns)), shape=shape
    )


def _gap(mine: _Sequences, theirs: _Sequences, payoffs: _Entries, mixes: dict[int, Mix]) -> float:
    """What best responses to the two strategies would gain together."""
    matrix = _matrix(payoffs, (len(mine.numbers), len(theirs.numbers)), exact=False)
    return abs(
        mine.best(matrix @ theirs.realisation(mixes)) + theirs.best(-matrix.T @ mine.realisation(mixes))
    )
