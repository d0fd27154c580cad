"""Greenwald and Hall's soccer: Foe-Q and CE-Q find the minimax policy, and Q-learning does not."""

from typing import Any

import numpy as np

from arena import learners, solvers
from arena.plots.style import GREY, INK
from arena.reproductions.record import Check, Reproduction

GAME, DISCOUNT, STEPS = "greenwald-hall-soccer", 0.9, 10**6
START, SOUTH, STAY = 0, 1, 4
# One run's tracked value has a standard deviation of about 2, so a mean of 12 is within 2 by over three errors.
RUNS = 12
# As recalled, the paper's rate falls to 0.001.
FALLING = 0.001 ** (1 / STEPS)


def tracked(learner: Any) -> float:
    """A's Q-value at the start for going south while B stays."""
    row = learner.q_values(0)[START, SOUTH]
    return float(row[STAY] if np.ndim(row) else row)


def trainings(method: str, runs: int, **settings: float) -> list[Any]:
    """The learners of joint actions learn off-policy, from random play. Q-learners must meet each other."""
    opponent, seat = (None, None) if method == "q-learning" else ("random", 0)
    # The name picks the random numbers, so with one name all meet the same play.
    learner = learners.Learner(method, discount=DISCOUNT, **settings).renamed("learner")
    return learners.learning_curves(
        [learner],
        GAME,
        opponent,
        seat=seat,
        steps=STEPS,
        turns=5000,
        repetitions=runs,
        measures={"q": tracked},
        seed=1,
    ).runs["learner"]


def wander(runs: list[Any]) -> float:
    """The mean range of the tracked value over the second half."""
    return float(np.mean([np.ptp(each.curve["q"][each.curve["step"] > STEPS / 2]) for each in runs]))


def exploitabilities(runs: list[Any]) -> Any:
    return np.array(
        [solvers.policy_exploitability(GAME, each.learner.policy(), DISCOUNT).gap for each in runs]
    )


def run() -> Reproduction:
    exact, by_visits = solvers.solve_zero_sum(GAME, DISCOUNT), {"exploration": 1, "rate_power": 0.85}
    runs = {
        "q-learning": trainings("q-learning", RUNS, rate_decay=FALLING, exploration_decay=FALLING),
        "friend-q": trainings("friend-q", 1, **by_visits),
        "minimax-q": trainings("minimax-q", RUNS, **by_visits),
        "ce-q": trainings("ce-q", 1, **by_visits),
    }
    on_schedule = trainings("minimax-q", 1, exploration=1, rate_decay=FALLING)
    curves = {method: each[0].curve for method, each in runs.items()}
    ends = {method: [tracked(one.learner) for one in each] for method, each in runs.items()}
    foe, south = exact.q_values[START, SOUTH, STAY], exact.policies[0][START, SOUTH]
    mix = np.mean([each.learner.policy()[START, SOUTH] for each in runs["minimax-q"]])
    safe, naive = exploitabilities(runs["minimax-q"]), exploitabilities(runs["q-learning"])
    figures: list[tuple[str, float, Any, float]] = [
        ("A's minimax value at the start", -26.9103, exact.value, 0.0001),
        ("the tracked Q-value, solved", -29.6013, foe, 0.0001),
        ("the chance that A's minimax policy goes south", 0.5, south, 1e-6),
        (f"the tracked Q-value, by Foe-Q, as a mean of {RUNS} runs", -29.6013, np.mean(ends["minimax-q"]), 2),
        ("the chance that it goes south, likewise", 0.5, mix, 0.1),
        ("the tracked Q-value, by Friend-Q", 90, ends["friend-q"][0], 0.5),
        ("CE-Q's less Foe-Q's, after the same play", 0, ends["ce-q"][0] - ends["minimax-q"][0], 0.0001),
    ]
    checks = (
        *(Check.near(*figure, "computed") for figure in figures),
        Check(
            "Q-learning does not find the minimax policy: every run is more exploitable than any of Foe-Q",
            "does not converge",
            f"{naive.mean():.3g} against {safe.mean():.3g}",
            bool(naive.min() > safe.max()),
            "source",
        ),
    )

    def draw(ax: Any) -> None:
        for method, curve in curves.items():
            ax.plot(curve["step"], curve["q"], "--" if method == "ce-q" else "-", label=method)
        ax.axhline(foe, color=INK, linewidth=1, linestyle=":", label="exact minimax")
        others = np.transpose([each.curve["q"] for each in runs["minimax-q"][1:]])
        faint = ax.plot(curves["minimax-q"]["step"], others, color=GREY, alpha=0.3, linewidth=0.8, zorder=1)
        faint[0].set_label("other runs of minimax-q")
        ax.set(xlabel="Steps", ylabel="A's Q-value for (south, stay) at the start")
        ax.set_title("Soccer: the first run of each learner (minimax-q is Foe-Q)")
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.legend(loc="center right")

    return Reproduction(
        "Greenwald and Hall 2003, Correlated Q-learning, ICML",
        checks,
        draw,
        failures=(
            "that the tracked value alone shows Q-learning not to converge. With a rate that falls geometrically to "
            f"0.001, it ranges over {wander(runs['q-learning']):.1f} in the second half for Q-learning, and over "
            f"{wander(on_schedule):.1f} for Foe-Q. So Q-learning is judged by its exploitability.",
        ),
        changes=(
            f"A million steps leave single runs of Foe-Q between {min(ends['minimax-q']):.1f} and "
            f"{max(ends['minimax-q']):.1f}.",
            "The figure shows the Q-value, where the paper plots the size of each update.",
            "The paper's wording on collisions is loose; here a carrier who runs into the other player loses the ball.",
            "Rates of the joint-action learners fall with visits, and rewards are not scaled by 1 - discount.",
        ),
    )
