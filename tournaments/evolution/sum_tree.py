"""Drawing in proportion to weights that keep changing. A heap with eight children a node holds their sums.

With `logs`, weights and sums are logarithms, which is slower but cannot underflow.
"""

from typing import Any

import numpy as np

from arena.core.arrays import Floats
from arena.jit.kernels import helper

_FAN = 8


def empty_tree(leaves: int, logs: bool) -> Floats:
    return np.full(_FAN * -((1 - leaves) // (_FAN - 1)) + 1, -np.inf if logs else 0.0)


@helper
def first_leaf(tree: Floats) -> int:
    return len(tree) // _FAN


@helper
def add_up(tree: Floats, node: int, logs: bool) -> None:
    """Set a node from its children. Sums are never adjusted by differences, so no error builds up."""
    top, total = -1e300, 0.0
    if logs:
        for child in range(_FAN):
            top = max(top, tree[_FAN * node + 1 + child])
        for child in range(_FAN):
            total += np.exp(tree[_FAN * node + 1 + child] - top)
        tree[node] = top + np.log(total)
    else:
        for child in range(_FAN):
            total += tree[_FAN * node + 1 + child]
        tree[node] = total


@helper
def add_up_above(tree: Floats, leaf: int, logs: bool) -> None:
    node = first_leaf(tree) + leaf
    while node > 0:
        node = (node - 1) // _FAN
        add_up(tree, node, logs)


@helper
def draw_leaf(tree: Floats, chance: float, logs: bool) -> Any:
    node, point = 0, chance if logs else chance * tree[0]
    while node < first_leaf(tree):
        chosen, rest = _FAN * node + 1, point
        for child in range(_FAN * node + 1, _FAN * node + 1 + _FAN):
            weight = np.exp(tree[child] - tree[node]) if logs else tree[child]
            if (point >= 0) & (weight > 0):
                chosen, rest = child, point
            point -= weight
        node, point = chosen, rest / np.exp(tree[chosen] - tree[node]) if logs else rest
    return node - first_leaf(tree)
