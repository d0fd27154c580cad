"""Random games of the kinds that break solvers, and known answers where they are at hand."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import arena

CASES = Path(__file__).parents[2].parent / "shared" / "cases"


def _ints(rng, shape, top):
    return rng.integers(0, top + 1, shape).astype(object)


def _penalised(rng, shape):
    table = _ints(rng, shape, 9)
    table.flat[rng.integers(table.size)] = -(10**15)
    return table


KINDS = {
    "floats": lambda rng, shape: rng.random(shape),
    "win or lose": lambda rng, shape: _ints(rng, shape, 1),
    "small integers": lambda rng, shape: _ints(rng, shape, 3),
    "percentages": lambda rng, shape: _ints(rng, shape, 100),
    "all equal": lambda rng, shape: np.full(shape, 7),
    "tenths": lambda rng, shape: rng.integers(0, 5, shape) / 10,
    "nearly tied": lambda rng, shape: _ints(rng, shape, 2) + _ints(rng, shape, 2) * Fraction(1, 10**13),
    "tied in floats": lambda rng, shape: _ints(rng, shape, 2) * 10**30 + _ints(rng, shape, 2),
    "huge offset": lambda rng, shape: _ints(rng, shape, 9) + 10**25,
    "mixed magnitudes": lambda rng, shape: (
        _ints(rng, shape, 9) * Fraction(10) ** (_ints(rng, shape, 24) - 12)
    ),
    "one huge penalty": _penalised,
}


def hard_game(kind, shape, seed):
    rng = np.random.default_rng([seed, *shape])
    return arena.Game(*(KINDS[kind](rng, shape) for _ in shape))


def known_bimatrix_cases():
    file = CASES / "bimatrix.jsonl"
    if not file.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason="the known answers are not here"))]
    return [pytest.param(case, id=case["name"]) for case in map(json.loads, file.read_text().splitlines())]
