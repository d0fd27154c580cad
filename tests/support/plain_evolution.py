"""The rules of evolution written out plainly, as whole Markov chains, to judge the fast code by."""

import itertools
import math

import numpy as np


def mean_payoff(table, population, place):
    others = population[:place] + population[place + 1 :]
    groups = list(itertools.permutations(others, np.ndim(table) - 1))
    return sum(np.asarray(table)[(population[place], *group)] for group in groups) / len(groups)


def following(table, population, rule, selection, fitness, mutation):
    """The chance of each next population, as sorted tuples of strategies."""
    size, count, chances = len(population), len(table), {}
    payoffs = [mean_payoff(table, population, place) for place in range(size)]
    fit = [1 - selection + selection * p if fitness == "linear" else math.exp(selection * p) for p in payoffs]
    becomes = np.where(np.eye(count), 1 - mutation, mutation / (count - 1))
    if rule == "wright-fisher":
        child = sum(f * becomes[parent] for f, parent in zip(fit, population, strict=True)) / sum(fit)
        for brood in itertools.product(range(count), repeat=size):
            key = tuple(sorted(brood))
            chances[key] = chances.get(key, 0) + child[list(brood)].prod()
        return chances
    for dying, parent in itertools.product(range(size), repeat=2):
        if rule == "moran":
            child = fit[parent] / sum(fit) * becomes[population[parent]]
        elif parent == dying:
            continue
        elif rule == "death-birth":
            child = fit[parent] / (sum(fit) - fit[dying]) * becomes[population[parent]]
        else:
            copies = 1 / (1 + math.exp(selection * (payoffs[dying] - payoffs[parent])))
            child = becomes[population[dying]].copy()
            child[population[dying]] -= (1 - mutation) * copies
            child[population[parent]] += (1 - mutation) * copies
            child /= size - 1
        for strategy, chance in enumerate(child):
            key = tuple(sorted([*population[:dying], strategy, *population[dying + 1 :]]))
            chances[key] = chances.get(key, 0) + chance / size
    return chances


def chain(table, size, rule, selection, fitness="exponential", mutation=0):
    states = list(itertools.combinations_with_replacement(range(len(table)), size))
    rows = [following(table, state, rule, selection, fitness, mutation) for state in states]
    return states, np.array([[row.get(state, 0) for state in states] for row in rows])


def fate(table, size, rule, selection, fitness="exponential"):
    """Strategy 1 as the mutant: its chance, its time if it wins, and the time either way."""
    _, chances = chain(table, size, rule, selection, fitness)
    visits = np.linalg.inv(np.eye(size - 1) - chances[1:-1, 1:-1])
    wins = visits @ chances[1:-1, -1]
    return wins[0], visits[0] @ wins / wins[0], visits[0].sum()


def long_run_shares(table, size, rule, selection, fitness, mutation):
    states, chances = chain(table, size, rule, selection, fitness, mutation)
    masses = np.linalg.matrix_power(chances, 2**14)[0]
    return masses @ np.array([np.bincount(state, minlength=len(table)) for state in states]) / size
