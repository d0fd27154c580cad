"""Evolutionarily stable strategies, by Haigh's and Bomze's tests on the payoff matrix."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.core.arrays import Array, Bools, Floats, Ints
from arena.core.errors import SolverError
from arena.tournaments.evolution.payoffs import PayoffTable

# Payoffs are scaled to a range of 1, and closer than this they count as equal.
TIE = 1e-10
MAX_SUPPORTS = 1_000_000
# A support is compared with every strategy, 64 opponents to a word, so large tables allow fewer.
_MOST_WORDS, _WORDS_AT_ONCE, _AT_ONCE = 200_000_000, 2**23, 256
_PIVOTS_EACH = 10
_MOST_TIES = 16


@dataclass(frozen=True, repr=False, eq=False)
class StableStrategies:
    """All evolutionarily stable strategies, pure and mixed: `shares` is [stable strategy, strategy].

    With two populations they are the strict equilibria (Selten 1980).
    """

    shares: pd.DataFrame
    method: str = f"enumeration of supports; payoffs within {TIE:g} of their range count as equal"

    def __len__(self) -> int:
        return len(self.shares)

    def __repr__(self) -> str:
        if self.shares.empty:
            return "No strategy or mix is evolutionarily stable."
        return "\n".join(
            ["Evolutionarily stable:", *(f"  {spell_shares(row)}" for _, row in self.shares.iterrows())]
        )


def spell_shares(shares: pd.Series[float]) -> str:
    if shares.index.nlevels > 1:
        return " against ".join(
            spell_shares(part.droplevel(0)) for _, part in shares.groupby(level=0, sort=False)
        )
    used = shares[shares > 0]
    return (
        str(used.index[0])
        if len(used) == 1
        else " + ".join(f"{share:.4g} {name}" for name, share in used.items())
    )


def stable_strategies(payoffs: PayoffTable) -> StableStrategies:
    tables, _ = payoffs.standardised("evolutionary stability")
    found = _strict_equilibria(*tables) if len(tables) == 2 else _stable_mixes(tables[0])
    return StableStrategies(
        pd.DataFrame(np.reshape(found, (-1, len(payoffs.labels))), columns=payoffs.labels)
    )


def _strict_equilibria(first: Floats, second: Floats) -> list[Floats]:
    best = [table >= table.max(axis=0) - TIE for table in (first, second)]
    rows, columns = (replies & (replies.sum(axis=0) == 1) for replies in best)
    return [
        np.r_[np.arange(len(first)) == row, np.arange(len(second)) == column].astype(np.float64)
        for row, column in np.argwhere(rows & columns.T)
    ]


def _stable_mixes(table: Floats) -> list[Floats]:
    if only := _only_equilibrium(table):
        return only
    search = _Supports(table)
    search.check(search.estimate())
    stack, tried = [search.singles], 0
    found: list[Floats] = []
    while stack:
        supports, joiners = stack.pop()
        if len(supports) > search.at_once:
            stack.append((supports[search.at_once :], joiners[search.at_once :]))
            supports, joiners = supports[: search.at_once], joiners[: search.at_once]
        tried += len(supports)
        search.check(tried / 2)  # The estimate may have been low.
        found += [mix for mix in _equilibria(table, supports) if _resists_ties(table, mix)]
        if len((larger := search.grown(supports, joiners))[0]):
            stack.append(larger)
    return sorted(found, key=lambda mix: (np.count_nonzero(mix), np.flatnonzero(mix).tolist()))


def _only_equilibrium(table: Floats) -> list[Floats]:
    """If the payoff curves down in every direction, there is one equilibrium, and it is stable.

    It is sought by Murty's pivots: the first strategy that is wrongly in or out changes sides.
    """
    count = len(table)
    if count == 1 or np.linalg.eigvalsh(_along(table + table.T, np.arange(count)[None]))[0, -1] >= -TIE:
        return []
    used = np.ones(count, dtype=bool)
    for _ in range(_PIVOTS_EACH * count):
        mix = np.zeros(count)
        mix[used] = _indifferent(table, np.flatnonzero(used)[None])[0]
        earned = table @ mix
        if not (wrong := np.where(used, mix <= TIE, earned > earned @ mix + TIE)).any():
            return [mix]
        used[wrong.argmax()] ^= True
    return []


class _Supports:
    """The payoff must curve down along a stable mix's support, and so along every part of it.

    Each support goes with its joiners: the later strategies that could still be added to it.
    """

    def __init__(self, table: Floats) -> None:
        curved = table + table.T
        # A strategy with a copy is never stable, alone or in a mix, since the copy can drift in.
        _, kinds, copies = np.unique(
            np.hstack([table, table.T]), axis=0, return_inverse=True, return_counts=True
        )
        usable = copies[kinds.ravel()] == 1
        bends = curved.diagonal()[:, None] + curved.diagonal() - 2 * curved < -TIE
        self._curved, self._later, self._holds = curved, np.triu(bends & usable), _holds_its_own(table)
        self.singles = np.flatnonzero(usable)[:, None], self._later[usable]
        self.at_once = int(np.clip(_WORDS_AT_ONCE // self._holds.size, 1, _AT_ONCE))
        self._most = min(MAX_SUPPORTS, _MOST_WORDS // self._holds[0].size)

    def grown(self, supports: Ints, joiners: Bools) -> tuple[Ints, Bools]:
        parents, added = np.nonzero(_undominated(self._holds, supports, joiners))
        larger = np.column_stack([supports[parents], added])
        concave = np.linalg.eigvalsh(_along(self._curved, larger))[:, -1] < -TIE
        parents, added = parents[concave], added[concave]
        joiners = np.zeros_like(joiners)
        joiners[parents, added] = True
        return larger[concave], joiners[parents] & self._later[added]

    def estimate(self) -> float:
        """How many there are, from an even sample of each size. It stops once they are too many."""
        (supports, joiners), weight, total = self.singles, 1.0, 0.0
        while len(supports) and (total := total + weight * len(supports)) <= self._most:
            parts = min(len(supports), self.at_once)
            kept = (2 * np.arange(parts) + 1) * len(supports) // (2 * parts)
            weight *= len(supports) / parts
            supports, joiners = self.grown(supports[kept], joiners[kept])
        return total

    def check(self, supports: float) -> None:
        if supports > self._most:
            raise SolverError(
                f"more than about {self._most:,} sets of these {len(self._curved):,} strategies could mix stably, "
                "which is the limit; enter fewer strategies"
            )


def _holds_its_own(table: Floats) -> Array:
    """[strategy, word, rival]: bits for the opponents against which it earns no less than the rival."""
    return np.array([_bits(row >= table - TIE).T for row in table])


def _bits(flags: Bools) -> Array:
    padded = np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64)


def _undominated(holds: Array, supports: Ints, joiners: Bools) -> Bools:
    """The joiners that are left once those go who earn less than some rival against all who may be present."""
    joiners = joiners.copy()
    changed = np.flatnonzero(joiners.any(axis=1))
    while len(changed):
        present = joiners[changed]
        np.put_along_axis(present, supports[changed], True, axis=1)
        rows, strategies = np.nonzero(present)
        held: Array = np.bitwise_or.reduce(holds[strategies] & _bits(present)[rows, :, None], axis=1)
        beaten = held.min(axis=1) == 0
        rows, strategies = changed[rows[beaten]], strategies[beaten]
        joiners[rows[~joiners[rows, strategies]]] = False
        joiners[rows, strategies] = False
        changed = np.unique(rows[joiners[rows].any(axis=1)])
    return joiners


def _along(curved: Floats, supports: Ints) -> Floats:
    """The quadratic form in the directions from the first strategy of each support to its others."""
    block = curved[supports[:, :, None], supports[:, None]]
    return block[:, 1:, 1:] - block[:, :1, 1:] - block[:, 1:, :1] + block[:, :1, :1]


def _indifferent(table: Floats, supports: Ints) -> Floats:
    """The weights, of any sign, against which all of a support earn the same."""
    size = supports.shape[1]
    systems = np.ones((len(supports), size, size))
    block = table[supports[:, :, None], supports[:, None]]
    systems[:, 1:] = block[:, 1:] - block[:, :1]
    return np.linalg.solve(systems, np.eye(size)[0])


def _equilibria(table: Floats, supports: Ints) -> Floats:
    weights = _indifferent(table, supports)
    inside = (weights > TIE).all(axis=1)
    mixes = np.zeros((inside.sum(), len(table)))
    np.put_along_axis(mixes, supports[inside], weights[inside], axis=1)
    earned = mixes @ table.T
    unbeaten: Floats = mixes[earned.max(axis=1) <= (earned * mixes).sum(axis=1) + TIE]
    return unbeaten


def _resists_ties(table: Floats, mix: Floats) -> bool:
    """Whether every mutant that does as well against the mix does worse against itself than the mix does."""
    earned, support = table @ mix, np.flatnonzero(mix)
    tied = np.flatnonzero((earned >= earned @ mix - TIE) & (mix == 0))
    form, free = -_along(table + table.T, np.r_[support, tied][None])[0], len(support) - 1
    side = form[:free, free:]
    return _is_strictly_copositive(form[free:, free:] - side.T @ np.linalg.solve(form[:free, :free], side))


def _is_strictly_copositive(form: Floats) -> bool:
    """Kaplan (2000): no principal submatrix has a positive eigenvector whose eigenvalue is 0 or less."""
    if (form.diagonal() <= TIE).any():
        return False
    doubtful = np.flatnonzero((form < 0).any(axis=1))
    if len(doubtful) == 0 or np.linalg.eigvalsh(form)[0] > TIE:
        return True
    if len(doubtful) > _MOST_TIES:
        raise SolverError(
            f"{len(doubtful)} strategies tie with an equilibrium, and the limit is {_MOST_TIES}; enter fewer"
        )
    for size in range(2, len(doubtful) + 1):
        parts = np.array(list(itertools.combinations(doubtful, size)))
        values, vectors = np.linalg.eigh(form[parts[:, :, None], parts[:, None]])
        if ((values <= TIE) & ((vectors > 0).all(axis=1) | (vectors < 0).all(axis=1))).any():
            return False
    return True
