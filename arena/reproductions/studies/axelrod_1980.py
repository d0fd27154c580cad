"""Axelrod's first tournament: the nice entries take the top eight places."""

from typing import Any

import numpy as np

import arena
from arena import strategies
from arena.reproductions.record import Check, Reproduction

TURNS = 200
# In the published order: each entry's total in the paper, and in a rerun with Axelrod-Python 4.14 (standard
# errors up to 3.5). The paper's top four, as whole numbers, are from a source; the rest is recalled.
RECALLED, RERUN = np.transpose(
    [
        *[(504.5, 509.5), (500.4, 502.0), (485.5, 500.1), (481.9, 512.4), (480.7, 507.5)],
        *[(477.8, 520.9), (473.4, 489.0), (471.8, 488.2), (400.7, 447.2), (390.6, 432.6)],
        *[(327.6, 381.5), (304.4, 351.3), (300.5, 352.1), (282.2, 332.1), (276.3, 337.9)],
    ]
)
TFT_AGAINST_THE_NICE = [600, 595, 600, 600, 600, 595, 600, 600]


def run() -> Reproduction:
    players = strategies.roster("axelrod-1980")
    names = [player.name for player in players]
    result = arena.Tournament(players, turns=TURNS, repetitions=1000, seed=1).play()
    totals = result.ranking.set_index("name")["score"][names] * TURNS
    top, tft_wins = result.ranked_names[:8], result.wins.to_numpy()[0].sum()
    tft_row = [round(TURNS * mean) for mean in result.payoff_matrix.to_numpy()[0, :8]]
    kept = len(set(top) & set(names[:8]))

    def draw(ax: Any) -> None:
        ax.plot(totals, names, "D", label="arena")
        ax.plot(RECALLED, names, "o", markersize=5, label="1980, as recalled")
        ax.set(xlabel="Mean total in 200 turns", title="Axelrod's first tournament, in the published order")
        ax.invert_yaxis()
        ax.grid(axis="y")
        ax.legend(loc="lower right", frameon=True, framealpha=1)

    return Reproduction(
        source="Axelrod 1980, Effective choice in the prisoner's dilemma, Journal of Conflict Resolution 24",
        checks=(
            Check("the first eight entries keep the top eight places", 8, kept, kept == 8, "computed"),
            Check.near("tit for tat's total (2% allowed)", 504.5, totals["tft"], 0.02 * 504.5, "recalled"),
            Check("tit for tat wins no match", 0, float(tft_wins), bool(tft_wins == 0), "source"),
            Check(
                "tit for tat's totals against the first eight",
                TFT_AGAINST_THE_NICE,
                tft_row,
                tft_row == TFT_AGAINST_THE_NICE,
                "source",
            ),
            Check.near(
                "the widest gap to a rerun in Axelrod-Python",
                0,
                np.abs(totals - RERUN).max(),
                3 * 3.5,
                "computed",
            ),
        ),
        draw=draw,
        failures=(
            f"the published order. Here {top[0]} wins, and tit for tat is number "
            f"{result.ranked_names.index('tft') + 1}. The programs are lost and their descriptions are ambiguous; "
            "these are the readings of Axelrod-Python, where tit for tat does not usually win either.",
        ),
        changes=("The paper played each match 5 times; this plays it 1,000 times.",),
    )
