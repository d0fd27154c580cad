"""Hu and Wellman's grid games: Nash-Q learners find an equilibrium path."""

from typing import Any

import numpy as np

import arena
from arena import learners, solvers
from arena.reproductions.record import Check, Reproduction

DISCOUNT, RUNS = 0.99, 20
START, UP, RIGHT, LEFT = 0, 0, 2, 3


def share_in_equilibrium(method: str, game: str) -> float:
    """The runs after which neither frozen policy gains over 1% of the prize by a best response."""
    settings = {"rate_power": 1, "exploration": 1} if method == "nash-q" else {}
    learner = learners.Learner(method, discount=DISCOUNT, **settings)
    settled = 0
    for training in learners.learning_curves(
        [learner], game, steps=40_000, turns=40_000, repetitions=RUNS, seed=1
    ).runs[method]:
        team = training.frozen()
        got = solvers.evaluate_policies(game, [team, team], DISCOUNT)[:, START]
        best = [
            solvers.solve_mdp(solvers.induced_mdp(game, team, seat=seat), DISCOUNT).value for seat in (0, 1)
        ]
        settled += bool((best - got).max() < 1)
    return settled / RUNS


def mixed_start(solved: Any) -> tuple[float, float, Any]:
    """Game 2's symmetric equilibrium at the start, where collisions return: value, chance of the centre, Q-values."""
    value, here = 0.0, np.arange(solved.game.state_count) == START
    for _ in range(40):
        onward = solved.game.transition_matrix[:16] @ np.where(here, value, solved.values[0])
        q = (solved.game.rewards[0, START] + DISCOUNT * onward.reshape(4, 4))[np.ix_([RIGHT, UP], [LEFT, UP])]
        mixed = next(
            each for each in solvers.nash(arena.Game.symmetric(q)).equilibria if 0 < each.strategies[0][0] < 1
        )
        value = float(mixed.payoffs[0])
    return value, float(mixed.strategies[0][0]), q


def run() -> Reproduction:
    first, second = (solvers.nash_values(f"hu-wellman-{number}", DISCOUNT) for number in (1, 2))
    value, centre, q = mixed_start(second)
    shares = {
        (method, number): share_in_equilibrium(method, f"hu-wellman-{number}")
        for method in ("nash-q", "q-learning")
        for number in (1, 2)
    }
    checks = (
        Check.near("game 1: each player's value", 97.03, first.payoffs.min(), 0.005, "computed"),
        Check.near(
            "game 1: the Nash Q-value of a collision",
            95.06,
            first.q_values[0, START, RIGHT, LEFT],
            0.005,
            "computed",
        ),
        Check.near("game 2: the value of the centre path", 98.01, second.payoffs.max(), 0.005, "computed"),
        Check.near("game 2: the value of the barrier path", 49.005, second.payoffs.min(), 0.005, "computed"),
        Check.near("game 2: the value of the mixed equilibrium", 49.37, value, 0.005, "computed"),
        Check.near("game 2: its chance of heading for the centre", 0.9702, centre, 0.0001, "computed"),
        Check.near("game 2: its Q-value of a collision", 47.88, q[0, 0], 0.005, "computed"),
        Check.near("game 2: its Q-value if both go up", 61.22, q[1, 1], 0.005, "computed"),
        Check(
            "game 1: Nash-Q ends in equilibrium in at least 90% of runs",
            1.0,
            shares["nash-q", 1],
            shares["nash-q", 1] >= 0.9,
            "recalled",
        ),
        Check(
            "game 2: Nash-Q does in at least 40%",
            "0.4 to 0.9",
            shares["nash-q", 2],
            shares["nash-q", 2] >= 0.4,
            "recalled",
        ),
    )

    def draw(ax: Any) -> None:
        for shift, method in [(-0.2, "nash-q"), (0.2, "q-learning")]:
            bars = ax.bar([1 + shift, 2 + shift], [shares[method, 1], shares[method, 2]], 0.4, label=method)
            ax.bar_label(bars, fmt="{:.0%}")
        ax.set_xticks([1, 2], ["Game 1", "Game 2"])
        ax.yaxis.set_major_formatter("{x:.0%}")
        ax.set(ylabel=f"Share of {RUNS} runs", title="Runs that end in equilibrium, in self-play")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return Reproduction(
        "Hu and Wellman 2003, Nash Q-learning for general-sum stochastic games, JMLR 4",
        checks,
        draw,
        failures=(
            "the shares recalled for plain Q-learners, about 20% and 50%. Here they end in equilibrium in "
            f"{shares['q-learning', 1]:.0%} and {shares['q-learning', 2]:.0%} of runs.",
        ),
        changes=(
            "Runs last 40,000 turns. Nash-Q explores at random, and picks the pure equilibrium with the best total.",
        ),
    )
