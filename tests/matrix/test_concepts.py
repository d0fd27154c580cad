import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import softmax
from support.hard_games import KINDS, hard_game

import arena
from arena import solvers

kinds, seeds = st.sampled_from(list(KINDS)), st.integers(0, 10**6)
shapes = st.sampled_from([(1, 3), (2, 2), (5, 3), (2, 3, 2)])


def test_only_a_mix_dominates():
    game = arena.Game([[3, 0], [0, 3], [1, 1]], [[0, 0], [0, 0], [0, 0]])
    (step,) = solvers.dominance(game).steps
    assert (step.seat, step.action, step.by) == (0, 2, (F(1, 2), F(1, 2), 0))
    assert solvers.dominance(game).reduced.shape == (2, 2) and not solvers.dominance(game, mixed=False).steps


def test_an_average_is_not_dominated_but_a_shade_less_is_weakly():
    def removed(last_row, **options):
        game = arena.Game([[2, 0, 1], [0, 2, 1], last_row], np.zeros((3, 3)))
        return [step.action for step in solvers.dominance(game, **options).steps]

    shade = [1, 1, 1 - F(1, 10**30)]
    assert (removed([1, 1, 1], weak=True), removed(shade), removed(shade, weak=True)) == ([], [], [2])


@given(kinds, shapes, seeds, st.booleans())
def test_each_step_of_dominance_holds_and_no_equilibrium_is_lost(kind, shape, seed, weak):
    game = hard_game(kind, shape, seed)
    found = solvers.dominance(game, weak=weak)
    for step in found.steps:
        gone = {(s.seat, s.action) for s in found.steps if s.round < step.round}
        left = [[a for a in range(n) if p == step.seat or (p, a) not in gone] for p, n in enumerate(shape)]
        table = np.moveaxis(game.exact[step.seat][np.ix_(*left)], step.seat, -1)
        gains = table @ np.array(step.by) - table[..., step.action]
        assert sum(step.by) == 1 and gains.max() > 0 and (gains.min() >= 0 if weak else gains.min() > 0)
    if not weak and len(shape) == 2:
        assert len(solvers.nash(found.reduced)) == len(solvers.nash(game))


@given(kinds, shapes, seeds)
def test_pareto_and_pure_equilibria_follow_their_definitions(kind, shape, seed):
    game = hard_game(kind, shape, seed)
    cells = {cell: game.exact[(slice(None), *cell)] for cell in np.ndindex(shape)}
    efficient = [
        c for c, own in cells.items() if not any(all(v >= own) and any(v > own) for v in cells.values())
    ]
    assert list(solvers.pareto(game)) == efficient
    assert list(solvers.pure_nash(game)) == [cell for cell in cells if solvers.regret(game, cell).nash]


def test_regret_and_best_replies():
    found = solvers.regret("chicken", ["Dare", ["1/3", "2/3"]])
    assert (found.payoffs, found.gains) == ((F(7, 3), F(2, 3)), (1, F(4, 3)))
    assert solvers.best_replies("chicken", [F(2, 3), F(1, 3)], seat="Column") == (0, 1)


@pytest.mark.parametrize(
    ("game", "values", "payment"),
    [("0,2 0,0; 0,2 0,4", (1, 3), -1), ("lecture-dilemma", (-1, -1), 0), ("bos", (1.5, 1.5), -0.5)],
)
def test_coco_values_of_kalai_and_kalai(game, values, payment):
    found = solvers.coco(game)
    assert (found.values, found.side_payment) == (values, payment)


def test_commitment_to_a_mix_beats_commitment_to_an_action():
    game = "2,1 4,0; 1,0 3,1"  # Conitzer and Sandholm 2006
    assert solvers.stackelberg(game).payoffs == (3.5, 0.5)
    assert solvers.stackelberg(game, pure=True).payoffs == (3, 1)


@given(kinds, seeds, st.sampled_from([0, 1]))
def test_a_leader_gets_at_least_any_nash_payoff(kind, seed, leader):
    game = hard_game(kind, (3, 4), seed)
    found = solvers.stackelberg(game, leader=leader)
    assert solvers.regret(game, found).gains[1 - leader] == 0
    assert found.payoffs[leader] >= max(e.payoffs[leader] for e in solvers.nash(game))
    zero_sum = arena.Game.zero_sum(game.exact[0])
    assert solvers.stackelberg(zero_sum, leader=leader).payoffs[0] == solvers.minimax(zero_sum).value


@given(kinds, shapes, seeds)
def test_payments_cost_the_regret_and_do_their_job(kind, shape, seed):
    game, target = hard_game(kind, shape, seed), (0,) * len(shape)
    stable = solvers.cheapest_payments(game, target)
    assert target in solvers.pure_nash(stable.game) and stable.cost == sum(solvers.regret(game, target).gains)
    dominant = solvers.cheapest_payments(game, target, dominant=True, margin="1/100")
    left = solvers.dominance(dominant.game, mixed=False)
    assert left.surviving == ((0,),) * len(shape) and all(step.round == 1 for step in left.steps)


def test_levels_undercut_one_by_one_in_the_11_20_game():
    # Arad and Rubinstein 2012: you get what you ask, and 20 more for asking exactly one less than the other.
    asks = np.arange(11, 21)
    game = arena.Game.symmetric(
        asks[:, None] + 20 * (asks[:, None] == asks - 1), actions=list(map(str, asks))
    )
    found = solvers.level_k(game, k=3, anchor=["20", "20"])
    assert [asks[play[0].index(1)] for play in found.levels] == [20, 19, 18, 17]
    assert found.strategies == found.levels[3]


def test_cognitive_hierarchy_answers_the_mix_of_lower_levels():
    # Daring pays if the other dares less than a third of the time. Level 2 sees 1/5, and level 3 sees 13/29.
    found = solvers.cognitive_hierarchy("chicken", mean=1.5, k=3)
    assert [play[0][1] for play in found.levels] == [F(1, 2), 0, 1, 0]
    assert found.shares == (F(16, 67), F(24, 67), F(18, 67), F(9, 67)) and found.strategies[0][1] == F(26, 67)
    assert solvers.cognitive_hierarchy("chicken").shares[0] == pytest.approx(math.exp(-1.5), rel=1e-5)


@pytest.mark.parametrize("rationality", [0, 0.3, 5, 1000])
def test_logit_equilibrium_of_chicken(rationality):
    dare = brentq(lambda p: p - softmax([0, rationality * (1 - 3 * p)])[1], 0, 1, xtol=1e-14)
    assert solvers.quantal_response("chicken", rationality=rationality).strategies[0][1] == pytest.approx(
        dare, abs=1e-9
    )


def test_the_logit_path_selects_the_risk_dominant_equilibrium():
    assert solvers.quantal_response("stag-hunt", rationality=50).strategies[0] == pytest.approx(
        (0, 1), abs=1e-12
    )


@pytest.mark.parametrize("shape", [(3,), (4, 5), (3, 2, 3)], ids=str)
@pytest.mark.parametrize("kind", ["floats", "win or lose", "all equal", "huge offset"])
def test_logit_equilibria_are_fixed_points(kind, shape):
    game = hard_game(kind, shape, 1)
    found = solvers.quantal_response(game, rationality=20)
    for player, mix in enumerate(found.strategies):
        profiles = [[*found.strategies[:player], a, *found.strategies[player + 1 :]] for a in range(len(mix))]
        earned = np.array([solvers.regret(game, profile).payoffs[player] for profile in profiles])
        assert mix == pytest.approx(softmax(20 * (earned - earned.max()).astype(float)), abs=1e-8)


def test_fictitious_play_converges_in_a_zero_sum_game_but_not_in_shapleys():
    poker = solvers.fictitious_play("mini-poker", turns=100_000)
    assert [mix[0] for mix in poker.strategies] == pytest.approx([0.6, 0.4], abs=0.01)
    assert poker.regret == pytest.approx(float(solvers.regret("mini-poker", poker).largest))
    shapley = arena.Game(np.eye(3), np.roll(np.eye(3), 1, axis=1))
    assert solvers.fictitious_play(shapley, turns=100_000).regrets[-50:].min() > 0.05


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize(
    "game", ["rps(win=2)", hard_game("small integers", (3, 2, 3), 1)], ids=["two", "three"]
)
@pytest.mark.slow
def test_regret_matching_approaches_correlated_equilibrium(game, coarse):
    found = solvers.regret_matching(game, turns=5_000_000, coarse=coarse, seed=1)
    largest = 0
    for player, table in enumerate(found.game.payoffs):
        chances, own = (
            np.moveaxis(a, player, 0).reshape(a.shape[player], -1) for a in (found.distribution, table)
        )
        gains = chances @ own.T - (chances * own).sum(axis=1, keepdims=True)
        largest = max(largest, (gains.sum(axis=0) if coarse else gains).max())
    assert found.regret == pytest.approx(largest, abs=1e-9) and largest < 0.03


def test_the_reported_seed_repeats_regret_matching():
    first = solvers.regret_matching("rps", turns=1000)
    assert np.array_equal(
        first.distribution, solvers.regret_matching("rps", turns=1000, seed=first.seed).distribution
    )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: solvers.regret("chicken", ["Dare"]), "each of the 2 players"),
        (lambda: solvers.regret("chicken", ["Dare", "Run"]), "Yield, Dare"),
        (lambda: solvers.regret("chicken", ["Dare", [0.5, 0.6]]), "sum to 1"),
        (lambda: solvers.regret("chicken", ["Dare", [1]]), "each of the 2 actions"),
        (lambda: solvers.best_replies("chicken"), "each of the 1 others"),
        (lambda: solvers.coco("public-goods"), "2 players"),
        (lambda: solvers.lemke_howson("chicken", label=4), "label"),
        (lambda: solvers.quantal_response("chicken", rationality=-1), "rationality"),
        (lambda: solvers.cognitive_hierarchy("chicken", mean=-1), "mean"),
        (lambda: solvers.cheapest_payments("chicken", "Dare"), "outcome"),
        (lambda: solvers.fictitious_play("chicken", turns=0), "turns"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(arena.ArenaError, match=words):
        call()


@pytest.mark.parametrize("seed", range(6))
def test_a_very_rational_logit_equilibrium_is_nearly_nash(seed):
    game = hard_game("percentages", (4, 4), seed)
    assert solvers.regret(game, solvers.quantal_response(game, rationality=1000)).largest < math.log(4) / 1000
