"""From a game tree to its reduced strategic form."""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.errors import GameError
from arena.games.matrix import Game
from arena.games.tree import Distinct, GameTree
from arena.solvers.rational import whole
from arena.solvers.trees.solution import as_tree

MOST_OUTCOMES = 250_000
MOST_STEPS = 20_000_000


def strategic_form(game: Any) -> Game:
    """The matrix game in which each player picks a plan, and gets their expected payoff.

    A plan has a move for each information set that its own earlier moves do not rule out. Its label
    lists those where there is a choice, in the order of `information_sets`.

    >>> print(strategic_form("mini-poker"))
            Resign   See
    Resign    -5,5  5,-5
      Hold  10,-10  -5,5
    """
    tree = as_tree(game)
    counts = count_plans(tree)
    if math.prod(counts) > MOST_OUTCOMES or sum(counts) * len(tree.nodes) > MOST_STEPS:
        raise GameError(
            f"the strategic form of {tree.name} is beyond the limits of {MOST_OUTCOMES:,} outcomes and "
            f"{MOST_STEPS:,} plans times nodes; backward_induction and sequence_form work on the tree itself"
        )
    ends = [index for index, node in enumerate(tree.nodes) if not node.moves]
    allowing: dict[int, list[list[int]]] = {end: [[] for _ in tree.players] for end in ends}
    labels: list[list[str]] = [[] for _ in tree.players]
    for player, own in enumerate(labels):
        distinct = Distinct()
        for plan, reached in sorted(_plans(tree, player)):
            for end in reached:
                allowing[end][player].append(len(own))
            places = [(tree.information_sets[place].moves, move) for place, move in plan]
            own.append(
                distinct("/".join(moves[move] for moves, move in places if len(moves) > 1) or "no choice")
            )
    weights, denominator = whole(
        tree.chance_reach[e] * payoff for e in ends for payoff in tree.nodes[e].payoffs
    )
    totals = np.zeros((*map(len, labels), tree.player_count), dtype=object)
    for end, payoffs in zip(ends, np.array(weights, dtype=object).reshape(len(ends), -1), strict=True):
        if all(allowing[end]):
            totals[np.ix_(*allowing[end])] += payoffs
    tables = np.moveaxis(totals * Fraction(1, denominator), -1, 0)
    return Game(*tables, name=tree.name, players=tree.players, actions=labels)


def count_plans(tree: GameTree) -> list[int]:
    """The number of plans of each player, or without perfect recall a bound on it."""
    following: dict[tuple[int, Any], int] = defaultdict(lambda: 1)
    for index, place in reversed(list(enumerate(tree.information_sets))):
        before = tree.last_moves[place.nodes[0]][place.seat] if tree.perfect_recall else None
        following[place.seat, before] *= sum(
            following[place.seat, (index, m)] for m in range(len(place.moves))
        )
    return [following[player, None] for player in range(tree.player_count)]


def _plans(tree: GameTree, player: int) -> Iterator[tuple[list[tuple[int, int]], list[int]]]:
    """Each plan as its (information set, move) pairs, with the ends that it allows."""
    waiting: list[tuple[dict[int, int], list[int], list[int]]] = [({}, [0], [])]
    while waiting:
        plan, frontier, reached = waiting.pop()
        while frontier:
            index = frontier.pop()
            place, children = tree.nodes[index].information_set, tree.children[index]
            if not children:
                reached.append(index)
            elif place is None or tree.information_sets[place].seat != player:
                frontier += children
            else:
                if place not in plan:
                    others = list(enumerate(children))[1:]
                    waiting += [
                        ({**plan, place: move}, [*frontier, child], reached[:]) for move, child in others
                    ]
                frontier.append(children[plan.setdefault(place, 0)])
        yield sorted(plan.items()), reached
