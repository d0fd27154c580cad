"""Exact fixation on a small graph, from the chain over every placing of the mutants."""

import numpy as np

from arena.core.arrays import Bools, Floats
from arena.core.errors import InputError
from arena.tournaments.evolution.chains import Fixation, absorption, log_sum
from arena.tournaments.evolution.networks import Network
from arena.tournaments.evolution.selection import BIRTH_DEATH, FERMI, WRIGHT_FISHER, Selection

MAX_EXACT_NODES = 12


def fate_on_graph(
    payoffs: Floats, selection: Selection, network: Network, mutant: int, resident: int
) -> Fixation:
    """The fate of a mutant that appears on a node chosen uniformly."""
    size = network.size
    if size > MAX_EXACT_NODES:
        raise InputError(
            f"the graph has {size:,} nodes, and exact fixation is limited to {MAX_EXACT_NODES}; use simulate_fixation"
        )
    # In order of the number of mutants, which keeps the chain close to its diagonal.
    states = np.argsort(np.bitwise_count(np.arange(2**size)), kind="stable")
    mutated: Bools = (states[:, None] >> np.arange(size)) & 1 == 1
    strategies = np.where(mutated, mutant, resident)
    earned = (payoffs[strategies[:, :, None], strategies[:, None]] * network.matches.toarray()).sum(axis=2)
    copying = _log_copying(selection, network, selection.logs(earned * network.scales))
    unlike = mutated[:, :, None] != mutated[:, None]
    flips = log_sum(np.where(unlike, copying, -np.inf))
    if selection.code == WRIGHT_FISHER:
        stays = log_sum(np.where(unlike, -np.inf, copying))
        chain = np.zeros((len(states), len(states)))
        for node, column in enumerate(mutated.T):
            chain += np.where(column[:, None] != column, flips[:, node, None], stays[:, node, None])
    else:
        chain = np.full((len(states), len(states)), -np.inf)
        np.put_along_axis(chain, np.argsort(states)[states[:, None] ^ (1 << np.arange(size))], flips, axis=1)
    return absorption(chain, np.where(mutated.sum(axis=1) == 1, -np.log(size), -np.inf))


def _log_copying(selection: Selection, network: Network, fitness: Floats) -> Floats:
    """[state, v, u]: the log chance that a step gives v the strategy of u. `fitness` is in logarithms."""
    with np.errstate(divide="ignore"):
        weights = np.log(network.candidates(selection.code).toarray())
    if selection.code == BIRTH_DEATH:
        return _normalised(fitness)[:, None] + _normalised(weights).T
    if selection.code == FERMI:
        chosen = _normalised(weights) - np.logaddexp(0, fitness[:, :, None] - fitness[:, None])
    else:
        chosen = _normalised(weights + fitness[:, None])
    return chosen if selection.code == WRIGHT_FISHER else chosen - np.log(network.size)


def _normalised(logs: Floats) -> Floats:
    totals = log_sum(logs)[..., None]
    return logs - np.where(np.isfinite(totals), totals, 0)
