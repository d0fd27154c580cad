"""Greenwald and Hall's soccer: Foe-Q, Friend-Q and CE-Q converge, and Q-learning does not."""

from typing import Any

import numpy as np

from arena import learners, solvers
from arena.reproductions.record import Check, Reproduction

GAME, DISCOUNT, STEPS = "greenwald-hall-soccer", 0.9, 10**6
START, SOUTH, STAY = 0, 1, 4
LEARNERS = ("q-learning", "friend-q", "minimax-q", "ce-q")


def tracked(learner: Any) -> float:
    """A's Q-value at the start for going south while B stays."""
    row = learner.q_values(0)[START, SOUTH]
    return float(row[STAY] if np.ndim(row) else row)


def run() -> Reproduction:
    exact, curves, final = solvers.solve_zero_sum(GAME, DISCOUNT), {}, {}
    for method in LEARNERS:
        # The learners of joint actions learn off-policy, from random play. Q-learners must meet each other.
        falling = 0.001 ** (1 / STEPS)
        alone = method == "q-learning"
        settings = (
            {"rate_decay": falling, "exploration_decay": falling}
            if alone
            else {"exploration": 1, "rate_power": 0.85}
        )
        training = learners.train(
            learners.Learner(method, discount=DISCOUNT, **settings),
            GAME,
            None if alone else "random",
            seat=None if alone else 0,
            steps=STEPS,
            turns=5000,
            measures={"q": tracked},
            seed=1,
        )
        curves[method], final[method] = training.curve, training.learner
    foe, mix = exact.q_values[START, SOUTH, STAY], final["minimax-q"].policy()[START]
    off = float(np.abs(curves["minimax-q"]["q"][-50:] - foe).max())
    wander = float(np.ptp(curves["q-learning"]["q"][-100:]))
    checks = (
        Check.near("A's minimax value at the start", -26.9103, exact.value, 0.0001, "computed"),
        Check.near("the tracked Q-value, solved", -29.6013, foe, 0.0001, "computed"),
        Check.near("the tracked Q-value, by Foe-Q", -29.6013, tracked(final["minimax-q"]), 2, "computed"),
        Check.near("the tracked Q-value, by CE-Q", -29.6013, tracked(final["ce-q"]), 2, "computed"),
        Check.near("the tracked Q-value, by Friend-Q", 90, tracked(final["friend-q"]), 0.5, "computed"),
        Check.near(
            "the chance that A's minimax policy goes south",
            0.5,
            exact.policies[0][START, SOUTH],
            1e-6,
            "computed",
        ),
        Check(
            "Foe-Q mixes going south with staying", "mixes", mix[SOUTH], 0.1 < mix[SOUTH] < 0.9, "recalled"
        ),
        Check(
            "Foe-Q stays within 3 of the exact value over the last quarter",
            "converges",
            off,
            off < 3,
            "source",
        ),
        Check(
            "Q-learning still ranges over more than 6 in the second half",
            "does not converge",
            wander,
            wander > 6,
            "source",
        ),
    )

    def draw(ax: Any) -> None:
        for method, curve in curves.items():
            ax.plot(curve["step"], curve["q"], label=method, linestyle="--" if method == "ce-q" else "-")
        ax.axhline(foe, color="black", linewidth=0.8, linestyle=":", label="exact minimax")
        ax.set(xlabel="Steps", ylabel="A's Q-value for (south, stay) at the start")
        ax.legend()

    return Reproduction(
        "Greenwald and Hall 2003, Correlated Q-learning, ICML",
        checks,
        draw,
        (
            "The figure shows the Q-value itself, where the paper plots the size of each update.",
            "The paper's wording on collisions is loose; here a carrier who runs into the other player loses the ball.",
            "Rates of the joint-action learners fall with visits, and rewards are not scaled by 1 - discount.",
        ),
    )
