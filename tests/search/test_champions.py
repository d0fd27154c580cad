import pytest

import arena
from arena import strategies

CHAMPIONS = [("champion", 0), ("champion-noisy", 0.05)]


@pytest.mark.parametrize(("name", "noise"), CHAMPIONS)
def test_a_champion_can_be_solved_and_beats_tft_against_the_catalogues_machines(name, noise):
    result = arena.Tournament([name, "tft"], against=["machines"], noise=noise, exact=True).play()
    assert result.ranked_names[:2] == [name, "tft"]


@pytest.mark.peers
@pytest.mark.parametrize(("name", "noise"), CHAMPIONS)
def test_a_champion_wins_axelrods_field(name, noise):
    pytest.importorskip("axelrod")
    field = [player for player in strategies.roster("axelrod") if player.compiled]
    assert (
        arena.Tournament([name, *field], noise=noise, repetitions=100, seed=1).play().ranked_names[0] == name
    )
