import itertools

import numpy as np
import pytest
from support.random_machines import random_game, random_machine

import arena
from arena import C, D, solvers, strategies
from arena.plots.dispatch import save_plot
from arena.strategies import Machine


@pytest.mark.parametrize("seed", range(20))
def test_minimising_keeps_the_strategy_and_leaves_no_twins(seed):
    rng = np.random.default_rng(seed)
    game, seat = random_game(rng), seed % 2
    core = random_machine(rng, game, seat, 4)
    copies = np.tile(core.next_state, (3, 1, 1))
    bloated = Machine(np.tile(core.play, (3, 1)), copies + 4 * rng.integers(3, size=copies.shape))
    small = solvers.minimise(bloated)
    assert solvers.equivalent(small, core, game, seat)
    assert np.array_equal(small.next_state, solvers.minimise(core).next_state)
    for pair in itertools.combinations(range(small.state_count), 2):
        assert not solvers.equivalent(
            *(Machine(small.play, small.next_state, start=s) for s in pair), game, seat
        )


def test_a_long_counter_is_minimised():
    assert solvers.minimise(strategies.cycle(("C" * 4999 + "D") * 2)).state_count == 5000


def test_the_twins_differ_only_after_their_own_slips():
    assert solvers.first_difference("grim", "grim-any") == ((D, C),)
    assert solvers.first_difference("pavlov", "pavlov-machine", seat=1) == ((C, D),)
    assert solvers.first_difference("tft", "suspicious-tft") == ()
    assert solvers.equivalent("tft", "memory-one(1, 0, 1, 0)", "commons")


def test_random_play_and_random_transitions_can_be_the_same_strategy():
    def forgiving(chance):
        return Machine.hidden_markov(np.eye(2), [[[[1, 0], [chance, 1 - chance]]]] * 2)

    assert solvers.equivalent(forgiving(1 / 3), "gtft")
    assert solvers.first_difference(forgiving(0.3), "gtft") == ((C, D),)
    assert (
        solvers.check("pd", forgiving(1 / 3), "gtft").nash_discounts
        == solvers.check("pd", "gtft", "gtft").nash_discounts
    )
    twins = Machine.hidden_markov([[1, 0]] * 3, np.random.default_rng(0).dirichlet([1] * 3, (3, 2, 2)))
    assert solvers.minimise(twins).state_count == 1


def test_machines_from_rules():
    @arena.strategy(compile=False)
    def generous(view):
        return C if view.turn == 0 or view.theirs[-1] == C or view.random() < 0.25 else D

    assert solvers.equivalent(solvers.machine_from_rule(generous, 2), "gtft(0.25)", "cournot")
    two_tats = solvers.machine_from_rule(lambda mine, theirs: D if theirs == (D, D) else C, 2)
    assert solvers.equivalent(two_tats, "tit-for-two-tats")
    beat_last = solvers.machine_from_rule(
        lambda mine, theirs: (theirs[0] + 1) % 3 if theirs else [1 / 3] * 3, 1, "rps"
    )
    assert solvers.best_response("rps", beat_last).value == 1


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda view: int(view.their_defections > 3), "more than the last 2 turns"),
        (lambda view: int(view.turn == 199), "on turn 200"),
        (lambda view: int(view.memory[0]), "view.memory"),
        (lambda view: int(2 * view.random()), "only compare"),
        (lambda view: 2, "an action from 0 to 1"),
    ],
)
def test_rules_that_are_not_machines_are_refused(rule, message):
    with pytest.raises(arena.ArenaError, match=message):
        solvers.machine_from_rule(arena.strategy(rule, compile=False), 2)


def test_the_state_graph_holds_every_transition():
    graph = solvers.state_graph("pavlov")
    assert dict(graph.nodes(data="label")) == {0: "C", 1: "D"}
    assert [graph.edges[0, target]["label"] for target in (0, 1)] == ["C/C, D/D", "C/D, D/C"]


def test_each_result_has_a_figure(tmp_path):
    results = [
        strategies.get("gtft"),
        solvers.best_response("pd", "tft", discount=0.5),
        solvers.check("donation", "tft", "tft"),
        solvers.exact_payoffs("pd", "tft", "random"),
        solvers.equilibrium_payoffs("pd", 0.3),
        solvers.littman_stone("pd"),
    ]
    for result in results:
        save_plot(result, tmp_path / "figure.svg")
        assert "<path" in (tmp_path / "figure.svg").read_text()
