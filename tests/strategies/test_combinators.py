import numpy as np
import pytest
from support.forced_play import DILEMMA, Scene, arena_moves, seated

import arena
from arena import strategies
from arena.engine.automaton import Automaton
from arena.strategies import forgiving, mixture, opening, team, trembling
from arena.strategies.stepping import Stepper

THREE = arena.Game.symmetric([[1, 0, 0], [0, 2, 5], [4, 0, 3]]).with_roles(2, 0)


@arena.strategy
def copier(view):
    return view.theirs[-1] if view.turn else arena.C


@arena.strategy(memory=2)
def counter(view):
    view.memory[-1] += 1
    return arena.D if view.memory.sum() % 3 == 0 else arena.C


class Copier:
    last = arena.C

    def act(self, view):
        return self.last

    def observe(self, view):
        self.last = view.theirs[-1]


FORMS = pytest.mark.parametrize("form", ["tft", copier, Copier], ids=["machine", "function", "object"])


def played(player, opponent="always-defect", turns=4000, **settings):
    result = arena.Match(player, opponent, turns=turns, seed=1, **settings).play()
    return result.actions[:, 0], bool(result.interpreted)


def about(chance, samples=4000):
    return pytest.approx(chance, abs=4 * (chance * (1 - chance) / samples) ** 0.5)


@FORMS
def test_opening_hands_over_to_a_player_that_has_followed_the_match(form):
    moves, interpreted = played(opening(form, "DDC"), strategies.cycle("CCD"), 7)
    assert moves.tolist() == [1, 1, 0, 1, 0, 0, 1]
    assert interpreted == (form is Copier)


@FORMS
def test_opening_moves_are_the_games_cooperation_and_punishment(form):
    assert played(opening(form, "DC"), "always-defect", 3, game=THREE)[0].tolist() == [0, 2, 0]


def test_opening_by_label_in_a_game_without_roles():
    moves, _ = played(
        "opening(best-reply, [Paper, Scissors])", "opening(random, [0, 0, 0])", 4, game="rock-paper-scissors"
    )
    assert moves.tolist() == [1, 2, 1, 1]


@FORMS
def test_forgiving_and_trembling_have_their_chances(form):
    assert played(forgiving(form, 0.3))[0].mean() == about(0.7)
    assert played(trembling(form, 0.1), "always-cooperate")[0].mean() == about(0.1)


def test_a_trembling_machine_slips_into_every_other_action():
    shares = np.bincount(played(trembling("always-cooperate", 0.2), game=THREE)[0]) / 4000
    assert shares.tolist() == [about(0.1), about(0.1), about(0.8)]


def test_combinators_nest_and_stay_compiled():
    moves, interpreted = played(opening(forgiving(copier, 1), "D"), turns=3)
    assert (moves.tolist(), interpreted) == ([1, 0, 0], False)


@pytest.mark.parametrize(
    "player",
    [
        opening("grim", "D"),
        forgiving("pavlov"),
        trembling("gtft"),
        mixture(["tft", "random"]),
        team(["tft", "joss", "grim"]),
    ],
    ids=lambda player: player.name,
)
def test_machines_stay_machines(player):
    assert isinstance(player.seated(DILEMMA, 0), Automaton)


@pytest.mark.parametrize("second", ["tft", Copier], ids=["machines", "with an object"])
def test_a_mixture_keeps_to_one_member_for_the_match(second):
    part, uniform = (
        seated(mixture(["always-cooperate", second], [0.25, 0.75])),
        np.random.default_rng(0).random,
    )
    scene, options = Scene(1, 12), [[0] * 12, arena_moves(seated(strategies.get("tft")), Scene(1, 12))]
    picks = [options.index(arena_moves(part, scene, uniform)) for _ in range(400)]
    assert np.mean(picks) == about(0.75, 400)


def by_hand(members, vote, weights, actions):
    """The team's moves, from what each member alone would do in the same history."""
    steppers = [Stepper(seated(strategies.get(member)), len(actions), None) for member in members]
    scores, moves = np.zeros(len(members)), []
    for mine, theirs in actions:
        votes = np.array([stepper.choose() for stepper in steppers])
        lead = round(np.average(votes, weights=weights) - 0.5, 9)
        moves.append(
            {"majority": lead > 0, "minority": lead < 0, "best": votes[scores == scores.max()].min()}[vote]
        )
        scores += np.array([[3, 0], [5, 1]])[votes, theirs]
        for stepper in steppers:
            stepper.record(mine, theirs)
    return moves


@pytest.mark.parametrize("weights", [None, [0.1, 0.4, 0.3, 0.2]], ids=["equal", "weighted"])
@pytest.mark.parametrize("vote", ["majority", "minority", "best"])
@pytest.mark.parametrize(
    ("members", "interpreted"),
    [
        (["tft", "pavlov", "cycler-ccd", "hard-tf2t"], False),
        (["gradual", "pavlov", "anti-cycler", copier], False),
        ([counter, "pavlov", Copier, "gradual"], True),
    ],
    ids=["machines", "functions", "own memory and an object"],
)
def test_a_team_plays_what_its_members_vote_for(members, interpreted, vote, weights):
    result = arena.Match(team(members, vote, weights), "random(0.7)", turns=80, seed=2).play()
    assert result.actions[:, 0].tolist() == by_hand(members, vote, weights, result.actions.tolist())
    assert bool(result.interpreted) == interpreted


def test_random_members_vote_independently():
    members = ["random(0.8)", "random(0.6)", "random(0.1)"]
    two_or_more = 0.8 * 0.6 + 0.8 * 0.4 * 0.1 + 0.2 * 0.6 * 0.1
    for own_histories in False, True:
        assert 1 - played(team(members, own_histories=own_histories))[0].mean() == about(two_or_more)
        assert 1 - played(team(members, "lottery", [0.5, 0.5, 0], own_histories=own_histories))[
            0
        ].mean() == about(0.7)


def test_a_member_with_random_steps_keeps_its_chances():
    name = "forgetful-fool-me-once(0.5)"
    alone, in_team = (played(each, turns=20_000)[0].mean() for each in (name, team([name])))
    # It defects unless it forgot on this turn or the last.
    assert alone == pytest.approx(0.25, abs=0.02)
    assert in_team == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: team([]), "no members"),
        (lambda: team(["tft"], "plurality"), "give one of majority"),
        (lambda: mixture(["tft", "grim"], [1]), "1 weights for 2 members"),
        (lambda: mixture(["tft", "grim"], [1, 1]), "sum to 1"),
        (lambda: opening("tft", "DX"), "letters C and D"),
        (lambda: opening("tft", []), "0 opening moves"),
        (lambda: forgiving("tft", 10), "for 10% write 0.1"),
        (lambda: played(team(["tft", "random"]), game=THREE), "random does not think in C and D"),
        (lambda: played(opening(copier, [1]), game=THREE), "knows only C and D"),
        (lambda: played(team(["gradual"], own_histories=True)), "not a machine"),
    ],
)
def test_bad_input_is_explained(make, message):
    with pytest.raises(arena.ArenaError, match=message):
        make()
