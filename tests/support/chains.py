"""Expected payoffs from plain Markov chains, written without the engine or the solvers."""

import itertools

import numpy as np

DILEMMA = np.array([[3, 0, 5, 1], [3, 5, 0, 1]], dtype=float)


def memory_one_chain(first, second, noise):
    """The first-turn distribution and the transitions over CC, CD, DC, DD. Each player is (cc, cd, dc, dd, first)."""
    p, q = (np.array(player) * (1 - 2 * noise) + noise for player in (first, second))
    q = q[[0, 2, 1, 3, 4]]
    rows = np.stack([p * q, p * (1 - q), (1 - p) * q, (1 - p) * (1 - q)], axis=1)
    return rows[4], rows[:4]


def mean_occupancy(start, transitions, weights):
    total, now = 0, np.asarray(start, dtype=float)
    for weight in weights:
        total, now = total + weight * now, now @ transitions
    return total / np.sum(weights)


def machine_payoffs(players, transitions, rewards, turns, noise):
    """Mean payoffs of two players, each (play[state, action], moves[state, mine, theirs, next state])."""
    now = {(0, 0, 0): 1.0}
    executed = [play * (1 - noise) + (1 - play) * noise / (play.shape[1] - 1) for play, _ in players]
    total = np.zeros(2)
    for _ in range(turns):
        later = {}
        for (s, t, g), chance in now.items():
            for a, b in itertools.product(*map(range, rewards.shape[2:])):
                mass = chance * executed[0][s, a] * executed[1][t, b]
                total += mass * rewards[:, g, a, b]
                onward = np.einsum(
                    "i,j,k", players[0][1][s, a, b], players[1][1][t, b, a], transitions[g, a, b]
                )
                for key, share in np.ndenumerate(onward):
                    later[key] = later.get(key, 0) + mass * share
        now = later
    return total / turns
