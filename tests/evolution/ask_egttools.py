"""Writes `egttools_answers.json`. EGTtools has no build for a Python that arena runs on, so run this on 3.12."""

import json
from importlib.metadata import version
from pathlib import Path

import egttools
import numpy as np


def population(seed, strategies, size):
    """The game comes too, since the population does not keep it alive."""
    payoffs = np.random.default_rng(seed).uniform(-2, 2, (strategies, strategies))
    game = egttools.games.Matrix2PlayerGameHolder(strategies, payoffs)
    return payoffs, game, egttools.analytical.PairwiseComparison(size, game)


def rare_mutation(size, selection):
    payoffs, _game, peer = population(size, 4, size)
    transitions, fixation = peer.calculate_transition_and_fixation_matrix_sml(selection)
    stationary = egttools.utils.calculate_stationary_distribution(transitions.T)
    return {
        "payoffs": payoffs,
        "size": size,
        "selection": selection,
        "fixation": fixation,
        "stationary": stationary,
    }


def frequent_mutation(size, mutation):
    payoffs, _game, peer = population(1, 3, size)
    chain = peer.calculate_transition_matrix(1.0, mutation).toarray()
    states = np.array([egttools.sample_simplex(index, size, 3) for index in range(len(chain))])
    shares = np.linalg.matrix_power(chain, 2**16)[0] @ states / size
    return {"payoffs": payoffs, "size": size, "mutation": mutation, "shares": shares}


answers = {
    "source": f"EGTtools {version('egttools')}",
    "rare mutation": [rare_mutation(*case) for case in [(10, 0.5), (50, 0.1), (100, 0.02)]],
    "frequent mutation": frequent_mutation(8, 0.1),
}
Path(__file__).with_name("egttools_answers.json").write_text(
    json.dumps(answers, default=np.ndarray.tolist) + "\n"
)
