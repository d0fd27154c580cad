"""The lecture's repeated dilemma: when tit for tat, Grim and Pavlov are stable, and which threats are credible."""

from fractions import Fraction
from typing import Any

import arena
from arena import solvers
from arena.reproductions.record import Check, Reproduction

GAME = "lecture-dilemma"

# The least discount at which self-play is Nash, and subgame perfect.
THRESHOLDS: dict[str, tuple[Fraction, Fraction | str]] = {
    "always-defect": (Fraction(0), Fraction(0)),
    "tft": (Fraction(1, 6), "never"),
    "grim-any": (Fraction(1, 6), Fraction(1, 6)),
    "grim": (Fraction(1, 6), "never"),
    "pavlov": (Fraction(1, 5), Fraction(1, 5)),
    "pavlov-machine": (Fraction(1, 5), "never"),
}


def computed(what: str, expected: object, measured: object) -> Check:
    return Check(what, expected, measured, measured == expected, "computed")


def least(discounts: solvers.Discounts) -> Any:
    if not discounts:
        return "never"
    return discounts.threshold if len(discounts.intervals) == 1 else str(discounts)


def run() -> Reproduction:
    checks = []
    for name, (nash, perfect) in THRESHOLDS.items():
        verdict = solvers.check(GAME, name, name)
        checks += [
            computed(f"{name} against itself is Nash from discount", nash, least(verdict.nash_discounts)),
            computed(
                f"{name} against itself is subgame perfect from",
                perfect,
                least(verdict.subgame_perfect_discounts),
            ),
        ]
    mixed, reply = solvers.check(GAME, "grim", "tft"), solvers.best_response(GAME, "tft")
    built = solvers.littman_stone(GAME)
    checks += [
        computed("grim against tft is Nash on average", True, mixed.nash),
        computed("grim against tft is subgame perfect on average", False, mixed.subgame_perfect),
        computed("the best response to tft switches only at", (Fraction(1, 6),), reply.switches),
        computed("making peace with a provoked tft pays from", Fraction(3, 8), reply.regimes[-1].low),
        computed("the minmax point", (-6, -6), solvers.folk_region(GAME).minmax),
        computed("the payoffs of Littman and Stone's machines", (-1, -1), built.payoffs),
    ]
    return Reproduction(
        "Isbell and Littman, CS7641 and CS7642 lectures on game theory",
        tuple(checks),
        lambda ax: arena.plot(solvers.folk_region(GAME), ax, discounts=["1/6", 0.5]),
        changes=(
            "Grim and Pavlov each have two readings that play alike until a player's own slip. Under "
            "discounting, only the readings that react to that slip are subgame perfect.",
        ),
    )
