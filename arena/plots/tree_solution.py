"""A game tree with its solution."""

from matplotlib.axes import Axes

from arena.plots import game_tree
from arena.solvers.matrix.payoffs import spell_all
from arena.solvers.trees.solution import TreeSolution


def size(result: TreeSolution) -> tuple[float, float]:
    return game_tree.size(result.tree)


def draw(result: TreeSolution, ax: Axes) -> None:
    game_tree.draw(result.tree, ax, result.behaviour)
    ax.set_title(f"{result.tree.name}: payoffs {spell_all(result.payoffs)}")
