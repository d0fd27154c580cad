"""Nowak and Sigmund 1993: win-stay, lose-shift comes to rule among memory-one strategies."""

import arena
from arena import solvers, tournaments
from arena.reproductions.record import Check, Reproduction

RUNS = 40
PAVLOV = [1, 0, 0, 1]
# The first player's long-run payoff when one move in a hundred is flipped.
WITH_NOISE = [
    ("tft", "tft", 2.25),
    ("pavlov", "pavlov", 2.9511),
    ("gtft", "gtft", 2.9703),
    ("memory-one(1, 0, 0, 0)", "memory-one(1, 0, 0, 0)", 1.0397),
    ("pavlov", "always-cooperate", 3.965),
    ("always-cooperate", "pavlov", 1.515),
    ("pavlov", "always-defect", 0.535),
    ("always-defect", "pavlov", 2.985),
]


def run() -> Reproduction:
    result = tournaments.evolve_memory_one(generations=10**7, fitness="linear", repetitions=RUNS, seed=1)
    near = (result.final[["cc", "cd", "dc", "dd"]] - PAVLOV).abs().max(axis=1) < 0.2
    share, error = float(near.mean()), (0.8 * 0.2 / RUNS) ** 0.5
    claim = f"the share of {RUNS} runs that end near Pavlov is not two standard errors or more below 0.8"
    checks = [Check(claim, "over 0.8", share, share > 0.8 - 2 * error, "source")]
    for one, other, expected in WITH_NOISE:
        earned = solvers.exact_payoffs("prisoners-dilemma", one, other, noise=0.01).payoffs[0]
        checks.append(Check.near(f"with 1% noise, {one} against {other}", expected, earned, 5e-5, "computed"))
    title = f"The first of the {near.sum()} runs in {RUNS} that end near Pavlov"
    return Reproduction(
        source="Nowak and Sigmund 1993, A strategy of win-stay, lose-shift that outperforms tit-for-tat "
        "in the Prisoner's Dilemma game, Nature 364:56",
        checks=tuple(checks),
        draw=lambda ax: arena.plot(result, ax, repetition=int(near.argmax())).set_title(title),
        changes=(
            f"Over 80% of the paper's runs end near Pavlov, and {near.sum()} of {RUNS} do here. The standard "
            f"error of such a share is {error:.0%}, so a rerun can fall on either side of 80%.",
            "The run length (ten million generations) and the mutants' law (arcsine, clipped to 0.001 and "
            "0.999) are recalled. Their first share (0.0011) and 'near' (each mean chance within 0.2) are ours.",
        ),
    )
