"""Abreu and Sannikov 2014: the payoffs of all subgame-perfect equilibria, in a 3x3 game and in Cournot's."""

import numpy as np

import arena
from arena import solvers
from arena.reproductions.record import Basis, Check, Reproduction

GAME = arena.Game(
    [[16, 3, 0], [21, 10, -1], [9, 5, -5]],
    [[9, 13, 3], [1, 4, 0], [0, -4, -15]],
    name="Abreu and Sannikov's 3x3 game",
    actions=["L", "M", "H"],
)
AT_04 = [(0.4317, 2.4), (6.1727, 0), (10.15, 0), (20.125, 2.4), (16, 9), (6.1727, 12.0238)]
AT_03 = [(1.1257, 2.8), (7.3377, 0), (7.8631, 0), (19.7918, 2.8), (15.5631, 9.1), (7.3377, 10.9826)]
COURNOT_08 = [(4.9391, 0), (6.5334, 0.1176), (6.8974, 0.1910), (6.9665, 0.2865), (6.8767, 0.3967)]
COURNOT_09 = [(6.0893, 0), (6.9929, 0.0955), (7.1098, 0.1433), (7.0751, 0.1984)]

Points = list[tuple[float, float]]


def mirrored(half: Points) -> Points:
    return [(0, 0), *half, *((y, x) for x, y in reversed(half))]


def compare(
    name: str, game: arena.Game | str, discount: float, expected: Points, basis: Basis
) -> list[Check]:
    found = solvers.equilibrium_payoffs(game, discount).vertices
    gaps = np.abs(np.array(found)[:, None] - expected).max(axis=2)
    return [
        Check(
            f"{name} at {discount}: extreme points",
            len(expected),
            len(found),
            len(found) == len(expected),
            basis,
        ),
        Check.near(
            f"{name} at {discount}: distance from the listed points", 0, gaps.min(axis=0).max(), 1e-4, basis
        ),
    ]


def run() -> Reproduction:
    checks = [
        *compare("the 3x3 game", GAME, 0.4, AT_04, "source"),
        *compare("the 3x3 game", GAME, 0.3, AT_03, "computed"),
        *compare("Cournot", "cournot", 0.8, mirrored(COURNOT_08), "computed"),
        *compare("Cournot", "cournot", 0.9, mirrored(COURNOT_09), "computed"),
    ]
    return Reproduction(
        "Abreu and Sannikov 2014, An algorithm for two-player repeated games with perfect monitoring, "
        "Theoretical Economics 9",
        tuple(checks),
        lambda ax: arena.plot(solvers.folk_region(GAME, pure=True), ax, discounts=[0.3, 0.4]),
        changes=(
            "The Cournot game is that of the abSan package, and was not checked against the paper. Its points "
            "at 0.8 come from QuantEcon and match a second source; they are not given as the paper's own.",
        ),
    )
