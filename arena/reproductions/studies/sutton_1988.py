"""Sutton's random walk: TD(lambda) predicts better than waiting for the outcome."""

from typing import Any

import numpy as np

import arena
from arena import learners
from arena.reproductions.record import Check, Reproduction

LAMBDAS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
CONVERGED = (0.122, 0.122, 0.123, 0.126, 0.131, 0.146, 0.175)
ONE_PASS = (0.091, 0.089, 0.089, 0.095, 0.108, 0.140, 0.182)
RATES = np.arange(1, 7) * 0.05
SETS, WALKS = 1000, 10


def run() -> Reproduction:
    play = arena.Match("random", game="random-walk", turns=12 * SETS * WALKS, restart=True, seed=1).play()
    # A step leads to a neighbour, so a jump to the middle starts a new walk.
    starts = np.flatnonzero(np.abs(np.diff(play.states)) != 1) + 1
    walks = list(zip(np.split(play.states, starts), np.split(play.payoffs[:, 0], starts), strict=True))
    sets = [walks[first : first + WALKS] for first in range(0, SETS * WALKS, WALKS)]
    truth = arena.solvers.solve_mdp("random-walk", discount=1).values[1:6]

    def error(decay: float, **options: Any) -> float:
        estimates = np.array(
            [learners.td_lambda(each, 7, decay, initial=0.5, **options)[1:6] for each in sets]
        )
        return float(np.sqrt(np.mean((estimates - truth) ** 2, axis=1)).mean())

    converged = [error(decay, update="converge") for decay in LAMBDAS]
    one_pass = [min(error(decay, update="episode", rate=rate) for rate in RATES) for decay in LAMBDAS]
    best = LAMBDAS[int(np.argmin(one_pass))]
    checks = [
        Check(
            "shown until convergence, the error is lower at lambda 0 than at 1",
            "about (0.19, 0.25)",
            (converged[0], converged[-1]),
            converged[0] < converged[-1],
            "recalled",
        ),
        Check(
            "in one pass, the best lambda is strictly between 0 and 1",
            "0.1 or 0.3",
            best,
            0 < best < 1,
            "computed",
        ),
    ]
    for what, known, found in [
        ("until convergence", CONVERGED, converged),
        ("in one pass", ONE_PASS, one_pass),
    ]:
        checks += [
            Check.near(f"RMS error {what} at lambda {decay}", expected, measured, 0.012, "computed")
            for decay, expected, measured in zip(LAMBDAS, known, found, strict=True)
        ]

    def draw(ax: Any) -> None:
        ax.plot(LAMBDAS, converged, "o-", label="Shown until convergence")
        ax.plot(LAMBDAS, one_pass, "s-", label="One pass, at the best rate")
        ax.set(xlabel="Lambda", ylabel="RMS error", title=f"Random walk: {SETS:,} sets of {WALKS} walks")
        ax.legend()

    return Reproduction(
        "Sutton 1988, Learning to predict by the methods of temporal differences, Machine Learning 3",
        tuple(checks),
        draw,
        failures=(
            "the level of the errors at convergence, recalled as rising from about 0.19 to 0.25. The rise holds.",
        ),
    )
