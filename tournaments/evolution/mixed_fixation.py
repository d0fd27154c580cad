"""Exact fixation in a well-mixed population. All sums and products are taken in logarithms."""

import math

import numpy as np

from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError
from arena.tournaments.evolution.chains import Fixation, absorption, log_sum
from arena.tournaments.evolution.selection import BIRTH_DEATH, DEATH_BIRTH, WRIGHT_FISHER, Selection

MAX_WRIGHT_FISHER = 4000
MAX_SIZE_FOR_TIMES = 10**7
_BLOCK = 2**15


def log_fixations(payoffs: Floats, selection: Selection, size: int, mutants: Ints, residents: Ints) -> Floats:
    """[2, pair]: the log chance that each mutant takes over its resident, and that of the reverse.

    For the rules that change one individual at a time.
    """
    logs = np.empty((2, len(mutants)))
    width = max(1, _BLOCK // size)
    for first in range(0, len(mutants), width):
        some = slice(first, first + width)
        total, product = np.zeros((2, len(mutants[some])))
        for start in range(1, size, _BLOCK):
            counts = np.arange(start, min(start + _BLOCK, size), dtype=np.float64)
            lead = _lead(payoffs, selection, size, mutants[some], residents[some], counts)
            products = product[:, None] + np.cumsum(_log_odds(selection, size, counts, lead), axis=1)
            total, product = np.logaddexp(total, log_sum(products)), products[:, -1]
        logs[:, some] = -total, np.minimum(product - total, 0)
    return logs


def fate(payoffs: Floats, selection: Selection, size: int, mutant: int, resident: int) -> Fixation:
    """The chance and the times, as in Traulsen and Hauert (2009) for the rules that change one at a time."""
    most = MAX_WRIGHT_FISHER if selection.code == WRIGHT_FISHER else MAX_SIZE_FOR_TIMES
    if size > most:
        raise InputError(
            f"size is {size:,}, and this exact answer is limited to {most:,} under the {selection.rule} rule; "
            "use simulate_fixation"
        )
    counts = np.arange(1, size, dtype=np.float64)
    lead = _lead(payoffs, selection, size, np.array([mutant]), np.array([resident]), counts)[0]
    if selection.code == WRIGHT_FISHER:
        return _wright_fisher(size, np.log(counts / (size - counts)) + lead)
    products = np.r_[0, np.cumsum(_log_odds(selection, size, counts, lead))]
    below, above = np.logaddexp.accumulate(products), np.logaddexp.accumulate(products[::-1])[::-1]
    visits = (above[1:] - products[1:]) - below[-1] - _log_gain(selection, size, counts, lead)
    return Fixation.from_visits(-below[-1], visits, below[:-1] - below[-1])


def _lead(
    payoffs: Floats, selection: Selection, size: int, mutants: Ints, residents: Ints, counts: Floats
) -> Floats:
    """[pair, count]: the log of a mutant's fitness over a resident's, with that many mutants."""
    others = payoffs.ndim - 1
    logs = []
    for own, other_mutants in ((mutants, counts - 1), (residents, counts)):
        met = np.array([payoffs[own, *[mutants] * n, *[residents] * (others - n)] for n in range(others + 1)])
        # Newton's series for the hypergeometric mean. For pairs it is b + (a - b) * share.
        mean, chance = met[0, :, None], np.ones(len(counts))
        for n in range(1, others + 1):
            met, chance = np.diff(met, axis=0), chance * (other_mutants - n + 1) / (size - n)
            mean = mean + math.comb(others, n) * met[0, :, None] * chance
        logs.append(selection.logs(mean))
    return logs[0] - logs[1]


def _log_odds(selection: Selection, size: int, counts: Floats, lead: Floats) -> Floats:
    """The log of the chance to lose a mutant over the chance to gain one."""
    if selection.code != DEATH_BIRTH:
        return -lead
    return _log_gain(selection, size, size - counts, -lead) - _log_gain(selection, size, counts, lead)


def _log_gain(selection: Selection, size: int, counts: Floats, lead: Floats) -> Floats:
    """The log chance that one step adds a mutant."""
    rest = size - counts
    if selection.code in (BIRTH_DEATH, DEATH_BIRTH):
        rivals = rest - (selection.code == DEATH_BIRTH)
        with np.errstate(divide="ignore"):
            return np.log(rest / size) - np.logaddexp(0, np.log(rivals / counts) - lead)
    return np.log(rest / size * counts / (size - 1)) - np.logaddexp(0, -lead)


def _wright_fisher(size: int, log_odds: Floats) -> Fixation:
    """`log_odds` are those of a mutant parent, with 1 to size - 1 mutants."""
    born = np.arange(size + 1)
    factorials = np.array([math.lgamma(count + 1) for count in range(size + 1)])
    chain = np.zeros((size + 1, size + 1))
    chain[1:-1] = factorials[-1] - factorials - factorials[::-1]
    chain[1:-1] -= np.outer(np.logaddexp(0, -log_odds), born) + np.outer(
        np.logaddexp(0, log_odds), size - born
    )
    return absorption(chain, np.where(born == 1, 0, -np.inf))
