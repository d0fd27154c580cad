"""Littman's soccer: minimax-Q holds its own against a challenger, and Q-learning does not."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

import arena
from arena import learners, solvers
from arena.reproductions.record import Check, Reproduction

DISCOUNT = 0.9
PAPER = {"discount": DISCOUNT, "exploration": 0.2, "initial": 1, "rate": 1, "rate_decay": 0.9999954}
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


def percents_won(policy: Any) -> tuple[float, float]:
    """A's exact share of games, against random play and against the best response. Discounting stands for draws."""
    game, policy = one_game(), np.pad(policy[:760], ((0, 1), (0, 0)), mode="edge")
    contest = arena.StochasticGame(game.transition_matrix, game.rewards - game.rewards[::-1], terminal=[760])
    challenger = solvers.solve_mdp(solvers.induced_mdp(contest, policy, seat=1), DISCOUNT).strategy
    goals = [
        solvers.evaluate_policies(game, [policy, other], DISCOUNT) @ game.start
        for other in ("random", challenger)
    ]
    return float(100 * goals[0][0] / goals[0].sum()), float(100 * goals[1][0] / goals[1].sum())


def run() -> Reproduction:
    exact = solvers.solve_zero_sum("soccer", DISCOUNT)
    holding = exact.values[exact.game.state("A 1,3 B 2,1 ball A")]
    mixed = int(
        (exact.q_values.min(axis=2).max(axis=1) < exact.q_values.max(axis=1).min(axis=1) - 1e-7).sum()
    )
    players = {"exact": exact.policies[0]}
    for name, (method, trainer) in NAMES.items():
        learner, seat = learners.Learner(method, **PAPER), 0 if trainer else None
        players[name] = learners.train(
            learner, "soccer", trainer, seat=seat, steps=10**6, seed=1
        ).learner.policy(0)
    won = {name: percents_won(policy) for name, policy in players.items()}
    easy, hard = ({name: shares[kind] for name, shares in won.items()} for kind in (0, 1))
    checks = [
        Check.near("the value to the ball holder at kick-off", 0.2185, holding, 0.0001, "computed"),
        Check("states with no pure saddle point", 56, mixed, mixed == 56, "computed"),
        Check.near(
            "percent won by the minimax policy against its best response",
            50.0,
            hard["exact"],
            0.1,
            "computed",
        ),
    ]
    for name in NAMES:
        checks.append(
            Check(
                f"{name} wins over 90% against random",
                AGAINST_RANDOM[name],
                easy[name],
                easy[name] > 90,
                "recalled",
            )
        )
    for name in NAMES:
        claim, holds = ("over 20%", hard[name] > 20) if name[0] == "M" else ("under 5%", hard[name] < 5)
        checks.append(
            Check(
                f"{name} wins {claim} against its challenger",
                AGAINST_CHALLENGER[name],
                hard[name],
                holds,
                "recalled",
            )
        )

    def draw(ax: Any) -> None:
        for shift, (label, won) in zip(
            (-0.2, 0.2), {"Against random": easy, "Against its challenger": hard}.items(), strict=True
        ):
            ax.bar_label(
                ax.bar(np.arange(len(won)) + shift, list(won.values()), 0.4, label=label), fmt="%.1f"
            )
        ax.set_xticks(range(len(players)), list(players))
        ax.set(
            ylabel="Percent of games won",
            ylim=(0, 120),
            xlabel="Minimax-Q or Q-learning, trained against Random or its like",
        )
        ax.legend(ncols=2, loc="upper center")

    return Reproduction(
        "Littman 1994, Markov games as a framework for multi-agent reinforcement learning, ICML",
        tuple(checks),
        draw,
        (
            "Each challenger is the exact best response, where the paper trains a Q-learner, and shares won are exact.",
            "The paper's hand-built opponent is left out, since its rules are not given in full.",
        ),
    )
