"""Backward induction."""

from fractions import Fraction
from typing import Any

from arena.core.errors import GameError
from arena.solvers.matrix.payoffs import Mix, pure_mix
from arena.solvers.matrix.responses import best_of
from arena.solvers.trees.solution import TreeSolution, as_tree


def backward_induction(game: Any) -> TreeSolution:
    """A subgame-perfect equilibrium of a tree with perfect information, for any number of players.

    An indifferent player takes the first of their best moves; the result says if that happened.
    """
    tree = as_tree(game)
    if not tree.perfect_information:
        raise GameError(
            f"{tree.name} has hidden information, which backward induction cannot handle; "
            "use sequence_form if it is constant-sum, or nash"
        )
    values = [node.payoffs for node in tree.nodes]
    behaviour: list[Mix] = [()] * len(tree.information_sets)
    tied = False
    for index, node in reversed(list(enumerate(tree.nodes))):
        options = [values[child] for child in tree.children[index]]
        if node.information_set is not None:
            best = best_of([option[tree.information_sets[node.information_set].seat] for option in options])
            values[index], behaviour[node.information_set] = options[best[0]], pure_mix(best[0], len(options))
            tied |= len(best) > 1
        elif options:
            values[index] = tuple(
                sum(map(Fraction.__mul__, node.chances, own, strict=True), Fraction(0))
                for own in zip(*options, strict=True)
            )
    remark = (
        "This is one subgame-perfect equilibrium of several: ties go to the first move."
        if tied
        else "This is the only subgame-perfect equilibrium."
    )
    return TreeSolution(tree, tuple(behaviour), values[0], "backward induction", remark)
