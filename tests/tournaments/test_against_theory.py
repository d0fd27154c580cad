"""Simulated means and their intervals, against Markov chains that are worked out independently."""

import numpy as np
import pytest
from support.chains import DILEMMA, machine_payoffs, mean_occupancy, memory_one_chain

import arena
from arena import Tournament, strategies

VECTORS = {
    "tft": (1, 0, 1, 0, 1),
    "pavlov": (1, 0, 0, 1, 1),
    "always-defect": (0,) * 5,
    "gtft": (1, 1 / 3, 1, 1 / 3, 1),
    "random": (0.5,) * 5,
    "suspicious-tft": (1, 0, 1, 0, 0),
    "alternator": (0, 0, 1, 1, 1),
}


def occupancies(names, noise, weights):
    chains = [[memory_one_chain(VECTORS[a], VECTORS[b], noise) for b in names] for a in names]
    return np.array([[mean_occupancy(*chain, weights) for chain in row] for row in chains])


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({"turns": 50}, np.ones(50)),
        ({"turns": 30, "discount": 0.8}, 0.8 ** np.arange(30)),
        ({"continuation": 0.9}, 0.9 ** np.arange(400)),
        ({"continuation": 0.9, "discount": 0.5}, 0.45 ** np.arange(100)),
    ],
    ids=["fixed", "discounted", "random length", "both"],
)
def test_memory_one_players(settings, weights):
    result = Tournament(VECTORS, noise=0.05, repetitions=20_000, seed=1, **settings).play()
    shares = occupancies(VECTORS, 0.05, weights)
    assert result.payoff_matrix.to_numpy() == pytest.approx(shares @ DILEMMA[0], abs=0.03)
    ranking = result.ranking.set_index("name").loc[list(VECTORS)]
    assert (abs(ranking.score - (shares @ DILEMMA[0]).mean(axis=1)) < ranking.high - ranking.low).all()
    if "discount" not in settings:
        assert result.cooperation.to_numpy() == pytest.approx(shares[..., :2].sum(axis=-1), abs=0.015)
        assert result.outcomes.loc["tft", "alternator"].to_numpy() == pytest.approx(shares[0, -1], abs=0.015)


@pytest.mark.parametrize("shape", [(2, 2), (3, 2)])
@pytest.mark.parametrize("states", [1, 2])
def test_hidden_markov_machines_in_random_games(shape, states):
    generator = np.random.default_rng(states)
    transitions, rewards = (
        generator.dirichlet([0.5] * states, (states, *shape)),
        generator.normal(size=(2, states, *shape)),
    )
    arrays = [
        (generator.dirichlet([0.5] * a, 2), generator.dirichlet([0.5] * 2, (2, a, b)))
        for a, b in (shape, shape[::-1])
    ]
    seats = [[strategies.Machine.hidden_markov(*each)] for each in arrays]
    game = arena.StochasticGame(transitions, rewards)
    result = Tournament(game=game, seats=seats, turns=12, noise=0.1, repetitions=50_000, seed=1).play()
    expected = machine_payoffs(arrays, transitions, rewards, 12, 0.1)
    assert (abs(result.ranking.score - expected) < result.ranking.high - result.ranking.low).all()
    assert result.ranking.score.to_numpy() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({"turns": 20, "repetitions": 10}, np.ones(20)),
        ({"continuation": 0.9, "repetitions": 80}, 0.9 ** np.arange(300)),
    ],
)
def test_intervals_cover_the_truth_95_times_in_100(settings, weights):
    names = ["gtft", "pavlov", "random"]
    truth = (occupancies(names, 0.1, weights) @ DILEMMA[0]).mean(axis=1)
    covered = []
    for seed in range(150):
        ranking = (
            Tournament(names, noise=0.1, seed=seed, workers=1, **settings).play().ranking.sort_values("name")
        )
        covered += list((ranking.low <= truth) & (truth <= ranking.high))
    assert 0.915 < np.mean(covered) < 0.98


def test_twins_tie_95_times_in_100_although_their_scores_are_opposed():
    settings = {"game": "rps", "turns": 5, "repetitions": 30, "self_play": False, "workers": 1}
    ties = [Tournament(["random"] * 2, seed=seed, **settings).play().ties.iloc[0, 1] for seed in range(300)]
    assert 0.91 < np.mean(ties) < 0.985
