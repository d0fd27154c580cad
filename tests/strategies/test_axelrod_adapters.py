"""Both adapters, with Axelrod as the judge."""

import copy
import pickle
from importlib import import_module

import numpy as np
import pytest
from support.forced_play import Scene, arena_moves, axelrod_moves, seated

import arena
from arena import strategies
from arena.strategies import from_axelrod, to_axelrod

pytestmark = pytest.mark.peers


@pytest.fixture(scope="module")
def axl():
    return pytest.importorskip("axelrod")


def moves_in_arena(a, b, turns=40, **settings):
    result = arena.Match(a, b, turns=turns, seed=1, **settings).play()
    return result.actions.tolist(), result.interpreted


def moves_in_axelrod(axl, a, b, turns=40, **settings):
    return [[move.value for move in pair] for pair in axl.Match((a, b), turns, seed=1, **settings).play()]


def test_a_player_keeps_its_own_name_and_not_its_parents(axl):
    class Mine(axl.TitForTat):
        pass

    renamed = axl.Grudger()
    renamed.name = "Stern"
    assert [from_axelrod(each).name for each in (Mine(), renamed)] == ["Mine", "Stern"]


@pytest.mark.parametrize("parameters", [(1, 0, 2), (0, 1, 1)])
def test_a_grudge_of_no_length_is_played_as_axelrod_plays_it(axl, parameters):
    player = axl.GeneralSoftGrudger(*parameters)
    assert moves_in_arena(player, "alternator")[0] == moves_in_axelrod(axl, player, axl.Alternator())


def test_a_subclass_runs_interpreted_even_under_its_parents_name(axl):
    class TitForTat(axl.TitForTat):
        def strategy(self, opponent):
            return axl.Action.D if len(self.history) == 3 else super().strategy(opponent)

    class Fortress(axl.Fortress3):
        pass

    patched = axl.Cooperator()
    patched.strategy = lambda opponent: axl.Action.D
    transformed = axl.strategy_transformers.FlipTransformer(name_prefix=None)(axl.Grudger)()
    for player in TitForTat(), Fortress(), patched, transformed:
        strategy = from_axelrod(player)
        moves, interpreted = moves_in_arena(strategy, "alternator")
        assert not strategy.compiled
        assert list(interpreted) == [strategy.name]
        assert moves == moves_in_axelrod(axl, player, axl.Alternator())


def test_an_interpreted_player_sees_the_game_and_the_length(axl):
    class Reader(axl.Player):
        def strategy(self, opponent):
            game, length = self.match_attributes["game"], self.match_attributes["length"]
            facts = (*game.RPST(), length, *game.score((axl.Action.C, axl.Action.D)))
            return axl.Action.C if facts == (4, 1, -2, 7, 9, -2, 6) else axl.Action.D

    game = arena.Game([[4, -2], [7, 1]], [[3, 6], [0, 2]])
    assert moves_in_arena(from_axelrod(Reader), "tft", 9, game=game)[0] == [[0, 0]] * 9


@pytest.mark.parametrize("name", ["NMWEMemoryOne", "Darwin"])
def test_an_interpreted_player_is_repeatable(axl, name):
    player = from_axelrod(getattr(axl, name))
    first, interpreted = moves_in_arena(player, "random")
    assert interpreted
    assert first == moves_in_arena(player, "random")[0]


def test_a_users_own_tables_compile(axl):
    c, d = axl.Action.C, axl.Action.D
    plays = import_module("axelrod.strategies.lookerup").Plays
    players = [
        axl.FSMPlayer(((0, c, 1, d), (0, d, 0, c), (1, c, 1, c), (1, d, 0, d)), 1, d),
        axl.LookerUp(pattern="CDDCDCCDDDCCDCDC", parameters=plays(1, 1, 2), initial_actions=(d,)),
        axl.LookerUp(pattern="D", parameters=plays(0, 0, 0)),
        axl.Gambler(pattern=[1, 0, 0, 1, 1, 1, 0, 0], parameters=plays(2, 1, 0), initial_actions=(d, c, d)),
        axl.MemoryOnePlayer((0, 1, 1, 1), d),
        axl.MemoryTwoPlayer((1, 0, 0, 1, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0), (d, c)),
        axl.HMMPlayer([[0, 1], [1, 0]], [[0, 1], [0, 1]], [1, 0], 1, d),
        axl.Cycler("DCCDC"),
        axl.ANN(17, 3, list(np.random.default_rng(1).normal(size=57))),
        axl.EvolvableFSMPlayer(num_states=9, seed=2),
        axl.GTFT(p=1),
        axl.MetaWinner([axl.Alternator, axl.Grudger, axl.WinStayLoseShift, axl.EvolvedFSM4]),
        axl.MetaMajority([axl.Alternator, axl.Grudger, axl.WinStayLoseShift, axl.Bully]),
        axl.MetaMinority([axl.Alternator, axl.Grudger, axl.WinStayLoseShift, axl.Bully]),
    ]
    for player in players:
        strategy = from_axelrod(player)
        assert strategy.compiled, player
        part = seated(strategy)
        for scene in map(Scene, range(8)):
            assert arena_moves(part, scene, lambda: 0.5) == axelrod_moves(player, scene), player


def test_what_is_not_a_player_is_refused():
    pytest.importorskip("axelrod")
    with pytest.raises(arena.ArenaError, match="not an Axelrod player"):
        from_axelrod("tft")


@pytest.mark.parametrize("name", ["pavlov", "tullock", "gradual", "backstabber", "opening(omega-tft, DD)"])
def test_an_exported_player_moves_as_it_does_here(axl, name):
    player = to_axelrod(name)
    for moves in "CCD", "D", "CDDDC":
        there = moves_in_axelrod(axl, player, axl.Cycler(moves), 11)
        assert there == moves_in_arena(name, strategies.cycle(moves), 11)[0]


def test_an_exported_player_sees_the_matchs_game(axl):
    there = moves_in_axelrod(axl, to_axelrod("adaptive"), axl.Cooperator(), game=axl.Game(9, 0, 10, 1))
    assert there == moves_in_arena("adaptive", "allc", game=arena.Game.symmetric([[9, 0], [10, 1]]))[0]
    assert there != moves_in_axelrod(axl, to_axelrod("adaptive"), axl.Cooperator())


def test_exported_players_run_in_axelrods_tournaments_and_moran_processes(axl, examples):
    players = [
        to_axelrod(each) for each in ["gtft", "grim", *strategies.filtered([examples / "strategies.py"])]
    ]
    assert [axl.Classifiers["stochastic"](player) for player in players] == [
        True,
        False,
        False,
        True,
        True,
        True,
    ]

    def scores():
        return (
            axl.Tournament(players, turns=20, repetitions=2, noise=0.1, seed=3)
            .play(progress_bar=False)
            .scores
        )

    assert scores() == scores()
    process = axl.MoranProcess([to_axelrod("alld"), axl.Cooperator()], turns=5, seed=1)
    process.play()
    assert process.winning_strategy_name == "always-defect"


def test_an_exported_player_can_be_copied(axl):
    player = to_axelrod("gradual")
    expected = moves_in_axelrod(axl, player, axl.CyclerCCD())
    for twin in player.clone(), copy.deepcopy(player), pickle.loads(pickle.dumps(player)):
        assert moves_in_axelrod(axl, twin, axl.CyclerCCD()) == expected


def test_an_exported_random_machine_has_its_chances(axl):
    moves = np.array(moves_in_axelrod(axl, to_axelrod("gtft(p=0.2)"), axl.Defector(), 5000))
    assert moves[:, 0].mean() == pytest.approx(0.8, abs=4 * 0.4 / 5000**0.5)
