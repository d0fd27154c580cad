import numpy as np
import pytest
from scipy import sparse

from arena.solvers.sparse_systems import solve_sparse


@pytest.mark.parametrize("size", [50, 3000])
@pytest.mark.parametrize("discount", [0.9, 0.9999])
@pytest.mark.parametrize("chances", [[1], [0.5, 0.5], [0.95, 0.05], [0.999, 0.001]])
def test_planted_values_are_recovered_however_the_chain_mixes(size, discount, chances):
    rng = np.random.default_rng(size)
    rows = np.repeat(np.arange(size), len(chances))
    chain = sparse.csr_array(
        (np.tile(chances, size), (rows, rng.integers(size, size=len(rows)))), (size, size)
    )
    system, values = sparse.eye_array(size) - discount * chain, rng.random(size)
    assert solve_sparse(system, system @ values) == pytest.approx(values, abs=1e-13 / (1 - discount))
    assert not solve_sparse(system, np.zeros(size)).any()


def test_a_singular_system_is_refused():
    with pytest.raises(RuntimeError, match="singular"):
        solve_sparse(sparse.csr_array(np.ones((400, 400))), np.arange(400.0))
