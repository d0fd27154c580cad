from fractions import Fraction

import numpy as np
import pytest
from support.chains import DILEMMA

import arena
from arena import strategies


def replies(player, moves, **settings):
    result = arena.Match(player, strategies.cycle(moves), turns=len(moves), **settings).play()
    return "".join("CD"[move] for move in result.actions[:, 0])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("TFT", "CCDCDDC"),
        ("grim", "CCDDDDD"),
        ("grim-any", "CCDDDDD"),
        ("pavlov", "CCDDCDD"),
        ("pavlov-machine", "CCDDCDD"),
        ("always-cooperate", "CCCCCCC"),
        ("always-defect", "DDDDDDD"),
        ("gtft(p=0)", "CCDCDDC"),
        ("gtft(1)", "CCCCCCC"),
        ("Tit for two tats", "CCCCCDC"),
        ("suspicious-tft", "DCDCDDC"),
        ("alternator", "CDCDCDC"),
        ("cycle(CCD)", "CCDCCDC"),
        ("memory-one(0, 1, 0, 1, first=0)", "DDCDCCD"),
    ],
)
def test_transcripts(name, expected):
    assert replies(name, "CDCDDCC") == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("grim", "DDDD"), ("grim-any", "DCCC"), ("pavlov", "DCDC"), ("pavlov-machine", "DDDD")],
)
def test_twins_differ_after_their_own_slip(name, expected):
    # With noise 1 every move is flipped, so the opponent is seen to cooperate throughout.
    assert replies(name, "DDDD", noise=1) == expected


def test_memory_n_reads_the_oldest_round_first():
    copy_the_older_move = [1 - (history >> 2 & 1) for history in range(16)]
    assert replies(strategies.memory_n(copy_the_older_move, first=[0, 1]), "CDDCCD") == "DCCDDC"


def chances_of(player, game="pd"):
    """The chance of C after CC, CD, DC and DD."""
    machine = strategies.get(player).seated(arena.StochasticGame.repeated(arena.get_game(game)), 0)
    return machine.play[machine.targets[0, :, 0, 0], 0, 0]


@pytest.mark.parametrize(
    ("player", "expected"),
    [
        ("gtft", [1, 1 / 3, 1, 1 / 3]),
        # Press and Dyson 2012
        (strategies.zero_determinant(3, phi=Fraction(1, 26)), [11 / 13, 1 / 2, 7 / 26, 0]),
        ("equaliser(2, phi=1/3)", [2 / 3, 0, 2 / 3, 1 / 3]),
        # Stewart and Plotkin 2012
        ("zero-determinant(2)", [8 / 9, 1 / 2, 1 / 3, 0]),
        ("zero-determinant(2, baseline=3, phi=1/8)", [1, 1 / 8, 1, 1 / 4]),
    ],
)
def test_published_vectors(player, expected):
    assert chances_of(player) == pytest.approx(expected)


def test_an_extortioner_forces_its_line_on_anyone():
    opponent = strategies.memory_one(*np.random.default_rng(0).random(4))
    mine, theirs = arena.Match(strategies.zero_determinant(3), opponent, turns=400_000, seed=1).play().scores
    punishment = DILEMMA[0, 3]
    assert mine - punishment == pytest.approx(3 * (theirs - punishment), abs=0.04)


def test_a_line_that_cannot_be_forced_is_refused():
    with pytest.raises(arena.ArenaError, match=r"equaliser\(payoff=4\) does not fit"):
        chances_of("equaliser(4)")
