"""Stewart and Plotkin 2012: generosity scores highest, while extortion wins matches and little else."""

from typing import Any

import arena
from arena import strategies
from arena.reproductions.record import Check, Reproduction

# A turn's mean in Axelrod-Python 4.14, each to within 0.02.
RERUN = {
    "zd-gtft-2": 2.685,
    "gtft": 2.605,
    "tft": 2.536,
    "tit-for-two-tats": 2.429,
    "hard-prober": 2.405,
    "extort-2": 1.609,
    "always-defect": 1.560,
}


def run() -> Reproduction:
    players = strategies.roster("stewart-plotkin")
    published = [player.name for player in players]
    result = arena.Tournament(players, turns=200, repetitions=1000, seed=1).play()
    table, order = result.ranking.set_index("name"), result.ranked_names
    by_wins = table["wins"].rank(ascending=False, method="min").astype(int)
    moved = [name for name, placed in zip(published, order, strict=True) if name != placed]

    def place(what: str, expected: int, measured: int) -> Check:
        return Check(what, expected, int(measured), bool(measured == expected), "source")

    def draw(ax: Any) -> None:
        colours = ["C1" if name in ("zd-gtft-2", "extort-2") else "C0" for name in order]
        bars = ax.barh(order, table["score"], color=colours)
        ax.bar_label(bars, [f"wins {wins:.1f}" for wins in table["wins"]], padding=3, fontsize=8)
        ax.set(xlabel="Mean payoff a turn", xlim=(0, 3.1), ylim=(len(order) - 0.4, -0.6))
        ax.set_title("Scores, and matches won of 18; ZDGTFT-2 and Extort-2 in orange")

    return Reproduction(
        source="Stewart and Plotkin 2012, Extortion and cooperation in the Prisoner's Dilemma, PNAS 109",
        checks=(
            place("ZDGTFT-2's place by score", 1, order.index("zd-gtft-2") + 1),
            place("generous tit for tat's place by score", 2, order.index("gtft") + 1),
            place("Extort-2's place by score", 18, order.index("extort-2") + 1),
            place("Extort-2's place by matches won", 2, by_wins["extort-2"]),
            *(
                Check.near(f"the score of {name}", score, table["score"][name], 0.02, "computed")
                for name, score in RERUN.items()
            ),
            *(
                Check.near(f"matches won by {name}", wins, table["wins"][name], 0.5, "computed")
                for name, wins in [("always-defect", 17), ("zd-gtft-2", 0)]
            ),
        ),
        draw=draw,
        failures=(
            f"the whole published order, since {len(moved)} of the 19 are in another place. "
            "The paper does not state most of the rules, so these are the usual readings, and four of the "
            "published places are inferred.",
            f"ZDGTFT-2's 16th place by matches won. It shares place {by_wins['zd-gtft-2']} here.",
        ),
        changes=(
            f"Extort-2 wins {table['wins']['extort-2']:.1f} matches on average, not the 13 of a rerun in "
            "Axelrod-Python with only 25 repetitions.",
        ),
    )
