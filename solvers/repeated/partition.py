"""Which states of a machine can be reached, and which of them behave alike."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np

from arena.core.arrays import Bools, Floats, Ints


def merge_states(start: Floats, play: Floats, targets: Ints, chances: Floats) -> tuple[Ints, Ints]:
    """One state to keep for each kind of reachable state, and each old state's new number.

    `targets` and `chances` are [state, case..., branch]. The numbering is by breadth-first search from the
    start, so machines that behave alike come out the same if their transitions are certain.
    """
    shape = (len(start), -1, targets.shape[-1])
    targets, chances = targets.reshape(shape), chances.reshape(shape)
    order = reachable(start, targets, chances)
    kinds = _kinds(order, play, targets, chances)
    firsts: dict[int, int] = {}
    for state in order:
        firsts.setdefault(kinds[state], state)
    place = {kind: number for number, kind in enumerate(firsts)}
    numbers = np.zeros(len(start), np.int64)
    numbers[order] = [place[kinds[state]] for state in order]
    return np.array(list(firsts.values())), numbers


def reachable(start: Floats, targets: Ints, chances: Floats | Bools) -> list[int]:
    """The states that some history leads to, nearest first."""
    order: list[int] = np.flatnonzero(start).tolist()
    following = np.where(chances > 0, targets, order[0]).reshape(len(start), -1).tolist()
    seen = set(order)
    for state in order:
        for target in following[state]:
            if target not in seen:
                seen.add(target)
                order.append(target)
    return order


def rounded(values: Floats) -> Floats:
    """Without the last few bits, which differ between two ways to work out one chance."""
    mantissas, exponents = np.frexp(values)
    shorter: Floats = np.ldexp(np.round(mantissas * 2.0**44), exponents - 44)
    return shorter


def _kinds(states: list[int], play: Floats, targets: Ints, chances: Floats) -> dict[int, int]:
    """The coarsest partition whose members play alike and move to each part with the same chances.

    The largest piece of a split keeps its number, and only states that lead to a renumbered one are
    looked at again, so the time is near linear (Hopcroft 1971).
    """
    plays: dict[bytes, int] = {}
    alike = rounded(play)
    kinds = {state: plays.setdefault(alike[state].tobytes(), len(plays)) for state in states}
    members: list[set[int]] = [set() for _ in plays]
    sources = defaultdict(set)
    heads, weights = targets.tolist(), chances.tolist()
    for state in states:
        members[kinds[state]].add(state)
        for target in targets[state][chances[state] > 0].tolist():
            sources[target].add(state)

    def signature(state: int) -> Hashable:
        if targets.shape[-1] == 1:
            return tuple([kinds[target] for (target,) in heads[state]])
        totals: dict[tuple[int, int], float] = defaultdict(float)
        for case, branches in enumerate(zip(heads[state], weights[state], strict=True)):
            for target, chance in zip(*branches, strict=True):
                if chance:
                    totals[case, kinds[target]] += chance
        return frozenset((key, f"{total:.13g}") for key, total in totals.items())

    stale = set(states)
    while stale:
        splits: dict[int, dict[Hashable, set[int]]] = defaultdict(lambda: defaultdict(set))
        for state in stale:
            splits[kinds[state]][signature(state)].add(state)
        stale = set()
        for kind, by_signature in splits.items():
            for piece in by_signature.values():
                members[kind] -= piece
            members[kind], *moved = sorted([members[kind], *by_signature.values()], key=len, reverse=True)
            for piece in filter(None, moved):
                for state in piece:
                    kinds[state] = len(members)
                    stale |= sources[state]
                members.append(piece)
    return kinds
