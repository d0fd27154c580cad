"""The linear systems of Markov chains, solved to within rounding.

The factors of a chain that mixes well fill in, and iteration stalls on one that does not. So iteration is
tried first, alone and then with factors whose fill is capped, and whole factors come last.
"""

import contextlib
from typing import Any

import numpy as np
from scipy.sparse import linalg

from arena.core.arrays import Floats

_SMALL = 300
_STEPS = 60
_RESIDUAL = 32 * np.finfo(float).eps


def solve_sparse(matrix: Any, right: Floats) -> Floats:
    """Raises scipy's RuntimeError if `matrix` is singular."""
    found = None
    # With one successor for each state nothing fills in.
    if len(right) > _SMALL and right.ndim == 1 and matrix.nnz > 2 * len(right) + 1:
        found = _iterated(matrix, right, None)
        if found is None:
            with contextlib.suppress(RuntimeError):  # incomplete factors can be singular by themselves
                factors = linalg.spilu(matrix.tocsc(), drop_tol=1e-6, fill_factor=20, diag_pivot_thresh=0)
                found = _iterated(
                    matrix, right, linalg.LinearOperator(matrix.shape, factors.solve, dtype=float)
                )
    return np.asarray(linalg.splu(matrix.tocsc()).solve(right)) if found is None else found


def _iterated(matrix: Any, right: Floats, guide: Any) -> Floats | None:
    """Runs of BiCGSTAB on what is left over, or None once a run fails to gain a digit."""
    found, left, before = np.zeros(len(right)), right, np.inf
    with np.errstate(all="ignore"):
        while not (size := np.abs(left).max()) <= _RESIDUAL * np.abs(found).max() < np.inf:
            if not size < before / 10:
                return None
            found += size * linalg.bicgstab(matrix, left / size, rtol=1e-8, maxiter=_STEPS, M=guide)[0]
            left, before = right - matrix @ found, size
    return found
