import numpy as np
import pytest

import arena
from arena import Tournament
from arena.core.errors import InputError, StrategyError

NOISY = {"noise": 0.2, "turns": 50, "repetitions": 3, "seed": 4}
LOPSIDED = "3,2 0,5; 5,0 1,1"
OWN = "class Copier:\n    def act(self, view):\n        return view.theirs[-1] if view.turn else 0\n"


@pytest.mark.parametrize(
    "layout",
    [
        {"players": ["tft", "random", "tft"]},
        {"players": ["tft", "random"], "game": LOPSIDED},
        {"seats": [["tft", "random"], ["tft", "random"]]},
        {"players": ["tft"], "against": ["random", "gtft(p=0.2)"]},
        {"players": ["tft", "random", "grim"], "game": "public-goods(players=3)", "self_play": False},
    ],
    ids=["symmetric", "lopsided", "seats", "field", "three"],
)
def test_the_replays_add_up_to_every_score(layout, tmp_path):
    played = Tournament(**layout, **NOISY, out=tmp_path).play()
    for result in played, arena.load(tmp_path):
        for names, scores in result.pairings.iterrows():
            matches = [result.replay(*names, repetition=each) for each in range(3)]
            assert np.mean([match.scores for match in matches], axis=0) == pytest.approx(scores.tolist())


def test_the_command_replays_a_file_only_as_it_was(cli, tmp_path):
    (file := tmp_path / "own.py").write_text(OWN)
    result = Tournament([file, "random"], **NOISY, out=tmp_path / "run").play()
    words = ["match", "random", "Copier", "--run", tmp_path / "run", "--repetition", 2]
    assert (
        cli(*words, "--json").json["actions"]
        == result.replay("random", "Copier", repetition=2).actions.tolist()
    )
    assert "leave out --noise" in cli(*words, "--noise", 0).err
    assert "is a stored study" in cli("tournament", tmp_path / "run").err
    file.write_text(OWN.replace("else 0", "else 1"))
    assert "Copier has changed" in cli(*words).err


def test_only_a_match_that_was_played_is_replayed(tmp_path):
    own = arena.strategies.cycle("CD", name="own")
    Tournament([own], against=["tft", "grim"], **NOISY, out=tmp_path).play()
    result = arena.load(tmp_path)
    with pytest.raises(InputError, match="did not meet"):
        result.replay("tft", "grim")
    with pytest.raises(InputError, match="such as grim"):
        result.replay("own", "grimm")
    with pytest.raises(InputError, match="has 0 to 2"):
        result.replay("own", "tft", repetition=3)
    with pytest.raises(StrategyError, match="own has no name or file"):
        result.replay("own", "tft")
    with pytest.raises(InputError, match="none to replay"):
        Tournament(["tft"], exact=True).play().replay("tft", "tft")
