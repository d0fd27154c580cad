"""Long-run visits of a chain that is too large to hold as a dense matrix."""

from typing import Any

import numpy as np
from scipy import sparse

from arena.core.arrays import Bools, Floats
from arena.core.errors import SolverError
from arena.solvers.repeated.chains import Chain
from arena.solvers.repeated.occupancy import settle

MAX_CORE_NODES = 6000
_SMALL_CORE = 300
_MAX_ENTRIES = 20_000_000


def sparse_visits(chain: Chain, size: int, factor: float, who: str) -> Floats:
    """State reduction as in `settle`, taking out many unconnected nodes at once until a dense core is left."""
    edges = chain.offsets[size]
    rates: Any = sparse.csr_array(
        (chain.chances[:edges] * factor, chain.heads[:edges], chain.offsets[: size + 1]),
        (size, size),
        copy=True,
    )
    rates = _off_diagonal(
        rates + sparse.csr_array(np.full((size, 1), 1 - factor)) @ sparse.eye_array(1, size)
    )
    holding, steps = np.r_[0.0, np.ones(size - 1)], []
    while len(holding) > _SMALL_CORE and rates.nnz < min(len(holding) ** 2 / 50, _MAX_ENTRIES):
        out = _unconnected_nodes(rates)
        if not out.any():
            break
        leaving, kept = rates[out][:, ~out], rates[~out]
        via = kept[:, out] @ sparse.diags_array(1 / leaving.sum(axis=1))
        rates, holding = _off_diagonal(kept[:, ~out] + via @ leaving), holding[~out] + via @ holding[out]
        steps.append((out, via))
    core = len(holding)
    if core > MAX_CORE_NODES:
        raise SolverError(
            f"{who} reach {size - 1:,} joint states, of which {core:,} are too entangled to take apart "
            f"(the limit is {MAX_CORE_NODES:,}); give a number of turns or a lower discount"
        )
    visits = np.empty(core)
    settle(rates.toarray().ravel(), core, holding, visits, np.empty(2 * core, np.int64), np.empty(core))
    for out, via in reversed(steps):
        fuller = np.empty(len(out))
        fuller[~out], fuller[out] = visits, visits @ via
        visits = fuller
    if not np.isfinite(visits).all():
        raise SolverError("some states are rarer than floating point can hold; give more noise or a discount")
    return visits


def _off_diagonal(rates: Any) -> Any:
    entries = rates.tocoo()
    keep = (entries.row != entries.col) & (entries.data > 0)
    return sparse.csr_array((entries.data[keep], (entries.row[keep], entries.col[keep])), rates.shape)


def _unconnected_nodes(rates: Any) -> Bools:
    """Nodes that cause less fill-in than all their neighbours, and no more than is typical."""
    entries, size = rates.tocoo(), rates.shape[0]
    leaving = np.diff(rates.indptr)
    fill = leaving * np.bincount(entries.col, minlength=size) + np.random.default_rng(0).random(size)
    fill[0] = fill[leaving == 0] = np.inf
    out: Bools = np.isfinite(fill) & (fill <= np.sort(fill)[size // 2])
    out[np.where(fill[entries.row] < fill[entries.col], entries.col, entries.row)] = False
    return out
