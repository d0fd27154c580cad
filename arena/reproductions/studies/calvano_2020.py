"""Calvano and others: two Q-learners learn to keep prices high, and to punish a price cut."""

import math
from typing import Any

import numpy as np

import arena
from arena import learners
from arena.plots.style import GREY
from arena.reproductions.record import Check, Reproduction

DISCOUNT, RUNS, AFTER = 0.95, 20, 15
MARKET = arena.games.Duopoly()


def follow(policies: Any, pair: Any, turns: int) -> Any:
    """[turn, firm]: the greedy prices, by number, that follow a pair of them."""
    path = [pair]
    for _ in range(turns):
        path.append(policies[:, path[-1][0] * 15 + path[-1][1]])
    return np.array(path[1:])


def run() -> Reproduction:
    prices = MARKET.prices()
    profits = MARKET.profit(prices[:, None], prices)
    nash, monopoly = (MARKET.profit(price, price) for price in (MARKET.nash_price, MARKET.monopoly_price))
    firm = learners.Learner(
        discount=DISCOUNT,
        rate=0.15,
        exploration_decay=math.exp(-4e-6),
        initial=profits.mean(axis=1) / (1 - DISCOUNT),
    )
    (runs,) = learners.learning_curves(
        [firm], "calvano", steps=10**7, turns=100_000, until_stable=100_000, repetitions=RUNS, seed=1
    ).runs.values()
    gains, responses, constant = [], [], []
    for training in runs:
        policies = np.array([training.learner.policy(seat).argmax(axis=1) for seat in (0, 1)])
        cycle = follow(policies, np.array([7, 7]), 1000)[-840:]
        gains.append((MARKET.profit(prices[cycle], prices[cycle[:, ::-1]]).mean() - nash) / (monopoly - nash))
        constant.append((cycle == cycle[0]).all())
        cut = np.array([profits[:, cycle[1, 1]].argmax(), cycle[1, 1]])
        responses.append(prices[np.vstack([cycle[0], cut, follow(policies, cut, AFTER)])])
    path, gain = np.mean(responses, axis=0), float(np.mean(gains))
    before, punished, later = path[[0, 2, -1], 1]
    checks = (
        Check.near("the Nash price", 1.47293, MARKET.nash_price, 0.00001, "computed"),
        Check.near("the monopoly price", 1.92498, MARKET.monopoly_price, 0.00001, "computed"),
        Check.near("the Nash profit", 0.22293, nash, 0.00001, "computed"),
        Check.near("the monopoly profit", 0.33749, monopoly, 0.00001, "computed"),
        Check.near("the lowest price of the grid", 1.4277, prices[0], 0.0001, "computed"),
        Check.near("the highest", 1.9702, prices[-1], 0.0001, "computed"),
        # Statistics of the runs are given three standard errors.
        Check.near("the share that end at constant prices", 0.64, float(np.mean(constant)), 0.32, "computed"),
        Check.near(
            "the standard deviation of the profit gain", 0.117, np.std(gains, ddof=1), 0.06, "computed"
        ),
        Check.near(f"the mean profit gain of {RUNS} runs", 0.844, gain, 0.08, "computed"),
        Check.near("the same, beside the figure recalled from the paper", 0.849, gain, 0.08, "recalled"),
        Check.near(
            "millions of periods to converge",
            1.93,
            np.mean([each.steps for each in runs]) / 1e6,
            0.3,
            "computed",
        ),
        Check(
            "the rival answers a price cut by cutting its own by over 0.1",
            "punishes",
            before - punished,
            before - punished > 0.1,
            "source",
        ),
        Check(
            f"after {AFTER} periods it is back to within 0.05",
            "returns",
            before - later,
            abs(before - later) < 0.05,
            "source",
        ),
    )

    def draw(ax: Any) -> None:
        ax.plot(path, "o-", label=["The firm that cuts", "Its rival"], markersize=4)
        for label, price in {
            "Monopoly price": MARKET.monopoly_price,
            "Nash price": MARKET.nash_price,
        }.items():
            ax.axhline(price, color=GREY, linestyle="--", linewidth=1)
            ax.annotate(label, (0, price), (0, 3), textcoords="offset points")
        ax.set(xlabel="Period", ylabel="Mean price", title=f"A forced price cut in period 1, in {RUNS} runs")
        ax.legend(loc="lower right", bbox_to_anchor=(1, 0.08))

    return Reproduction(
        "Calvano, Calzolari, Denicolò and Pastorello 2020, "
        "Artificial intelligence, algorithmic pricing, and collusion, AER 110",
        checks,
        draw,
        changes=(
            f"There are {RUNS} runs; the paper is recalled as having 1,000. "
            "Every 100,000 periods convergence is tested and the state is drawn afresh.",
            "The final cycle is the one that the greedy policies reach from the middle price.",
        ),
    )
