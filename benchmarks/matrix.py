"""One-shot solvers beside lrsnash, QuantEcon, scipy and Nashpy, on fresh random games.

Arena's times include building the game, and its answers are exact unless a row says floats.
`lrsnash` (Debian's lrslib) must be on the PATH. The peers need minutes at 18x18, so that size runs
only on request: `python benchmarks/matrix.py largest`.
"""

import harness  # isort: skip

import itertools
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import nashpy
import numba
import numpy as np
from quantecon import game_theory
from quantecon.optimize import minmax
from scipy.optimize import linprog

import arena
from arena import solvers

rng = np.random.default_rng()


def once(work):
    """The time and the answer of one run."""
    started = harness.cpu_time()
    answer = work()
    return harness.cpu_time() - started, answer


def lrsnash(first, second):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "game")
        rows = [first.shape, *first, *second]
        file.write_text("\n".join(" ".join(map(str, row)) for row in rows) + "\n")
        lines = subprocess.run(["lrsnash", file], capture_output=True, text=True, check=True).stdout
    found, columns = set(), []
    for player, *numbers in (line.split() for line in lines.splitlines() if line[:2] in ("1 ", "2 ")):
        mix = tuple(map(Fraction, numbers[:-1]))
        if player == "2":
            columns.append(mix)
        else:
            found.update(itertools.product([mix], columns))
            columns = []
    return found


def quantecon_game(first, second):
    return game_theory.NormalFormGame([game_theory.Player(first * 1.0), game_theory.Player(second.T * 1.0)])


def ours(payoffs):
    took = harness.seconds(lambda: solvers.nash(arena.Game(*payoffs)), repeat=2, warm_up=False)
    return took, {found.strategies for found in solvers.nash(arena.Game(*payoffs))}


def against_lrsnash(work, games, target):
    mine = peer = 0
    for payoffs in games:
        (took, found), (peer_took, expected) = ours(payoffs), once(lambda p=payoffs: lrsnash(*p))
        assert found == expected
        mine, peer = mine + took, peer + peer_took
    harness.compare(work, mine / len(games), "lrsnash", peer / len(games), target=target)


def against_quantecon(work, games):
    mine = peer = 0
    for payoffs in games:
        (took, found), game = ours(payoffs), quantecon_game(*payoffs)
        peer_took, expected = once(lambda game=game: game_theory.vertex_enumeration(game))
        assert len(found) == len(expected)
        mine, peer = mine + took, peer + peer_took
    harness.compare(work, mine / len(games), "QuantEcon (floats)", peer / len(games), target=5)


def all_equilibria(sizes=((12, 20), (14, 3), (16, 1))):
    solvers.nash(arena.Game(*rng.random((2, 12, 12))))
    game_theory.vertex_enumeration(quantecon_game(*rng.random((2, 3, 3))))
    for size, count in sizes:
        work = f"all equilibria, {size}x{size}"
        against_lrsnash(f"{work}, payoffs 0..99", rng.integers(0, 100, (count, 2, size, size)), 10)
        against_quantecon(f"{work}, random floats", rng.random((count, 2, size, size)))


def small():
    """Here the fractions of the answer cost more than the search. QuantEcon's faster method is timed."""
    all_equilibria(sizes=())
    for size in (4, 8, 11):
        games = rng.random((40, 2, size, size))
        method = game_theory.support_enumeration if size < 7 else game_theory.vertex_enumeration
        mine = harness.seconds(lambda g=games: [solvers.nash(arena.Game(*payoffs)) for payoffs in g])
        peer = harness.seconds(lambda g=games, m=method: [m(quantecon_game(*payoffs)) for payoffs in g])
        work = f"all equilibria, {size}x{size}, random floats"
        harness.compare(work, mine / len(games), "QuantEcon (floats)", peer / len(games))


def largest():
    all_equilibria([(18, 1)])


def degenerate():
    solvers.nash(arena.Game(*rng.random((2, 12, 12))))
    for size in (12, 14):
        against_lrsnash(
            f"all equilibria, {size}x{size}, payoffs 0..3", rng.integers(0, 4, (4, 2, size, size)), 2
        )


def scipy_value(matrix):
    return -1 / linprog(-np.ones(matrix.shape[1]), matrix + 1, np.ones(len(matrix))).fun - 1


@numba.njit
def quantecon_values(matrices):
    return np.array([minmax(matrices[index])[0] for index in range(len(matrices))])


def against_faster(work, solve, matrices):
    sample = matrices[:100]
    assert np.allclose(solve(), quantecon_values(matrices))
    scipy_took, values = once(lambda: [scipy_value(matrix) for matrix in sample])
    assert np.allclose(values, quantecon_values(sample))
    peers = {
        "QuantEcon": harness.seconds(lambda: quantecon_values(matrices)),
        "scipy": scipy_took * len(matrices) / len(sample),
    }
    name = min(peers, key=peers.get)
    harness.compare(work, harness.seconds(solve), name, peers[name], target=2)


def minimax():
    small, large = rng.random((100_000, 5, 5)), rng.random((1, 300, 300))
    against_faster("minimax in floats, 100,000 5x5 games", lambda: solvers.minimax_batch(small).values, small)
    against_faster(
        "minimax in floats, 300x300", lambda: solvers.minimax(arena.Game.zero_sum(large[0])).value, large
    )


def lemke_howson():
    paths(50, count=40, target=None)
    paths(200, count=10, target=2)


def paths(size, count, target):
    warm = rng.random((2, 30, 30))
    solvers.lemke_howson(arena.Game(*warm))
    game_theory.lemke_howson(quantecon_game(*warm))
    times, games = np.zeros(4), 0
    while games < count:
        payoffs = rng.random((2, size, size))
        game = quantecon_game(*payoffs)
        # Some paths take millions of pivots; those games are skipped to keep the run short.
        peer, (mixes, facts) = once(
            lambda g=game: game_theory.lemke_howson(g, max_iter=40_000, full_output=True)
        )
        if facts.converged:
            same, found = once(lambda p=payoffs: solvers.lemke_howson(arena.Game(*p), label=0))
            assert np.allclose(np.array(found.strategies, dtype=float), mixes)
            default = once(lambda p=payoffs: solvers.lemke_howson(arena.Game(*p)))[0]
            capped = once(lambda g=game: game_theory.lemke_howson(g, capping=16, max_iter=40_000))[0]
            times, games = times + np.array([same, peer, default, capped]), games + 1
    same, peer, default, capped = times / games
    work = f"Lemke-Howson, {size}x{size}"
    harness.compare(f"{work}, the same path", same, "QuantEcon (floats)", peer, target=target)
    harness.compare(f"{work}, defaults", default, "QuantEcon with capping", capped, target=target)


def two_by_two():
    games = [rng.permutation(8).reshape(2, 2, 2) for _ in range(200)]
    mine = harness.seconds(lambda: [solvers.nash(arena.Game(*payoffs)) for payoffs in games])
    peer = harness.seconds(lambda: [list(nashpy.Game(*payoffs).support_enumeration()) for payoffs in games])
    harness.compare("all equilibria, 2x2", mine / len(games), "Nashpy (floats)", peer / len(games), target=1)


if __name__ == "__main__":
    on_request = [largest] * ("largest" in sys.argv)
    harness.run(small, all_equilibria, *on_request, degenerate, minimax, lemke_howson, two_by_two)
