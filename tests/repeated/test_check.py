import itertools
from fractions import Fraction as F

import numpy as np
import pytest
from support.random_machines import random_game, random_machine

import arena
from arena import Game, solvers
from arena.strategies import Machine

LECTURE, AXELROD = "lecture-dilemma", "prisoners-dilemma"

# The least discount for Nash and for subgame perfection in each game (None for never), and perfection on average.
SELF_PLAY = {
    "always-defect": ((0, 0), (0, 0), True),
    "tft": ((F(1, 6), None), (F(2, 3), None), False),
    "grim-any": ((F(1, 6), F(1, 6)), (F(1, 2), F(1, 2)), True),
    "grim": ((F(1, 6), None), (F(1, 2), None), False),
    "pavlov": ((F(1, 5), F(1, 5)), (None, None), True),
    "pavlov-machine": ((F(1, 5), None), (None, None), True),
}


def upwards(low):
    return () if low is None else ((low, 1),)


@pytest.mark.parametrize("name", SELF_PLAY)
@pytest.mark.parametrize(("index", "game"), [(0, LECTURE), (1, AXELROD)])
def test_self_play_in_the_two_dilemmas(name, index, game):
    nash, perfect = SELF_PLAY[name][index]
    average = solvers.check(game, name, name)
    assert (average.nash, average.subgame_perfect) == (True, SELF_PLAY[name][2])
    assert average.nash_discounts.intervals == upwards(nash)
    assert average.subgame_perfect_discounts.intervals == upwards(perfect)
    for discount in [nash, float(nash), nash - F(1, 10**30)] if nash else [F(999_999_999, 10**9)]:
        verdict, level = (
            solvers.check(game, name, name, discount=discount),
            nash if isinstance(discount, float) else discount,
        )
        assert verdict.nash == (nash is not None and level >= nash)
        assert verdict.subgame_perfect == (perfect is not None and level >= perfect)


@pytest.mark.parametrize(("a", "b"), list(itertools.combinations(list(SELF_PLAY)[1:], 2)))
@pytest.mark.parametrize(("index", "game"), [(0, LECTURE), (1, AXELROD)])
def test_unlike_pairs(a, b, index, game):
    thresholds = [SELF_PLAY[name][index][0] for name in (a, b)]
    verdict = solvers.check(game, a, b)
    assert verdict.nash_discounts.intervals == upwards(None if None in thresholds else max(thresholds))
    assert not verdict.subgame_perfect_discounts
    assert (verdict.nash, verdict.subgame_perfect) == (True, (a, b) == ("pavlov", "pavlov-machine"))


@pytest.mark.parametrize("name", [*SELF_PLAY, "always-cooperate"])
def test_always_cooperate_is_in_no_equilibrium(name):
    verdict = solvers.check(LECTURE, "always-cooperate", name)
    assert not verdict.nash
    assert not verdict.nash_discounts


def test_the_witness_of_an_implausible_threat():
    deviation = solvers.check(AXELROD, "grim", "tft", discount=0.9).deviation
    assert (deviation.history, deviation.seat, deviation.on_path) == (((0, 1),), 0, False)
    assert (deviation.value, deviation.conforming) == (3, F(7, 5))
    assert "After (Cooperate, Defect), Row (grim) gains 1.6 a turn by playing Cooperate" in str(deviation)


def test_on_average_no_single_deviation_need_pay():
    """Defecting once against a cooperator changes no long-run average; defecting for ever does."""
    assert solvers.check(AXELROD, "always-cooperate", "always-cooperate").deviation.gain == 2


def test_a_set_of_discounts_may_be_a_point_or_have_an_irrational_end():
    assert solvers.check("donation(3, 1)", "tft", "tft").subgame_perfect_discounts.intervals == (
        (F(1, 3), F(1, 3)),
    )
    two_rounds = Machine(np.eye(2)[[0, 1, 1]], [[[0, 1], [1, 1]], [[2, 2]] * 2, [[0, 0]] * 2])
    assert solvers.check(AXELROD, two_rounds, two_rounds).nash_discounts.threshold == pytest.approx(
        (5**0.5 - 1) / 2, rel=1e-15
    )


def test_a_known_last_round():
    verdict = solvers.check(AXELROD, "grim-any", "grim-any", turns=10)
    assert (verdict.nash, len(verdict.deviation.history), verdict.deviation.gain) == (False, 9, 2)
    assert solvers.check(AXELROD, "always-defect", "always-defect", turns=10).subgame_perfect
    game = Game.symmetric([[4, 0, 0], [5, 1, 0], [0, 0, 3]])
    reward = Machine(np.eye(3)[[0, 2, 1]], [[[1, 2, 2], [2, 2, 2], [2, 2, 2]], [[1] * 3] * 3, [[2] * 3] * 3])
    assert solvers.check(game, reward, reward, turns=2).subgame_perfect
    assert not solvers.check(game, reward, reward, turns=1).nash
    # Cheating gains 1 now, and loses 3 - 1 a turn later.
    assert solvers.check(game, reward, reward, turns=2).subgame_perfect_discounts.threshold == F(1, 2)
    assert not solvers.check(AXELROD, "grim-any", "grim-any", turns=1000).nash_discounts


@pytest.mark.parametrize("seed", range(16))
def test_sets_of_discounts_with_a_last_turn_agree_with_single_verdicts(seed):
    rng = np.random.default_rng(seed)
    game, settings = random_game(rng, high=9), {"turns": 2 + seed % 3, "noise": [0.1, 0, 0, 0][seed % 4]}
    b = random_machine(rng, game, 1, 3)
    for _ in range(2):
        a = solvers.best_response(game, b, 0.5, **settings).strategy
        b = solvers.best_response(game, a, 0.5, seat=1, **settings).strategy
    whole = solvers.check(game, a, b, **settings)
    for discount in (0, 0.1, 0.25, 0.5, 0.75, 0.95):
        verdict = solvers.check(game, a, b, discount, **settings)
        assert verdict.nash == (discount in whole.nash_discounts)
        assert verdict.subgame_perfect == (discount in whole.subgame_perfect_discounts)


@pytest.mark.parametrize("high", [3, 10**7])
@pytest.mark.parametrize("discount", [0.9, 1])
def test_a_mixed_stage_equilibrium_is_perfect_though_its_chances_were_rounded(high, discount):
    game = Game([[high + 1, 0], [0, high * 3]], [[0, high - 1], [high * 2, 0]])
    machines = [Machine([mix], [[[0]]]) for mix in solvers.nash(game).equilibria[0].strategies]
    verdict = solvers.check(game, *machines, discount=discount)
    assert (verdict.subgame_perfect, verdict.exact) == (True, high == 3)
    assert verdict.subgame_perfect_discounts.intervals == ((0, 1),)


def started_in(machine, state):
    return Machine(machine.play, machine.next_state, start=state)


def gains_by_brute_force(game, a, b, **settings):
    """For each pair of states that a history leads to, the most that each gains by any positional policy."""
    pairs = [(0, 0)]
    for s, t in pairs:
        later = {(a.next_state[s, i, j], b.next_state[t, j, i]) for i, j in np.ndindex(game.shape)}
        pairs += sorted(later - set(pairs))
    best = []
    for seat, other in enumerate((b, a)):
        best.append([])
        for state in range(other.state_count):
            policies = itertools.product(np.eye(game.shape[seat]), repeat=other.state_count)
            replies = [
                Machine(np.array(policy), other.next_state.swapaxes(1, 2), start=state) for policy in policies
            ]
            rosters = (replies, [started_in(other, state)])[:: -1 if seat else 1]
            best[seat].append(solvers.exact_payoff_matrix(game, *rosters, **settings)[seat].max())
    return [
        (
            np.array([best[0][t], best[1][s]])
            - solvers.exact_payoffs(game, started_in(a, s), started_in(b, t), **settings).payoffs
        )
        for s, t in pairs
    ]


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_agree_with_brute_force_and_with_the_sets_of_discounts(seed):
    rng = np.random.default_rng(seed)
    game, noise = random_game(rng, high=2), [0, 0, 0, 0.1][seed % 4]
    b = random_machine(rng, game, 1, 2, mixed=seed % 5 == 0)
    a = random_machine(rng, game, 0, 2)
    for _ in range(seed % 3):  # best replies make equilibria common
        a = solvers.best_response(game, b, discount=0.5, noise=noise).strategy
        b = solvers.best_response(game, a, discount=0.5, noise=noise, seat=1).strategy
    average = solvers.check(game, a, b, noise=noise)
    for discount in (0, 0.5, 0.9, 1):
        verdict = solvers.check(game, a, b, discount=discount, noise=noise)
        gains = gains_by_brute_force(game, a, b, discount=discount, noise=noise)
        assert (verdict.nash, verdict.subgame_perfect) == (gains[0].max() < 1e-9, np.max(gains) < 1e-9)
        assert verdict.payoffs == pytest.approx(
            solvers.exact_payoffs(game, a, b, discount=discount, noise=noise).payoffs
        )
        assert (
            verdict.deviation is None
            or min(abs(verdict.deviation.gain - gain) for gain in np.ravel(gains) if gain > 1e-9) < 1e-9
        )
        if discount < 1:
            assert verdict.nash == (discount in average.nash_discounts)
            assert verdict.subgame_perfect == (discount in average.subgame_perfect_discounts)


def test_a_hidden_state_leaves_only_what_bounds_decide():
    rng = np.random.default_rng(1)
    hidden = Machine.hidden_markov(rng.dirichlet([1, 1], 3), rng.dirichlet([1, 1, 1], (3, 2, 2)))
    assert solvers.check(AXELROD, hidden, "tft", discount=0.9).nash is False
    indifferent = solvers.check(Game([[1, 1], [1, 1]], [[2, 2], [2, 2]]), hidden, "tft", discount=0.9)
    assert (indifferent.nash, indifferent.subgame_perfect) == (True, None)
    with pytest.raises(arena.ArenaError, match="cannot be told"):
        _ = indifferent.nash_discounts


def test_the_check_command(cli, tmp_path):
    found = cli(
        "check", "grim", "tft", "--discount", "0.9", "--json", "--save-deviation", tmp_path / "d.machine"
    ).json
    assert (found["nash"], found["subgame_perfect"], found["nash_discounts"]) == (True, False, [["2/3", "1"]])
    assert found["deviation"]["gain"] == "8/5"
    assert solvers.equivalent(arena.read_machine(tmp_path / "d.machine"), "always-cooperate")
    assert "Subgame perfect: yes" in cli("check", "grim-any", "--game", LECTURE, "--discount", "1/6").out
    assert cli("check", "tft", "--discount", "90").code == 2
    assert cli("check", "grim", "--turns", 100, "--plot", tmp_path / "turns.svg").code == 0
    assert "over 100 turns" in arena.plot(solvers.check("pd", "grim", "grim", turns=100)).get_title()


def test_an_empty_set_of_discounts_does_not_read_as_undiscounted(cli):
    said = cli("check", "grim").out
    assert "it is Nash at discounts from 0.5 up; it is never subgame perfect." in said


def test_numbered_actions_are_not_taken_for_payoffs(cli):
    said = cli("check", "grim", "tft", "--game", "3,3 0,5; 5,0 1,1").out
    assert "After actions (1, 0), Column (tft) gains 2 a turn by playing action 0 instead of action 1" in said
    assert "Cooperation is taken to be actions (0, 0)" in said


@pytest.mark.parametrize("exact", [None, False])
@pytest.mark.parametrize("settings", [{"discount": 0.9}, {"discount": 1}, {"turns": 3}])
def test_rounded_chances_are_an_equilibrium_where_payoffs_cancel(settings, exact):
    a, b, c = 1.23457, 2.71829, 0.31417
    game = Game.zero_sum([[0, a, -b], [-a, 0, c], [b, -c, 0]])
    fair = Machine([np.array([c, b, a]) / (a + b + c)], [[[0]]])
    verdict = solvers.check(game, fair, fair, exact=exact, **settings)
    assert verdict.subgame_perfect
    if "discount" in settings:
        assert verdict.nash_discounts.intervals == ((0, 1),)


def test_a_discount_near_one_does_not_turn_a_gain_into_a_tie():
    coin = Machine([[2**-0.5, 1 - 2**-0.5]], [[[0]]])
    assert solvers.check(AXELROD, coin, coin, 1 - 1e-14).nash is False
    with pytest.raises(arena.ArenaError, match="cannot tell a gain from a tie"):
        solvers.check(AXELROD, "always-cooperate", "always-cooperate", 1 - 1e-12, exact=False)


def test_an_undecided_verdict_bounds_the_gain():
    game = Game(
        [[1, 0], [0, 1]], np.zeros((2, 2))
    )  # a guessing game, with too many states for the bounds to meet
    hidden = random_machine(np.random.default_rng(5), game, 1, 8, mixed=True, hidden=True)
    reply = solvers.best_response(game, hidden, 0.9)
    verdict = solvers.check(game, reply.strategy, hidden, 0.9)
    assert verdict.nash is None
    assert verdict.most_gain == pytest.approx(reply.upper - reply.value)
