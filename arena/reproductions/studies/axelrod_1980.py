"""Axelrod's first tournament: the nice entries take the top eight places."""

from typing import Any

import numpy as np

import arena
from arena import strategies
from arena.plots.style import BLUE, ORANGE
from arena.reproductions.record import Check, Reproduction

TURNS = 200
# In the published order. The first are the paper's totals: its top four as whole numbers are from a
# source, and the rest is recalled. The second are those of Axelrod-Python 4.14, with errors up to 3.5.
RECALLED = [
    504.5,
    500.4,
    485.5,
    481.9,
    480.7,
    477.8,
    473.4,
    471.8,
    400.7,
    390.6,
    327.6,
    304.4,
    300.5,
    282.2,
    276.3,
]
RERUN = [
    509.5,
    502.0,
    500.1,
    512.4,
    507.5,
    520.9,
    489.0,
    488.2,
    447.2,
    432.6,
    381.5,
    351.3,
    352.1,
    332.1,
    337.9,
]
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
        ax.plot(RECALLED, names, "o", color=ORANGE, label="1980, as recalled")
        ax.plot(totals, names, "D", color=BLUE, label="arena")
        ax.set(xlabel="mean total in 200 turns", title="Axelrod's first tournament, in the published order")
        ax.invert_yaxis()
        ax.grid(axis="y")
        ax.legend(loc="upper left", frameon=True, framealpha=1)

    return Reproduction(
        source="Axelrod (1980), Effective choice in the prisoner's dilemma, Journal of Conflict Resolution 24",
        checks=(
            Check("the first eight entries keep the top eight places", 8, kept, kept == 8, "computed"),
            Check.near("tit for tat's total (2% allowed)", 504.5, totals["tft"], 0.02 * 504.5, "computed"),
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
        departures=(
            f"The published order does not replicate: {top[0]} wins, and tit for tat is number "
            f"{result.ranked_names.index('tft') + 1}. The programs are lost and their descriptions are ambiguous; "
            "these are the readings of Axelrod-Python, where tit for tat does not usually win either.",
            "The paper played each match 5 times; this plays it 1,000 times.",
        ),
    )
