import numpy as np
import pytest

import arena
from arena.core import jobs
from arena.engine.conditions import Conditions
from arena.games.reading import as_stochastic_game
from arena.learners import Machines, Tables, breed
from arena.learners.search.optimiser import METHODS
from arena.learners.search.trials import Trial
from arena.strategies import Machine, get


@pytest.mark.parametrize("game", ["pd", "bos", "public-goods"])
def test_a_trial_scores_as_a_tournament_against_the_field_does(game):
    field = [get(name) for name in ("grim", "random", "pavlov")]
    candidates = [get(name).renamed("candidate") for name in ("tft", "alternator")]
    scores = Trial(field, as_stochastic_game(game), Conditions(30, noise=0.1), 1).scores(
        candidates, 5, seed=3
    )
    for candidate, score in zip(candidates, scores, strict=True):
        result = arena.Tournament(
            [candidate], game, against=field, turns=30, noise=0.1, repetitions=5, seed=3
        ).play()
        assert result.ranking.set_index("name").score["candidate"] == pytest.approx(score)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_breeds_the_table_that_exploits_tit_for_two_tats(method):
    # The best reply alternates D and C, for (5 + 3) / 2 a turn.
    bred = breed(
        ["tit-for-two-tats"], genome=Tables(1), method=method, generations=8, turns=20, repetitions=1, seed=1
    )
    assert bred.fitness == 4


def test_a_machine_learns_to_tell_opponents_apart():
    # Alone, the best replies earn 5 and 3; telling them apart costs one defection against TFT.
    bred = breed(["always-cooperate", "tft"], genome=6, generations=30, turns=100, repetitions=1, seed=1)
    assert bred.fitness > 3.95
    assert arena.Match(bred.best, "always-cooperate", turns=100).play().scores[0] > 4.9


def test_a_game_without_roles():
    rounds = Machine(np.eye(3), [[[1]], [[2]], [[0]]])
    assert breed([rounds], "rps", genome=4, generations=40, turns=30, repetitions=1, seed=1).fitness > 0.9


def test_a_change_reaches_a_state_in_use():
    space, generator = Machines(12), np.random.default_rng(0)
    before = space.sample(200, generator)
    pairs = zip(space.decode(before), space.decode(space.neighbours(before, generator)), strict=True)
    same = [np.array_equal(a.play, b.play) and np.array_equal(a.next_state, b.next_state) for a, b in pairs]
    assert np.mean(same) < 0.05


def test_an_interrupted_breeding_resumes_to_the_same_result(tmp_path, monkeypatch):
    settings = {"genome": 5, "generations": 12, "population": 8, "noise": 0.1, "turns": 20, "repetitions": 3}
    unbroken = breed(seed=4, workers=2, **settings)
    for constant in ("ROUND_SECONDS", "SAVE_SECONDS", "_WORK_FOR_EACH_SAVE"):
        monkeypatch.setattr(jobs, constant, 0)

    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        breed(seed=4, out=tmp_path, progress=interrupt, **settings)
    shares = []
    breed(out=tmp_path, progress=shares.append, workers=1, **settings)
    resumed = arena.load(tmp_path)
    assert shares[0] > 0.5
    assert np.array_equal(resumed.history, unbroken.history)
    assert np.array_equal(resumed.best.next_state, unbroken.best.next_state)
    assert resumed.fitness == unbroken.fitness
    assert len(arena.plot(resumed).lines[0].get_xdata()) == 12
    with pytest.raises(arena.ArenaError, match="different study"):
        breed(["tft"], out=tmp_path, **settings)


def test_the_command_breeds_a_machine_that_can_enter(cli, tmp_path):
    field = ["--against", "always-cooperate", "--against", "random", "--turns", 10]
    bred = cli(
        "train", "mimic", *field, "--depth", 1, "--generations", 5, "--out", tmp_path, "--seed", 1, "--json"
    ).json
    assert len(bred["curve"]) == 5
    assert cli("match", tmp_path / "bred.machine", "always-cooperate", "--json").json["scores"] == [5, 0]
    assert "--steps is for a learner" in cli("train", "genetic", "--steps", 5).err


def test_a_search_is_known_in_any_spelling(cli):
    assert "not for annealing" in cli("train", "Simulated Annealing", "--steps", 5).err
    assert "did you mean genetic?" in cli("train", "genetc", "--generations", 5).err
    assert "cross-entropy" in cli("train", "swarm", "--generations", 5).err
