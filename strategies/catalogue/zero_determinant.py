"""Published players who force a line on the two long-run payoffs."""

from functools import partial

from arena.strategies.declaring import AXELROD_LIBRARY, Family
from arena.strategies.zero_determinant_players import linear_relation

family = Family("zero-determinant")

_KUHN, _ROEMHELD, _STEWART = "Kuhn 2017", "Roemheld 2013", "Stewart and Plotkin 2012"

family.add(
    "extort-2",
    _STEWART,
    "Gains twice as much over P as the opponent does: (8/9, 1/2, 1/3, 0).",
    partial(linear_relation, 1 / 2, 1, 1 / 9, True),
    "zd-extort-2",
)
family.add(
    "extort-2-v2",
    _KUHN,
    "Gains twice as much over P as the opponent does: (7/8, 7/16, 3/8, 0).",
    partial(linear_relation, 1 / 2, 1, 1 / 8),
    "zd-extort-2-v2",
)
family.add(
    "extort-3",
    "Press and Dyson 2012",
    "Gains three times as much over P as the opponent does: (11/13, 1/2, 7/26, 0).",
    partial(linear_relation, 1 / 3, 1, 3 / 26),
    "zd-extort-3",
)
family.add(
    "extort-4",
    AXELROD_LIBRARY,
    "Gains four times as much over P as the opponent does: (11/17, 0, 8/17, 0).",
    partial(linear_relation, 1 / 4, 1, 4 / 17),
    "zd-extort-4",
)
family.add(
    "zd-extortion",
    _ROEMHELD,
    "Gains ten times as much over P as the opponent does: (0.64, 0.18, 0.28, 0).",
    partial(linear_relation, 0.1, 1, 0.2),
)
family.add(
    "zd-gtft-2",
    _STEWART,
    "Falls twice as far short of R as the opponent does: (1, 1/8, 1, 1/4).",
    partial(linear_relation, 1 / 2, 3, 1 / 4, True),
)
family.add(
    "zd-gen-2",
    _KUHN,
    "Falls twice as far short of R as the opponent does: (1, 9/16, 1/2, 1/8).",
    partial(linear_relation, 1 / 2, 3, 1 / 8),
    "gen2",
)
family.add(
    "zd-mischief",
    _ROEMHELD,
    "Holds the opponent to P, whatever they do: (0.8, 0.6, 0.1, 0).",
    partial(linear_relation, 0, 1, 0.1),
)
family.add(
    "zd-set-2",
    _KUHN,
    "Holds the opponent to 2, whatever they do: (3/4, 1/4, 1/2, 1/4).",
    partial(linear_relation, 0, 2, 1 / 4),
    "set2",
)
