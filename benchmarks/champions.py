"""Where the champions rank when Axelrod's own engine plays, and how far breeding carries to strangers.

Axelrod takes minutes for one round-robin of this field. So it plays one, and then ten more
repetitions of every match of the champion and of its four nearest rivals.
"""

import harness

# isort: split
import axelrod
import numpy as np

import arena
from arena import learners, strategies

CHAMPIONS = {0: "champion", 0.05: "champion-noisy"}


def axelrod_scores(players, noise, seed, **options):
    tournament = axelrod.Tournament(players, turns=200, noise=noise, seed=seed, **options)
    return np.array(tournament.play(progress_bar=False).normalised_scores)


def in_axelrod(noise):
    players = [
        strategies.to_axelrod(CHAMPIONS[noise]),
        *(kind() for kind in axelrod.short_run_time_strategies),
    ]
    once = axelrod_scores(players, noise, 1, repetitions=1)[:, 0]
    leaders = [0, *(1 + np.argsort(-once[1:])[:4]).tolist()]
    edges = sorted({tuple(sorted((a, b))) for a in leaders for b in range(len(players)) if a != b})
    again = axelrod_scores(players, noise, 2, repetitions=10, edges=edges)[leaders]
    means, errors = again.mean(axis=1), again.std(axis=1, ddof=1) / np.sqrt(10)
    rival, place = 1 + means[1:].argmax(), 1 + (means > means[0]).sum()
    harness.row(
        f"`{CHAMPIONS[noise]}` in Axelrod's engine, noise {noise}: score and standard error",
        f"{means[0]:.3f} ± {errors[0]:.3f}",
        f"{players[leaders[rival]].name} {means[rival]:.3f} ± {errors[rival]:.3f}",
        f"place {place} of {len(players)} ({1 + (once > once[0]).sum()} in the single round-robin)",
        "first",
        place == 1,
    )


def without_noise():
    in_axelrod(0)


def with_noise():
    in_axelrod(0.05)


def strangers():
    field = [player for player in strategies.roster("axelrod") if player.compiled]
    order = np.random.default_rng(1).permutation(len(field))
    seen, unseen = ([field[index] for index in half] for half in np.array_split(order, 2))
    for noise in CHAMPIONS:
        bred = learners.breed(seen, genome=32, generations=400, noise=noise, seed=1, workers=1).best
        ranking = (
            arena.Tournament([bred, *unseen], noise=noise, repetitions=50, seed=2, workers=1).play().ranking
        )
        own, rival = ranking[ranking.name == "bred"].iloc[0], ranking[ranking.name != "bred"].iloc[0]
        work = f"bred on a random half of the field, playing the other half, noise {noise}"
        place = f"place {own['rank']} of {len(ranking)}"
        harness.row(work, f"{own.score:.3f}", f"{rival['name']} {rival.score:.3f}", place, "", True)


if __name__ == "__main__":
    harness.run(without_noise, with_noise, strangers)
