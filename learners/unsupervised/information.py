"""Information in samples, such as a player's moves. Everything is in bits, and a plug-in estimate.

A sample is a sequence of outcomes of any type, or a table whose rows are joint outcomes. `entropy`,
`kl_divergence` and the codes also take a distribution, as a dict from outcome to chance or count.
"""

import functools
import heapq
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arguments import float_array, whole_number
from arena.core.arrays import Array, Floats, Ints
from arena.core.errors import InputError


def bits(counts: Array) -> Floats:
    """The entropy of the counts along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), np.finfo(float).tiny)
    entropies: Floats = 0.0 - (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)
    return entropies


def outcome_codes(*samples: Any) -> Ints:
    """A number from 0 for each row's joint outcome."""
    columns = [codes for sample in samples for codes, _ in _columns(sample)]
    _check_lengths(columns)
    return functools.reduce(_joined, columns)


def entropy(sample: Any) -> float:
    """H(X).

    >>> entropy("CCDD"), entropy({"C": 0.5, "D": 0.25, "quit": 0.25})
    (1.0, 1.5)
    """
    if isinstance(sample, Mapping):
        return float(bits(np.array(list(_distribution(sample).values()))))
    return joint_entropy(_not_a_tally(sample))


def joint_entropy(*samples: Any) -> float:
    """H(X, Y, ...)."""
    return _coded_entropy(outcome_codes(*samples))


def conditional_entropy(sample: Any, given: Any) -> float:
    """H(X | Y) = H(X, Y) - H(Y)."""
    return max(0.0, joint_entropy(sample, given) - joint_entropy(given))


def mutual_information(first: Any, second: Any, given: Any = None) -> float:
    """I(X; Y) = H(Y) - H(Y | X), or I(X; Y | Z).

    >>> mutual_information("CDCD", "DCDC"), mutual_information("CDCD", "CCDD")
    (1.0, 0.0)
    """
    context = () if given is None else (given,)
    one, other = outcome_codes(first, *context), outcome_codes(second, *context)
    _check_lengths([one, other])
    apart = _coded_entropy(other) - (joint_entropy(*context) if context else 0)
    return max(0.0, apart - (_coded_entropy(_joined(one, other)) - _coded_entropy(one)))


def kl_divergence(actual: Any, assumed: Any) -> float:
    """The extra bits an outcome that it costs to code `actual` as if it were `assumed`.

    It is not symmetric, and is infinite if `assumed` rules out something that happens.
    """
    chances, believed = _distribution(actual), _distribution(assumed)
    if chances.keys() - believed.keys():
        return float("inf")
    return max(0.0, float(sum(p * np.log2(p / believed[outcome]) for outcome, p in chances.items())))


def huffman_code(sample: Any) -> dict[Any, str]:
    """A shortest prefix code for the outcomes. A certain outcome needs no bits."""
    chances = _distribution(sample)
    words = dict.fromkeys(chances, "")
    heap = [(chance, order, [outcome]) for order, (outcome, chance) in enumerate(chances.items())]
    heapq.heapify(heap)
    while len(heap) > 1:
        rarest, next_rarest = heapq.heappop(heap), heapq.heappop(heap)
        for digit, (_, _, outcomes) in zip("10", (rarest, next_rarest), strict=True):
            words.update({outcome: digit + words[outcome] for outcome in outcomes})
        heapq.heappush(heap, (rarest[0] + next_rarest[0], rarest[1], rarest[2] + next_rarest[2]))
    return words


def code_length(sample: Any, *, block: int = 1) -> float:
    """Bits a move under the Huffman code for runs of `block` moves. A last, shorter run is left out.

    >>> code_length("CDCDCDCD"), code_length("CDCDCDCD", block=2)
    (1.0, 0.0)
    """
    if (block := whole_number(block, "block")) > 1:
        codes = outcome_codes(sample)
        if len(codes) < block:
            raise InputError(f"block is {block}, and there are only {len(codes)} moves; give a shorter one")
        sample = codes[: len(codes) // block * block].reshape(-1, block)
    chances = _distribution(sample)
    return sum(chances[outcome] * len(word) for outcome, word in huffman_code(chances).items()) / block


def _columns(sample: Any) -> list[tuple[Ints, Any]]:
    """Each column as codes, in order of appearance, and the outcomes that they stand for."""
    if isinstance(sample, Mapping) or not hasattr(sample, "__len__"):
        raise InputError(f"{sample!r:.60} is not a sample; give a sequence of outcomes")
    if isinstance(sample, pd.Series) or (isinstance(sample, np.ndarray) and sample.ndim == 1):
        columns = [pd.factorize(sample)]
    else:
        table = pd.DataFrame(list(sample) if isinstance(sample, str) else sample)
        columns = [pd.factorize(column) for _, column in table.items()]
    if not columns or not len(sample):
        raise InputError("a sample is empty; give at least one outcome")
    if any(codes.min() < 0 for codes, _ in columns):
        raise InputError("a sample has missing values; drop or fill them")
    if any(values.dtype.kind == "f" and np.any(values % 1) for _, values in columns):
        raise InputError(
            "a sample has fractions, which could be chances or measurements; give chances as a dict "
            "{outcome: chance}, and measurements in bins or as text"
        )
    return columns


def _check_lengths(columns: list[Ints]) -> None:
    if len(lengths := list(dict.fromkeys(map(len, columns)))) != 1:
        raise InputError(f"the samples have lengths {lengths}; give equal lengths")


def _joined(first: Ints, second: Ints) -> Ints:
    joint: Ints = pd.factorize(first * (second.max() + 1) + second)[0]
    return joint


def _coded_entropy(codes: Ints) -> float:
    return float(bits(np.bincount(codes)))


def _not_a_tally(sample: Any) -> Any:
    """What `value_counts` gives would pass for a sample of whole numbers."""
    if isinstance(sample, pd.Series) and sample.name == "count":
        raise InputError(
            "a Series called 'count' could be a tally or a sample; give its .to_dict() or its .tolist()"
        )
    return sample


def _distribution(sample: Any) -> dict[Any, float]:
    if not isinstance(sample, Mapping):
        columns = _columns(_not_a_tally(sample))
        joint = functools.reduce(_joined, [codes for codes, _ in columns])
        counts = np.bincount(joint)
        rows = np.empty_like(counts)
        rows[joint] = np.arange(len(joint))
        outcomes = [values[codes[rows]].tolist() for codes, values in columns]
        sample = dict(
            zip(
                outcomes[0] if len(columns) == 1 else zip(*outcomes, strict=True),
                counts.tolist(),
                strict=True,
            )
        )
    weights = float_array(list(sample.values()), "a chance")
    if (weights < 0).any() or not weights.any():
        raise InputError(f"the chances are {weights[:8].tolist()}; they must be non-negative, and not all 0")
    shares = (weights / weights.sum()).tolist()
    return {outcome: share for outcome, share in zip(sample, shares, strict=True) if share}
