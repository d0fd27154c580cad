from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import Chance, Decision, GameTree, solvers
from arena.solvers.trees.reduction import count_plans

seeds = st.integers(0, 10**6)


def random_tree(seed, hidden):
    """Zero-sum. With `hidden`, players see only their own moves and some of the others'."""
    rng = np.random.default_rng(seed)

    def grow(depth, seen):
        if depth == 4 or rng.random() < 0.1 * depth:
            payoff = int(rng.integers(-3, 4))
            return payoff, -payoff
        mover, public = int(rng.integers(3)), not hidden or rng.random() < 0.3
        after = {
            move: grow(
                depth + 1,
                [(*own, mover, move) if public or p == mover else own for p, own in enumerate(seen)],
            )
            for move in "ab"
        }
        if mover == 2:
            return Chance({"a": ("1/3", after["a"]), "b": ("2/3", after["b"])})
        return Decision(mover, after, seen[mover])

    return GameTree(grow(0, [(), ()]))


def with_behaviour_as_chance(solution, player, index=0):
    """The tree as the other player faces it."""
    tree = solution.tree
    node = tree.nodes[index]
    after = [with_behaviour_as_chance(solution, player, child) for child in tree.children[index]]
    place = None if node.information_set is None else tree.information_sets[node.information_set]
    if place and place.seat != player:
        return Decision(place.seat, dict(zip(node.moves, after, strict=True)), place.name)
    chances = solution.behaviour[node.information_set] if place else node.chances
    return (
        Chance({m: pair for m, *pair in zip(node.moves, chances, after, strict=True)})
        if after
        else node.payoffs
    )


def test_mini_poker_as_in_the_lectures():
    assert solvers.strategic_form("mini-poker").exact[0].tolist() == [[-5, 5], [10, -5]]
    found = solvers.sequence_form("mini-poker")
    assert found.value == solvers.minimax("mini-poker").value == 1
    assert found.strategies[0]["red"]["Resign"] == F(3, 5) and found.strategies[1]["A holds"]["Resign"] == F(
        2, 5
    )


def test_kuhn_poker_as_kuhn_solved_it():
    found = solvers.sequence_form("kuhn-poker")
    first, second = found.strategies
    bluff = first["J"]["Bet"]
    assert found.value == F(-1, 18) and solvers.strategic_form("kuhn-poker").shape == (27, 64)
    assert (first["K"]["Bet"], first["Q, facing a bet"]["Call"]) == (3 * bluff, bluff + F(1, 3))
    assert second["J, after a check"]["Bet"] == second["Q, facing a bet"]["Call"] == F(1, 3)


def test_floats_agree_with_fractions():
    rounded = solvers.sequence_form("kuhn-poker(cards=9)", exact=False)
    assert rounded.value == pytest.approx(float(solvers.sequence_form("kuhn-poker(cards=9)").value))
    assert rounded.gap < 1e-9


@given(seeds)
def test_sequence_form_strategies_cannot_be_exploited(seed):
    tree = random_tree(seed, hidden=True)
    found, matrix = solvers.sequence_form(tree), solvers.strategic_form(tree)
    assert found.value == solvers.minimax(matrix).value and list(matrix.shape) == count_plans(tree)
    for player in (0, 1):
        faced = solvers.strategic_form(GameTree(with_behaviour_as_chance(found, player)))
        assert faced.exact[player].min() == found.payoffs[player]


@given(seeds)
def test_backward_induction_finds_the_value(seed):
    tree = random_tree(seed, hidden=False)
    assert solvers.backward_induction(tree).value == solvers.sequence_form(tree).value


def test_a_long_centipede_unravels():
    subtree = (1000, 1000)
    for turn in reversed(range(1000)):
        subtree = Decision(turn % 2, {"Take": (turn + 2, turn - 1)[:: 1 - 2 * (turn % 2)], "Pass": subtree})
    found = solvers.backward_induction(GameTree(subtree))
    assert found.payoffs == (2, -1) and set(found.behaviour) == {(1, 0)} and "the only" in str(found)
    with pytest.raises(arena.ArenaError, match="1,000 moves deep"):
        GameTree(Decision(0, {"Wait": subtree}))


def test_a_forgetful_player_has_plans_but_no_sequence_form():
    second = Decision(0, {"Exit": (4, -4), "Go on": (1, -1)}, "a junction")
    driver = GameTree(Decision(0, {"Exit": (0, 0), "Go on": second}, "a junction"))
    assert not driver.perfect_recall and solvers.strategic_form(driver).exact[0].tolist() == [[0], [1]]
    with pytest.raises(arena.ArenaError, match="perfect recall"):
        solvers.sequence_form(driver)


def test_moves_of_one_information_set_may_come_in_any_order():
    heads, tails = {"H": (1, -1), "T": (-1, 1)}, {"T": (1, -1), "H": (-1, 1)}
    tree = GameTree(Decision(0, {"H": Decision(1, heads, "blind"), "T": Decision(1, tails, "blind")}))
    assert solvers.strategic_form(tree).exact[0].tolist() == [[1, -1], [-1, 1]]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: GameTree(Chance({"a": (0.5, (1, 1)), "b": (0.4, (0, 0))})), "sum to 1"),
        (lambda: GameTree(Chance({"a": 1}), players=["A"]), "chance, what follows"),
        (lambda: GameTree(Decision(0, {"a": (1, 1), "b": (1, 1, 1)})), "after b: give .* 2 payoffs"),
        (lambda: GameTree(Decision(2, {"a": (1, 1)})), "the player is 2"),
        (lambda: GameTree(Decision(0, {})), "no moves"),
        (lambda: GameTree(Decision(0, {"a": Decision(0, {"b": (1, 1)}, "x")}, "x")), "same information"),
        (lambda: solvers.backward_induction("kuhn-poker"), "hidden information"),
        (lambda: solvers.sequence_form("chicken"), "needs a game tree"),
        (lambda: solvers.strategic_form("kuhn-poker(cards=40)"), "beyond the limits"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(arena.ArenaError, match=words):
        call()
