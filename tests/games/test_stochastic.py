import numpy as np
import pytest
from scipy import sparse

import arena
from arena import StochasticGame


def random_arrays(seed=0):
    generator = np.random.default_rng(seed)
    transitions = generator.random((3, 2, 4, 3)) * (generator.random((3, 2, 4, 3)) < 0.5)
    transitions[..., 0] += 0.1
    return transitions / transitions.sum(axis=-1, keepdims=True), generator.random((2, 3, 2, 4))


@pytest.mark.parametrize("form", [np.asarray, lambda table: sparse.coo_array(table.reshape(-1, 3))])
def test_dense_and_sparse_transitions_are_the_same_game(form):
    transitions, rewards = random_arrays()
    game = StochasticGame(form(transitions), rewards)
    assert np.allclose(game.transition_matrix.toarray(), transitions.reshape(-1, 3))


def test_terminal_states_and_illegal_moves_need_no_transitions():
    transitions = [[0, 1], [0, 0], [0, 0], [0, 0]]
    game = StochasticGame.from_mdp(transitions, np.ones((2, 2)), terminal=[1], legal=[[1, 0], [0, 0]])
    assert game.transition_matrix.toarray().tolist() == [[0, 1], [1, 0], [0, 1], [0, 1]]
    assert game.rewards[0, 1].tolist() == [0, 0]


@pytest.mark.parametrize("row", [[0.5, 0.4, 0], [1.5, -0.5, 0]])
def test_chances_that_are_no_distribution_are_named(row):
    transitions, rewards = random_arrays()
    transitions[2, 1, 3] = row
    with pytest.raises(arena.ArenaError, match=r"state 2 after actions \[1, 3\]"):
        StochasticGame(transitions, rewards)


def test_symmetry_covers_the_transitions():
    commons = arena.get_game("commons")
    assert commons.is_symmetric
    transitions = commons.transition_matrix.toarray().reshape(2, 2, 2, 2)
    transitions[0, 0, 1] = [1, 0]
    assert not StochasticGame(transitions, commons.rewards).is_symmetric
