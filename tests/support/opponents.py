"""Random memory-one and memory-two opponents, and how much of the way to the best reply an agent gets."""

import itertools
from dataclasses import dataclass

import numpy as np

import arena
from arena import strategies
from arena.engine.registry import STRATEGIES

PAYOFFS = np.array([[3.0, 0.0], [5.0, 1.0]])
TURNS = 2000
AGENTS = [entry.name for entry in STRATEGIES.entries() if entry.family in ("supervised", "unsupervised")]


@dataclass(frozen=True)
class Opponent:
    machine: strategies.Machine
    random: float
    best: float
    regrets: np.ndarray


@dataclass(frozen=True)
class Shares:
    played: float
    expected: float


def long_run_payoffs(chances):
    """What random play, always defecting and the best reply earn a turn, by relative value iteration.

    Also [history, my action]: what the action loses against the best one.
    """
    size = len(chances)
    theirs = np.stack([chances, 1 - chances], axis=1)
    following = np.zeros((size, 2, 2), dtype=int)
    for mine, other in itertools.product(range(2), repeat=2):
        following[:, mine, other] = (4 * np.arange(size) + 2 * other + mine) % size
    gains = []
    for choose in (lambda q: q.mean(axis=1), lambda q: q[:, 1], lambda q: q.max(axis=1)):
        values, step = np.zeros(size), np.arange(size)
        while np.ptp(step) > 1e-9:
            worth = ((PAYOFFS + values[following]) * theirs[:, None]).sum(axis=2)
            step = choose(worth) - values
            values += step / 2
        gains.append(step.mean())
    return *gains, worth.max(axis=1, keepdims=True) - worth


def draw_opponents(count, seed):
    """Of each depth in turn, keeping those against which always defecting closes under half the gap."""
    generator, kept = np.random.default_rng(seed), []
    while len(kept) < count:
        chances = generator.uniform(0.05, 0.95, 4 ** (1 + len(kept) % 2))
        random, defecting, best, regrets = long_run_payoffs(chances)
        if defecting - random < (best - random) / 2:
            kept.append(
                Opponent(strategies.memory_n(chances, name=f"opponent-{len(kept)}"), random, best, regrets)
            )
    return kept


def late_payoff(agent, opponent, seed, **options):
    """The agent's mean payoff over the second half of a match."""
    return (
        arena.Match(agent, opponent, turns=TURNS, seed=seed, **options).play().payoffs[TURNS // 2 :, 0].mean()
    )


def shares_closed(agent, opponents, seed):
    """Summed gain over summed gap in the second half: as played, and with the luck of the draws taken out.

    For the second, each move is charged what it loses in expectation against the best one.
    """
    gained = lost = 0
    for each in opponents:
        match = arena.Match(agent, each.machine, turns=TURNS, seed=seed).play()
        rounds = 2 * match.actions[:, 1] + match.actions[:, 0]
        histories = (4 * rounds[:-2] + rounds[1:-1]) % len(each.regrets)
        lost += each.regrets[histories, match.actions[2:, 0]][-TURNS // 2 :].mean()
        gained += match.payoffs[TURNS // 2 :, 0].mean() - each.random
    gap = sum(each.best - each.random for each in opponents)
    return Shares(gained / gap, 1 - lost / gap)
