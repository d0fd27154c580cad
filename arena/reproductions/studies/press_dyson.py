"""Press and Dyson 2012: a memory-one player can force a line on the two long-run payoffs."""

from typing import Any

import numpy as np

import arena
from arena import solvers, strategies
from arena.reproductions.record import Check, Reproduction

GAME = "prisoners-dilemma"
PAYOFFS = {
    "always-cooperate": (41 / 11, 21 / 11),
    "random": (2.5625, 1.5208),
    "pavlov": (2.3636, 1.4545),
    "always-defect": (1.0, 1.0),
}


def run() -> Reproduction:
    extorter = strategies.zero_determinant(chi=3, phi="1/26", name="extorter")
    equaliser = strategies.memory_one("2/3", 0, "2/3", "1/3", name="equaliser")
    rng = np.random.default_rng(2012)
    opponents = [strategies.memory_n(rng.beta(0.3, 0.3, 16).clip(0.001, 0.999)) for _ in range(200)]
    extorted, equalised = solvers.exact_payoff_matrix(GAME, [extorter, equaliser], opponents).swapaxes(0, 1)
    off_line = np.abs(extorted[0] - 1 - 3 * (extorted[1] - 1)).max()
    same = solvers.equivalent(extorter, strategies.memory_one("11/13", "1/2", "7/26", 0))
    checks = [
        Check("chi = 3 and phi = 1/26 give the chances (11/13, 1/2, 7/26, 0)", True, same, same, "computed"),
        Check.near(
            "it gains 3 times what each of 200 opponents does: the worst miss", 0, off_line, 1e-9, "recalled"
        ),
        Check.near(
            "the equaliser holds them all to 2: the furthest",
            2,
            max(equalised[1], key=lambda s: abs(s - 2)),
            1e-9,
            "computed",
        ),
    ]
    for name, expected in PAYOFFS.items():
        measured = solvers.exact_payoffs(GAME, extorter, name).payoffs
        agrees = bool(np.allclose(measured, expected, rtol=0, atol=5e-5))
        checks.append(
            Check(
                f"the extorter's and {name}'s payoffs, to four decimals",
                expected,
                measured,
                agrees,
                "computed",
            )
        )

    def draw(ax: Any) -> None:
        points = {"Extorter v 200 opponents": extorted.T, "Equaliser v the same": equalised.T}
        arena.plot(solvers.folk_region(GAME), ax, points=points).set_title("Payoffs forced onto a line")

    return Reproduction(
        "Press and Dyson 2012, Iterated Prisoner's Dilemma contains strategies that dominate any evolutionary "
        "opponent, PNAS 109:10409",
        tuple(checks),
        draw,
    )
