"""Every strategy of Axelrod's that runs compiled, against the player itself."""

import numpy as np
import pytest
from support.forced_play import DILEMMA, Scene, arena_moves, axelrod_moves, seated

import arena
from arena import strategies
from arena.engine.program import Program
from arena.engine.registry import STRATEGIES
from arena.games.reading import as_stochastic_game
from arena.strategies import from_axelrod
from arena.strategies.axelrod_adapters.importing import ADJUSTABLE
from arena.strategies.stepping import Stepper

pytestmark = pytest.mark.peers

OTHER_PARAMETERS = {
    "AdaptiveTitForTat": (0.125,),
    "FirstByDavis": (3,),
    "ForgetfulFoolMeOnce": (0.3,),
    "GeneralSoftGrudger": (2, 3, 1),
    "GoByMajority": (7,),
    "GTFT": (0.6,),
    "Grumpy": ("Nice", 3, -2),
    "HardGoByMajority": (16,),
    "NaiveProber": (0.4,),
    "NTitsForMTats": (2, 4),
    "OmegaTFT": (2, 5),
    "Random": (0.2,),
    "RemorsefulProber": (0.4,),
    "Retaliate": (0.6,),
}
# These use their random numbers in another order than their twins, so only distributions can agree.
DRAW_DIFFERENTLY = (
    "QLearner",
    "Calculator",
    "EvolvedHMM5",
    "Anonymous",
    "Kluepfel",
    "MemoryDecay",
    "MemoryOne",
)
# A gap this many standard errors wide would turn up by chance in about one run of this file in a thousand.
LIMIT = 5


@pytest.fixture(scope="module")
def axl():
    return pytest.importorskip("axelrod")


@pytest.fixture(scope="module")
def field(axl):
    """Pairs of a player and its compiled strategy, under whether the player is random."""
    players = [kind() for kind in axl.short_run_time_strategies]
    players += [getattr(axl, name)(*values) for name, values in OTHER_PARAMETERS.items()]
    pairs = {False: [], True: []}
    for player in players:
        if (strategy := from_axelrod(player)).compiled:
            pairs[bool(axl.Classifiers["stochastic"](player))].append((player, strategy))
    return pairs


def differing(pairs, agree):
    assert pairs
    return [str(player) for player, strategy in pairs if not agree(player, strategy)]


def test_all_but_one_of_the_short_running_strategies_compile(axl):
    field = strategies.roster("axelrod")
    assert len(field) == 224
    assert [each.name for each in field if not each.compiled] == ["NMWE Memory One: 37 players"]
    forms = {each.name: each.seated(DILEMMA, 0) for each in field if each.compiled}
    assert [
        name for name, form in forms.items() if isinstance(form, Program) and isinstance(form.native, str)
    ] == []


def test_every_name_of_axelrods_gives_its_player(axl):
    for kind in axl.all_strategies:
        assert STRATEGIES.find(kind.name) is STRATEGIES.find(kind.__name__) is not None, kind
    for kind in axl.short_run_time_strategies:
        if not issubclass(kind, axl.MetaPlayer):
            assert STRATEGIES.find(str(kind())) is STRATEGIES.find(kind.__name__), kind
    assert strategies.get("Evolved FSM 16").compiled


def test_twins_take_other_parameters(axl):
    assert set(OTHER_PARAMETERS) == ADJUSTABLE
    assert all(
        from_axelrod(getattr(axl, name)(*values)).compiled for name, values in OTHER_PARAMETERS.items()
    )
    assert not from_axelrod(axl.FirstByGraaskamp(alpha=0.2)).compiled


@pytest.mark.parametrize(("payoffs", "count"), [((3, 0, 5, 1), 40), ((4, -1, 6, 2), 6)])
def test_deterministic_twins_make_the_same_moves_whatever_is_flipped(axl, field, payoffs, count):
    game = as_stochastic_game(arena.Game.symmetric(np.reshape(payoffs, (2, 2))))
    scenes = [Scene(number) for number in range(count)]

    def agree(player, strategy):
        part, theirs = seated(strategy, game), axl.Game(*payoffs)
        return all(arena_moves(part, scene) == axelrod_moves(player, scene, game=theirs) for scene in scenes)

    assert differing(field[False], agree) == []


def test_compiled_twins_and_the_players_themselves_play_the_same_noisy_matches(field):
    def agree(player, strategy):
        itself = from_axelrod(type("Itself", (type(player),), {})(**player.init_kwargs))
        assert not itself.compiled
        twin, guest = (
            arena.Match(each.renamed("player"), "gtft", noise=0.1, seed=1).play()
            for each in (strategy, itself)
        )
        return not twin.interpreted and np.array_equal(twin.actions, guest.actions)

    assert differing(field[False], agree) == []


@pytest.mark.parametrize(("payoffs", "count"), [((3, 0, 5, 1), 25), ((4, -1, 6, 2), 6)])
def test_random_twins_make_the_same_moves_from_the_same_draws(axl, field, payoffs, count):
    game = as_stochastic_game(arena.Game.symmetric(np.reshape(payoffs, (2, 2))))

    def same(player, part, number, mirrored):
        scene, draws = Scene(number), np.random.default_rng(number).random(201).tolist()
        stepper = Stepper(part, scene.horizon, lambda: abs(mirrored - draws[stepper.turn]))
        theirs = axelrod_moves(player, scene, game=axl.Game(*payoffs), draws=draws)
        return scene.play(stepper.choose, stepper.record) == theirs

    def agree(player, strategy):
        try:
            player.clone().set_match_attributes(game=axl.Game(*payoffs))
        except ValueError:  # Axelrod's zero-determinant players refuse payoffs that their numbers do not fit
            return payoffs != (3, 0, 5, 1)
        part = seated(strategy, game)
        return any(
            all(same(player, part, number, mirrored) for number in range(count)) for mirrored in (0, 1)
        )

    alike = [pair for pair in field[True] if not type(pair[0]).__name__.endswith(DRAW_DIFFERENTLY)]
    assert differing(alike, agree) == []


def profile(moves):
    """Defections in each stretch of a match and in all, and changes of move."""
    moves = np.array(moves)
    return [
        *(part.sum() for part in np.split(moves, [1, 5, 20, 60, 120])),
        moves.sum(),
        np.abs(np.diff(moves)).sum(),
    ]


def widest_gap(player, strategy, count, game=DILEMMA, their_game=None):
    """The largest mean difference of profiles over scenes, in standard errors."""
    part, uniform = seated(strategy, game), np.random.default_rng(0).random
    gaps = np.array(
        [
            np.subtract(
                profile(arena_moves(part, scene, uniform)),
                profile(axelrod_moves(player, scene, seed, their_game)),
            )
            for seed, scene in enumerate(map(Scene, range(count)))
        ]
    )
    return (np.abs(gaps.mean(axis=0)) * count**0.5 / np.maximum(gaps.std(axis=0, ddof=1), 1e-9)).max()


def test_random_twins_agree_in_distribution(field):
    def agree(player, strategy):
        name = type(player).__name__
        count = 400 if name.endswith(DRAW_DIFFERENTLY) and not name.startswith("Meta") else 50
        return widest_gap(player, strategy, count) < LIMIT

    assert differing(field[True], agree) == []


def test_the_q_learners_agree_where_their_rates_matter(axl):
    game = as_stochastic_game(arena.Game.symmetric([[4, 1], [6, 1.5]]))
    for kind in axl.RiskyQLearner, axl.CautiousQLearner:
        assert widest_gap(kind(), from_axelrod(kind), 300, game, axl.Game(4, 1, 6, 1.5)) < LIMIT


def test_that_comparison_notices_a_small_difference(axl):
    assert widest_gap(axl.GTFT(), strategies.get("gtft(p=0.37)"), 400) > LIMIT
