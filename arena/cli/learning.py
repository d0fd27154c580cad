"""What `arena train` says about a reinforcement learner."""

from typing import Any

import numpy as np

from arena.cli.output import number_format, print_table, say
from arena.learners.reinforcement.training import Training

_ROWS = 10


def training_data(result: Training) -> dict[str, Any]:
    learner = result.learner
    return {
        "learner": learner.name,
        "game": learner.learned_game.name,
        "steps": result.steps,
        "seed": result.seed,
        "curve": result.curve,
        "seats": [
            {"seat": seat, "values": learner.values(seat), "policy": learner.policy(seat)}
            for seat in learner.memories
        ],
    }


def describe_training(result: Training, opponent: str | None) -> None:
    game = result.learner.learned_game
    against = f" against {opponent or 'itself'}" * (game.player_count > 1)
    say(f"{result.learner.name}{against} in {game.name}: {result.steps:,} steps, seed {result.seed}\n")
    steps, *measured = result.columns.values()
    formats = [number_format(values) for values in measured]
    shown = np.unique(np.linspace(0, len(steps) - 1, _ROWS).round().astype(int))
    print_table(
        list(result.columns),
        [
            [
                f"{steps[row]:,.0f}",
                *(spell(float(values[row])) for spell, values in zip(formats, measured, strict=True)),
            ]
            for row in shown
        ],
        left=(),
    )
