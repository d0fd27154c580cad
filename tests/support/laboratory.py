"""A simulated experiment with known shares, from rules written apart from arena's machines."""

import numpy as np
import pandas as pd

RULES = {
    "always-cooperate": lambda own, other: "C",
    "always-defect": lambda own, other: "D",
    "tft": lambda own, other: other[-1:] or "C",
    "grim": lambda own, other: "D" if "D" in other else "C",
    "pavlov": lambda own, other: "C" if own[-1:] == other[-1:] else "D",
}
SHARES = {"always-cooperate": 0.1, "always-defect": 0.3, "tft": 0.4, "grim": 0.2}


def experiment(subjects, seed, *, shares=SHARES, error=0.08, matches=6, rounds=6):
    """The long table, and each subject's type. Subjects are paired anew in every match."""
    generator = np.random.default_rng(seed)
    types = generator.choice(list(shares), subjects, p=list(shares.values()))
    rows = []
    for match in range(1, matches + 1):
        for group, pair in enumerate(generator.permutation(subjects).reshape(-1, 2).tolist(), 1):
            past = ["", ""]
            for turn in range(1, rounds + 1):
                wishes = [RULES[types[pair[i]]](past[i], past[1 - i]) for i in range(2)]
                moves = ["CD"[(wish == "D") != (generator.random() < error)] for wish in wishes]
                past = [past[i] + moves[i] for i in range(2)]
                rows += [
                    (pair[i] + 1, pair[1 - i] + 1, group, match, turn, moves[i], moves[1 - i])
                    for i in range(2)
                ]
    table = pd.DataFrame(
        rows, columns=["subject", "partner", "group", "match", "round", "move", "other_move"]
    )
    return table.sort_values(["subject", "match", "round"], ignore_index=True), types
