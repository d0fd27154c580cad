import numpy as np

from arena.learners import ID3


def test_a_tree_fitted_on_booleans_reads_0_and_1_as_them():
    inputs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    tree = ID3().fit(inputs.astype(bool), [0, 0, 0, 1])
    assert tree.predict(inputs).tolist() == tree.predict(inputs.astype(bool)).tolist() == [0, 0, 0, 1]
