"""Littman's soccer: minimax-Q holds its own against a challenger, and Q-learning does not."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

import arena
from arena import learners, solvers
from arena.plots.style import INK
from arena.reproductions.record import Check, Reproduction

DISCOUNT, RUNS = 0.9, 3
# The settings, but for the discount, and the percents won are recalled from the paper.
SETTINGS = {"discount": DISCOUNT, "exploration": 0.2, "initial": 1, "rate": 1, "rate_decay": 0.9999954}
NAMES = {
    "MR": ("minimax-q", "random"),
    "MM": ("minimax-q", None),
    "QR": ("q-learning", "random"),
    "QQ": ("q-learning", None),
}
AGAINST_RANDOM = {"MR": 99.3, "MM": 99.3, "QR": 99.4, "QQ": 99.5}
AGAINST_CHALLENGER = {"MR": 35.0, "MM": 37.5, "QR": 0.0, "QQ": 0.0}


@functools.cache
def one_game() -> arena.StochasticGame:
    """Soccer with one more state, in which the first goal ends play. Each gets 1 for scoring."""
    soccer = arena.get_game("soccer")
    moves, scored = soccer.transitions, np.maximum(soccer.transition_rewards, 0)
    ending = replace(
        moves,
        offsets=np.pad(moves.offsets, (0, 25), mode="edge"),
        targets=np.where(scored.any(axis=0), 760, moves.targets),
        rewards=scored,
    )
    return arena.StochasticGame(
        ending, np.zeros((2, 761, 5, 5)), start=np.append(soccer.start, 0), terminal=[760]
    )


def best_response(policy: Any, seat: int) -> Any:
    """The policy in `seat` that does best in one game against the other's."""
    game = one_game()
    contest = arena.StochasticGame(game.transition_matrix, game.rewards - game.rewards[::-1], terminal=[760])
    return solvers.solve_mdp(solvers.induced_mdp(contest, policy, seat=seat), DISCOUNT).strategy


def outcome(first: Any, second: Any) -> tuple[float, float]:
    """A's exact percent of games won, and the games finished in 100,000 steps. Discounting stands for draws."""
    game = one_game()
    goals = solvers.evaluate_policies(game, [first, second], DISCOUNT) @ game.start
    clock = arena.StochasticGame(game.transition_matrix, np.stack([game.playable] * 2), terminal=[760])
    steps = solvers.evaluate_policies(clock, [first, second], DISCOUNT)[0] @ game.start
    return float(100 * goals[0] / goals.sum()), float(100_000 * goals.sum() / steps)


def percents_won(policy: Any) -> tuple[float, float]:
    """For A's policy in soccer, against random play and against the best response."""
    policy = np.pad(policy, ((0, 1), (0, 0)), mode="edge")
    return outcome(policy, "random")[0], outcome(policy, best_response(policy, seat=1))[0]


def learned(method: str, trainer: str | None) -> Any:
    """[run, opponent]: the percents won."""
    learner, seat = learners.Learner(method, **SETTINGS), 0 if trainer else None
    curves = learners.learning_curves(
        [learner], "soccer", trainer, seat=seat, steps=10**6, repetitions=RUNS, seed=1
    )
    return np.array([percents_won(each.learner.policy(0)) for each in curves.runs[learner.name]])


def exact_checks(exact: Any, against_challenger: float) -> list[Check]:
    holding, q = exact.values[exact.game.state("A 1,3 B 2,1 ball A")], exact.q_values
    mixed = int((q.min(axis=2).max(axis=1) < q.max(axis=1).min(axis=1) - 1e-7).sum())
    greedy = best_response("random", seat=0)
    easy, hard = outcome(greedy, "random"), outcome(greedy, best_response(greedy, seat=1))
    figures = [
        ("the value to the ball holder at kick-off", 0.2185, holding, 0.0001),
        ("percent won by the minimax policy against its best response", 50.0, against_challenger, 0.05),
        ("percent won by the best response to random, against random", 99.5, easy[0], 0.05),
        ("games finished between them", 12_457, easy[1], 1),
        ("percent that it wins against its own best response", 0.0, hard[0], 0.05),
        ("games finished between those", 5425, hard[1], 1),
    ]
    return [
        Check("states with no pure saddle point", 56, mixed, mixed == 56, "computed"),
        *(Check.near(*figure, "computed") for figure in figures),
    ]


def run() -> Reproduction:
    exact = solvers.solve_zero_sum("soccer", DISCOUNT)
    won = {"exact": np.array([percents_won(exact.policies[0])])}
    won |= {name: learned(*training) for name, training in NAMES.items()}
    easy, hard = ({name: float(runs[:, kind].mean()) for name, runs in won.items()} for kind in (0, 1))
    checks = exact_checks(exact, hard["exact"])
    what = "percent won by the minimax policy against random, which varies with how ties are broken"
    checks.append(Check.near(what, 98.7, easy["exact"], 1, "computed"))
    for name, paper in AGAINST_RANDOM.items():
        checks.append(Check.near(f"percent won by {name} against random", paper, easy[name], 1, "recalled"))
    for name in ("QR", "QQ"):
        what = f"percent won by {name} against its challenger"
        checks.append(Check.near(what, AGAINST_CHALLENGER[name], hard[name], 1, "recalled"))
    best_q = max(won[name][:, 1].max() for name in ("QR", "QQ"))
    for name in ("MR", "MM"):
        what = f"against challengers, every run of {name} wins more than any Q-learner"
        holds = bool(won[name][:, 1].min() > best_q)
        checks.append(Check(what, AGAINST_CHALLENGER[name], hard[name], holds, "recalled"))
    spans = " and ".join(
        f"{name} {won[name][:, 1].min():.0f}% to {won[name][:, 1].max():.0f}%" for name in ("MR", "MM")
    )

    def draw(ax: Any) -> None:
        places = np.arange(len(won))
        for shift, label, percents in [(-0.2, "Against random", easy), (0.2, "Against its challenger", hard)]:
            ax.bar_label(ax.bar(places + shift, list(percents.values()), 0.4, label=label), fmt="%.1f")
        recalled = list(AGAINST_CHALLENGER.values())
        ax.plot(places[1:] + 0.45, recalled, "<", color=INK, clip_on=False, label="1994, as recalled")
        ax.set_xticks(places, list(won))
        ax.set_xlabel("Minimax-Q (M) or Q-learning (Q), trained against random play (R) or its like")
        ax.set(ylabel="Percent of games won", title=f"Soccer: the exact policy, and means of {RUNS} runs")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return Reproduction(
        "Littman 1994, Markov games as a framework for multi-agent reinforcement learning, ICML",
        tuple(checks),
        draw,
        failures=(
            "the 35.0% and 37.5% recalled for minimax-Q against its challengers. Only its lead over Q-learning "
            f"holds: the runs win {spans}.",
        ),
        changes=(
            "Each challenger is the exact best response, where the paper trains a Q-learner, and shares won are exact.",
            f"Learners' figures are means of {RUNS} runs.",
            "The paper's hand-built opponent is left out, since its rules are not given in full.",
        ),
    )
