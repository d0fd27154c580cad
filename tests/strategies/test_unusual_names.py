"""Names with brackets or printed parameters, and words that were not meant as names."""

import pytest

import arena
from arena import strategies


def test_axelrods_printed_names_enter_a_tournament():
    printed = ["N Tit(s) For M Tat(s)", "Random: 0.5", "Alexei: (D,)"]
    result = arena.Tournament(printed, turns=3, repetitions=1).play()
    assert list(result.payoff_matrix) == ["n-tits-for-m-tats", "random", "alexei"]


def test_other_printed_parameters_are_not_taken_for_the_defaults():
    with pytest.raises(arena.ArenaError, match="no strategy is called"):
        strategies.get("Random: 0.9")


@pytest.mark.parametrize(
    ("word", "cure"),
    [("mine", "write mine.py"), ("strategies", "folder"), ("pd.csv", "--game"), ("tft,grim", "commas")],
)
def test_a_word_that_is_no_name_gets_its_cure(word, cure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "strategies").mkdir()
    (tmp_path / "mine.py").touch()
    (tmp_path / "pd.csv").touch()
    with pytest.raises(arena.ArenaError, match=cure):
        strategies.get(word)
