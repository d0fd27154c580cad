"""What the first format of each kind stored must always open. Never write these samples again."""

from pathlib import Path

import pytest

import arena

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("kind", ["training", "learner"])
def test_a_learner_still_cooperates_with_tit_for_tat(kind):
    stored = arena.load(STORED / f"{kind}-1")
    learner = stored.learner if kind == "training" else stored
    assert learner.learned_game.name == "prisoners-dilemma"
    assert learner.policy()[0].tolist() == [1, 0]
    player = f"trained({str(STORED / f'{kind}-1')!r})"
    assert arena.Match(player, "tft", turns=10).play().scores.tolist() == [3, 3]


def test_a_training_keeps_its_curve():
    stored = arena.load(STORED / "training-1")
    assert (stored.seed, stored.curve.step.iloc[-1]) == (1, 5000)


def test_a_bred_machine_still_exploits_a_cooperator():
    stored = arena.load(STORED / "breeding-1")
    assert (stored.fitness, len(stored.curve)) == (5, 3)
    for machine in (stored.best, STORED / "breeding-1" / "bred.machine"):
        assert arena.Match(machine, "always-cooperate", turns=10).play().scores.tolist() == [5, 0]
