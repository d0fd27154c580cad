import tracemalloc
from fractions import Fraction as F

import numpy as np
import pytest
from support.random_machines import random_game, random_machine

import arena
from arena import solvers, strategies
from arena.strategies import Machine

PD = "prisoners-dilemma"


def opening(machine, game=PD):
    return "".join(
        "CD"[move] for move in arena.Match(machine, "tft", game=game, turns=4).play().actions[:, 0]
    )


def test_alternating_is_best_against_tft_in_the_middle():
    reply = solvers.best_response(PD, "tft", discount=0.9)
    assert (reply.value, reply.switches) == (3, (F(1, 4), F(2, 3)))
    assert [opening(regime.strategy) for regime in reply.regimes] == ["DDDD", "DCDC", "CCCC"]


def test_in_the_lecture_making_peace_pays_later_than_keeping_it():
    reply = solvers.best_response("lecture-dilemma", "tft", discount=0.1)
    assert (reply.value, reply.switches) == (F(-6, 10), (F(1, 6),))
    assert [regime.high for regime in reply.regimes] == [F(1, 6), F(3, 8), 1]


def test_the_reply_enters_a_tournament_and_defects_on_a_known_last_round():
    reply = solvers.best_response(PD, "tft", turns=4)
    assert (opening(reply.strategy), reply.value) == ("CCCD", F(14, 4))
    table = arena.Tournament([reply.strategy, "tft"], turns=4, workers=1).play().payoff_matrix
    assert table.loc["best-response(tft)", "tft"] == 3.5


def test_the_respond_command(cli, tmp_path):
    found = cli("respond", "tft", "--discount", "1/2", "--save", tmp_path / "r.machine", "--json").json
    assert found["value"] == "10/3"
    assert [(span["high"], span["play"]) for span in found["ranges"]] == [
        ("1/4", "(Defect, Cooperate), then (Defect, Defect) for ever"),
        ("2/3", "a cycle of (Defect, Cooperate), then (Cooperate, Defect)"),
        ("1", "(Cooperate, Cooperate) for ever"),
    ]
    assert opening(arena.read_machine(tmp_path / "r.machine")) == "DCDC"
    assert "9 times, then (Cooperate, Defect)." in cli("respond", "grim", "--turns", 10, "--seat", 1).out
    assert "Defect against a move that is left to chance" in cli("respond", "random").out
    assert cli("respond", "tft", "--save", tmp_path / "mine.py").code == 2


def test_an_extorter_is_best_met_by_cooperating():
    assert solvers.best_response(PD, strategies.memory_one("11/13", "1/2", "7/26", 0)).value == F(21, 11)


@pytest.mark.parametrize("seed", range(36))
def test_no_machine_beats_the_best_response(seed):
    rng = np.random.default_rng(seed)
    game, seat = random_game(rng), seed % 2
    settings = {
        "noise": [0, 0.05][seed // 18],
        **[{"discount": 0.9}, {}, {"turns": 6, "discount": 0.8}][seed % 3],
    }
    opponent = random_machine(
        rng, game, 1 - seat, 3 if seed % 7 == 0 else 5, mixed=seed % 4 < 2, hidden=seed % 7 == 0
    )
    reply = solvers.best_response(game, opponent, seat=seat, **settings)
    rivals = [reply.strategy, *(random_machine(rng, game, seat, rng.integers(1, 4)) for _ in range(60))]
    earned = solvers.exact_payoff_matrix(game, *(rivals, [opponent])[:: -1 if seat else 1], **settings)[
        seat
    ].ravel()
    assert earned[0] == pytest.approx(float(reply.value))
    assert earned.max() <= reply.upper + 1e-9
    if reply.complete:
        assert solvers.best_response(
            game, opponent, seat=seat, exact=False, **settings
        ).value == pytest.approx(earned[0])


@pytest.mark.parametrize("seed", range(8))
def test_each_regime_is_best_throughout(seed):
    rng = np.random.default_rng(seed)
    game = random_game(rng, high=20)
    opponent = random_machine(rng, game, 1, 6, mixed=seed % 2)
    for regime in solvers.best_response(game, opponent).regimes:
        for discount in np.linspace(float(regime.low), min(float(regime.high), 0.9999), 3):
            earned = solvers.exact_payoffs(game, regime.strategy, opponent, discount=discount).payoffs[0]
            assert earned == pytest.approx(
                float(solvers.best_response(game, opponent, discount=discount).value)
            )


def test_a_hidden_coin_is_not_read():
    """It draws heads or tails a turn early, in secret. One who saw its state would always win."""
    coin = Machine.hidden_markov(np.eye(2), np.full((2, 1, 1, 2), 0.5), start=[0.5, 0.5])
    reply = solvers.best_response("matching-pennies", coin, discount=0.9)
    assert (reply.hidden, reply.value, reply.upper) == (True, 0, 0)


def test_bounds_hold_the_value_of_searching_every_history():
    rng = np.random.default_rng(3)
    play, moves = rng.dirichlet([0.5, 0.5], 3), rng.dirichlet([0.3] * 3, (3, 2, 2))
    table = arena.get_game("matching-pennies").payoffs[0]

    def search(weights, turns):
        return turns and max(
            sum(
                weights @ play[:, b] * table[a, b] + search(weights * play[:, b] @ moves[:, b, a], turns - 1)
                for b in (0, 1)
            )
            for a in (0, 1)
        )

    reply = solvers.best_response("matching-pennies", Machine.hidden_markov(play, moves), turns=7)
    assert "cannot be told from the moves" in str(reply)
    assert reply.value - 1e-9 <= search(np.eye(3)[0], 7) / 7 <= reply.upper + 1e-9
    assert reply.upper - reply.value < 0.002


@pytest.mark.slow
@pytest.mark.parametrize("discount", [0.95, 1])
def test_ten_thousand_states_in_sparse_memory(discount):
    rng = np.random.default_rng(0)
    opponent = Machine(rng.dirichlet([1, 1], 10_000), rng.integers(10_000, size=(10_000, 2, 2)))
    solvers.best_response(PD, Machine(opponent.play[:500], opponent.next_state[:500] % 500))  # imports
    tracemalloc.start()
    reply = solvers.best_response(PD, opponent, discount=discount)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    settings = {"discount": discount} if discount < 1 else {"turns": 3000}
    earned = solvers.exact_payoffs(PD, reply.strategy, opponent, **settings).payoffs[0]
    assert earned == pytest.approx(reply.value, abs=1e-9 if discount < 1 else 5e-3)


@pytest.mark.parametrize("discount", [0.999, 1])
def test_a_reward_at_the_end_of_a_long_chain_is_found(discount):
    """It defects until it has seen 500 cooperations running, and cooperates while they last."""
    following = np.stack([np.minimum(np.arange(501) + 1, 500), np.zeros(501)], axis=1)[:, None]
    reply = solvers.best_response(PD, Machine(np.eye(2)[[1] * 500 + [0]], following), discount=discount)
    assert reply.value == pytest.approx(3 * discount**500)
