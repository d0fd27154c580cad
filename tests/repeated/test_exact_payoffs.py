from fractions import Fraction

import numpy as np
import pytest
from support.random_machines import random_game, random_machine

import arena
from arena import solvers, strategies
from arena.solvers.repeated.occupancy import memory_one_payoffs
from arena.solvers.repeated.pairings import Pairings
from arena.strategies import Machine
from arena.tournaments.estimates import pairing_scores
from arena.tournaments.exact import ExactPlay

PD = "prisoners-dilemma"
EXTORTER = strategies.memory_one("11/13", "1/2", "7/26", 0)


def dense_chain(game, a, b, noise):
    """The start, the transitions and the payoffs, straight from the definition."""
    forms = []
    for machine in (a, b):
        count = machine.play.shape[1]
        slips = np.where(np.eye(count), 1 - noise, noise / (count - 1))
        targets, chances = machine.branches
        moves = (np.eye(machine.state_count)[targets] * chances[..., None]).sum(axis=(3, 4))
        forms += [machine.play @ slips, moves]
    size = a.state_count * b.state_count
    step = np.einsum("sa,sabu,tb,tbav->stuv", *forms).reshape(size, size)
    paid = np.einsum("sa,tb,pab->stp", forms[0], forms[2], game.payoffs).reshape(size, 2)
    return np.outer(a.start, b.start).ravel(), step, paid


@pytest.mark.parametrize("seed", range(40))
def test_every_horizon_agrees_with_dense_linear_algebra(seed):
    rng = np.random.default_rng(seed)
    game, noise = random_game(rng), [0, 0, 0.1][seed % 3]
    a, b = (
        random_machine(rng, game, seat, rng.integers(1, 12), mixed=seed % 4 == 1, hidden=seed % 5 == 0)
        for seat in (0, 1)
    )
    start, step, paid = dense_chain(game, a, b, noise)
    for turns, discount in [(1, 1), (7, 0.5), (300, 1), (300, 0.99), (5, 0)]:
        now, total = start, 0
        for turn in range(turns):
            now, total = now @ step, total + discount**turn * now
        found = solvers.exact_payoffs(game, a, b, turns=turns, discount=discount, noise=noise)
        assert found.payoffs == pytest.approx(total @ paid / total.sum(), abs=1e-11)
    for discount in (0, 0.3, 0.99):
        expected = (1 - discount) * start @ np.linalg.solve(np.eye(len(step)) - discount * step, paid)
        assert solvers.exact_payoffs(game, a, b, discount=discount, noise=noise).payoffs == pytest.approx(
            expected
        )
    lazy = (np.eye(len(step)) + step) / 2
    for _ in range(40):
        lazy = lazy @ lazy
        lazy /= lazy.sum(axis=1, keepdims=True)
    for turns in (None, 10**15):
        found = solvers.exact_payoffs(game, a, b, noise=noise, turns=turns)
        assert found.payoffs == pytest.approx(start @ lazy @ paid, abs=1e-9)


@pytest.mark.parametrize(
    ("a", "b", "noise", "expected"),
    [
        (EXTORTER, "always-cooperate", 0, (41 / 11, 21 / 11)),
        (EXTORTER, "random", 0, (2.5625, 1.5208)),
        (EXTORTER, "pavlov", 0, (2.3636, 1.4545)),
        (EXTORTER, "always-defect", 0, (1, 1)),
        ("memory-one(8/9, 1/2, 1/3, 0)", "always-cooperate", 0, (3.5, 2.25)),
        ("memory-one(1, 1/8, 1, 1/4)", "always-defect", 0, (7 / 9, 17 / 9)),
        ("tft", "tft", 0.01, (2.25, 2.25)),
        ("gtft", "gtft", 0.01, (2.9703, 2.9703)),
        ("pavlov", "always-cooperate", 0.01, (3.965, 1.515)),
        ("tft", "suspicious-tft", 0, (2.5, 2.5)),
    ],
)
def test_known_long_run_payoffs(a, b, noise, expected):
    assert solvers.exact_payoffs(PD, a, b, noise=noise).payoffs == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("seed", range(5))
def test_press_and_dyson_lines_hold_against_any_machine(seed):
    other = random_machine(np.random.default_rng(seed), arena.get_game(PD), 1, 6, mixed=True, hidden=True)
    mine, theirs = solvers.exact_payoffs(PD, EXTORTER, other).payoffs
    assert mine - 1 == pytest.approx(3 * (theirs - 1))
    assert solvers.exact_payoffs(PD, "memory-one(2/3, 0, 2/3, 1/3)", other).payoffs[1] == pytest.approx(2)


@pytest.mark.parametrize("noise", [1e-9, 1e-18, 1e-100])
def test_tiny_noise_loses_no_accuracy(noise):
    assert solvers.exact_payoffs(PD, "tft", "tft", noise=noise).payoffs == pytest.approx(
        (2.25, 2.25), rel=1e-14
    )
    assert solvers.exact_payoffs(PD, "grim", "grim", noise=noise).outcomes[0, 0] == pytest.approx(
        noise**2, rel=1e-12, abs=0
    )


@pytest.mark.parametrize("discount", [1, Fraction(99999999, 10**8)])
def test_a_chain_too_large_to_be_dense(discount):
    """A counter that changes nothing multiplies the states of tit for tat by 1,500."""
    count = np.arange(3000)
    following = (count // 2 + 1) % 1500 * 2
    padded = Machine(np.eye(2)[count % 2], np.stack([following, following + 1], axis=1)[:, None])
    settings = {"noise": 1e-12, "discount": discount}
    expected = solvers.exact_payoffs(PD, "tft", "tit-for-two-tats", **settings).outcomes
    found = solvers.exact_payoffs(PD, padded, "tit-for-two-tats", **settings).outcomes
    assert found == pytest.approx(expected, rel=1e-9, abs=0)


def ending_game():
    rng = np.random.default_rng(0)
    transitions = rng.dirichlet(np.ones(3), size=(3, 2, 2))
    return arena.StochasticGame(transitions, rng.random((2, 3, 2, 2)), start=[0.3, 0.7, 0], terminal=[2])


WATCHER = Machine(
    [[[1, 0], [0.5, 0.5], [1, 0]], [[0, 1], [0.2, 0.8], [1, 0]]], [[[[0, 1, 0]]], [[[1, 0, 1]]]], "watcher"
)


@pytest.mark.parametrize(
    ("game", "extra", "settings"),
    [
        (PD, [], {"turns": 20, "discount": 0.8}),
        ("bach-or-stravinsky", [], {"continuation": 0.9, "discount": 0.9}),
        ("commons(recovery=0.5)", [], {"turns": 20}),
        ("public-goods", [], {"turns": 20}),
        (ending_game(), [WATCHER], {"turns": 9}),
        (ending_game(), [WATCHER], {"continuation": 0.8, "restart": True}),
    ],
)
def test_exact_tallies_are_what_simulation_tends_to(game, extra, settings):
    roster = ["tft", "pavlov", "random", "grim", *extra]
    tournament = arena.Tournament(roster, game, noise=0.05, repetitions=20_000, seed=1, workers=1, **settings)
    simulated = tournament.play().tallies
    exact = ExactPlay(tournament.schedule, tournament.game, tournament.conditions).tallies()
    assert pairing_scores(exact) == pytest.approx(pairing_scores(simulated), abs=0.03)
    assert exact.outcomes == pytest.approx(simulated.outcomes / simulated.outcomes.sum(1)[:, None], abs=0.015)


def test_an_interrupted_exact_tournament_begins_no_more_large_pairs(monkeypatch):
    rng, begun = np.random.default_rng(0), []
    roster = [
        Machine(rng.dirichlet([1, 1], 45), rng.integers(45, size=(45, 2, 2)), f"m{n}") for n in range(8)
    ]

    def interrupted(*arguments):
        begun.append(1)
        raise KeyboardInterrupt

    solve = Pairings._solve

    def first_part_is_interrupted(self, seatings, *rest):
        if np.array_equal(seatings[0], self._seatings[0]):
            raise KeyboardInterrupt
        rest[-1].wait(5)  # until the interrupt has arrived
        solve(self, seatings, *rest)

    monkeypatch.setattr(Pairings, "_solve", first_part_is_interrupted)
    monkeypatch.setattr(Pairings, "_large_visits", interrupted)
    with pytest.raises(KeyboardInterrupt):
        arena.Tournament(roster, noise=0.05, long_run=True, workers=2).play()
    assert not begun


def test_a_pair_that_is_too_entangled_is_named():
    rng = np.random.default_rng(0)
    pair = [Machine(rng.dirichlet([1, 1], 200), rng.integers(200, size=(200, 2, 2)), name) for name in "ab"]
    with pytest.raises(arena.ArenaError, match="a and b reach .* too entangled"):
        solvers.exact_payoffs(PD, *pair)


@pytest.mark.parametrize("settings", [{"exact": True}, {"long_run": True}])
def test_workers_change_no_bit_of_an_exact_tournament(settings):
    rng = np.random.default_rng(0)
    roster = [
        Machine(rng.dirichlet([1, 1], states), rng.integers(states, size=(states, 2, 2)), f"m{states}")
        for states in range(1, 16)
    ]
    one, three = (arena.Tournament(roster, noise=0.02, workers=count, **settings).play() for count in (1, 3))
    assert np.array_equal(pairing_scores(one.tallies), pairing_scores(three.tallies))


@pytest.mark.parametrize("game", [PD, "bach-or-stravinsky"])
def test_the_matrix_and_the_memory_one_kernel_agree(game):
    chances = np.random.default_rng(0).choice([0, 1, 1, 0, 0.3], size=(12, 5))
    stage = arena.get_game(game).payoffs.reshape(2, 4).copy()
    for noise in (0.0, 0.02):
        matrix = solvers.exact_payoff_matrix(
            game, [strategies.memory_one(*row) for row in chances], noise=noise
        )
        expected = [[memory_one_payoffs(a, b, stage, noise) for b in chances] for a in chances]
        assert np.moveaxis(matrix, 0, -1) == pytest.approx(np.array(expected))


def test_players_that_are_not_machines_are_named():
    class Moody:
        def act(self, view):
            return 0

    with pytest.raises(arena.ArenaError, match="(?i)moody is not a machine"):
        solvers.exact_payoffs(PD, "tft", Moody())
