import numpy as np
import pytest

import arena
from arena import Match, strategies
from arena.strategies import Machine

REVERSED = arena.Game.symmetric([[1, 5], [0, 3]], actions=["Defect", "Cooperate"])


@arena.strategy
def copier(view):
    return view.theirs[-1] if view.turn else arena.C


class Copier:
    name = "copier"
    last = arena.C

    def act(self, view):
        return self.last

    def observe(self, view):
        self.last = view.theirs[-1]


@pytest.mark.parametrize(
    "game", ["pd", pytest.param(REVERSED, id="reversed"), "commons", "cournot(levels=7)", "bos"]
)
@pytest.mark.parametrize("seat", [0, 1])
def test_the_three_forms_make_the_same_moves(game, seat):
    forms = [
        strategies.get("tft").renamed("copier"),
        copier,
        arena.strategy(copier.function, compile=False),
        Copier,
    ]
    results = [
        Match(*[form, "random"][:: 1 - 2 * seat], game=game, noise=0.2, turns=60, seed=3).play()
        for form in forms
    ]
    assert [bool(result.interpreted) for result in results] == [False, False, True, True]
    for result in results[1:]:
        assert np.array_equal(result.actions, results[0].actions)


def test_tft_grim_and_pavlov_punish_with_the_games_own_action():
    game = arena.get_game("cournot(levels=13, demand=12, cost=0)")
    once = Machine(np.eye(13)[[3, 9, 3]], [[[1]], [[2]], [[2]]])
    moves = {
        name: Match(name, once, game=game, turns=5).play().actions[:, 0].tolist()
        for name in ("tft", "grim", "pavlov")
    }
    assert moves == {"tft": [3, 3, 4, 3, 3], "grim": [3, 3, 4, 4, 4], "pavlov": [3, 3, 4, 4, 4]}


def test_three_players():
    result = Match("tft", "always-cooperate", strategies.cycle("CD"), game="public-goods", turns=4).play()
    assert result.actions.tolist() == [[0, 0, 0], [0, 0, 1], [1, 0, 0], [0, 0, 1]]
    assert result.payoffs[1] == pytest.approx([1 / 3, 1 / 3, 4 / 3])


def test_defection_spoils_the_next_round():
    result = Match("always-cooperate", strategies.cycle("CDC"), game="commons", turns=4).play()
    assert result.states.tolist() == [0, 0, 1, 0]
    assert result.payoffs.tolist() == [[3, 3], [0, 5], [1.5, 1.5], [3, 3]]


def corridor():
    """Action 1 leads on from 0 to 1 to the terminal state 2. In state 1 it is the only legal one of three."""
    transitions = np.eye(3)[np.array([[0, 1, 0], [1, 2, 1], [2, 2, 2]])]
    legal = [[1, 1, 0], [0, 1, 0], [1, 1, 1]]
    return arena.StochasticGame(
        transitions, [[[0, 1, 0], [0, 10, 0], [0, 0, 0]]], terminal=[2], legal=[legal]
    )


def test_a_terminal_state_ends_the_match_or_restarts_it():
    onward = Machine([[0, 1, 0]], [[[0]]])
    assert Match(onward, game=corridor()).play().payoffs.ravel().tolist() == [1, 10]
    assert Match(onward, game=corridor(), turns=5, restart=True).play().states.tolist() == [0, 1, 0, 1, 0]


def test_noise_stays_among_legal_actions():
    result = Match(
        Machine([[1, 0, 0]], [[[0]]]), game=corridor(), turns=6000, noise=0.3, restart=True, seed=1
    ).play()
    assert set(result.actions[result.states == 1].ravel()) == {1}
    first = result.actions[result.states == 0]
    assert set(first.ravel()) == {0, 1}
    assert first.mean() == pytest.approx(0.3, abs=0.03)


def test_noise_is_uniform_over_the_other_actions():
    moves = (
        Match(Machine([[1, 0, 0]], [[[0]]]), "random", game="rps", turns=40_000, noise=0.3, seed=1)
        .play()
        .actions
    )
    assert np.bincount(moves[:, 0]) / len(moves) == pytest.approx([0.7, 0.15, 0.15], abs=0.01)


def test_a_compiled_q_learner_finds_the_best_policy_in_a_stochastic_game(examples):
    learner = strategies.get(f"{examples / 'strategies.py'}:q_learner(exploration=0.5, rate=0.5)")
    trained = Match(learner, "tft", game="commons", turns=30_000, seed=1).play()
    assert trained.interpreted == {}
    # Cooperating for ever earns 3 / (1 - 0.9), and any defection less.
    assert trained.memories[0][0] == pytest.approx(30, abs=1e-3)
    greedy = learner(exploration=0, rate=0).with_memory(trained.memories[0])
    assert not Match(greedy, "tft", game="commons").play().actions.any()


@pytest.mark.parametrize(
    ("players", "settings", "message"),
    [
        (["tft", "grim"], {"noise": 5}, "noise is 5.*0.05"),
        (["tft", "grim"], {"noise": float("nan")}, "noise is 'nan'"),
        (["tft", "grim"], {"turns": 0}, "turns is 0"),
        (["tft", "grim"], {"turns": 2.5}, "turns is 2.5"),
        (["tft", "grim"], {"turns": 10**9}, "limit"),
        (["tft", "grim"], {"continuation": 1}, "not including, 1"),
        (["tft", "grim"], {"turns": 5, "continuation": 0.5}, "only one"),
        (["tft", "pavlv"], {}, "did you mean pavlov"),
        (["tft"], {}, "2 players"),
        (["tft", "random"], {"game": "rps"}, "tft does not fit rock-paper-scissors"),
        ([Machine([[1, 0]], [[[0]]], "pair"), "random"], {"game": "rps"}, "pair does not fit.*2 actions"),
        ([Machine([[0, 0, 1]], [[[0]]], "third")], {"game": corridor()}, "third.*not legal in state 0"),
    ],
)
def test_bad_input_is_named(players, settings, message):
    with pytest.raises(arena.ArenaError, match=message):
        Match(*players, **settings).play()


@arena.strategy
def faulty(view, index=0, action=0):
    return view.theirs[index] + action if view.turn == 3 else 0


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"index": 3}, "raised IndexError.*turn 3 against tft .seed 7"),
        ({"action": 2}, "returned 2 at turn 3.*1 .Defect"),
    ],
)
def test_a_failing_strategy_is_named(parameters, message):
    with pytest.raises(arena.ArenaError, match=f"faulty.*{message}"):
        Match(faulty(**parameters), "tft", seed=7).play()


@pytest.mark.parametrize(
    ("play", "next_state", "message"),
    [
        ([[0.5, 0.4]], [[[0]]], "sum to 1"),
        ([[1, 0]], [[[1]]], "from 0 to 0"),
        ([[1, 0]], [[0]], "state, mine, theirs"),
    ],
)
def test_malformed_machines(play, next_state, message):
    with pytest.raises(arena.ArenaError, match=message):
        Machine(play, next_state)
