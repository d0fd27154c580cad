"""The hypotheses that fit everything seen so far (Mitchell 1982), and the halving algorithm."""

from typing import Any

import numpy as np
import pandas as pd

from arena.core.arrays import Floats, Ints
from arena.core.errors import InputError
from arena.learners.unsupervised.information import bits


def coded_table(hypotheses: Any) -> tuple[pd.DataFrame, Ints, list[Any]]:
    """A table [hypothesis, instance] of labels; the same with a number for each label; and the labels."""
    table = pd.DataFrame(hypotheses)
    if table.empty or table.isna().any(axis=None):
        raise InputError("give a table [hypothesis, instance] with a label in every cell")
    codes, labels = pd.factorize(table.to_numpy().ravel())
    return table, codes.reshape(table.shape).astype(np.int64), labels.tolist()


def vote_counts(codes: Ints) -> Floats:
    """[instance, label]: how many hypotheses give that label."""
    return np.stack([(codes == label).sum(axis=0) for label in range(codes.max() + 1)], axis=1).astype(float)


class VersionSpace:
    """Learns online from a table [hypothesis, instance] of labels, such as a `reply_table`.

    It predicts by plurality. A mistake then removes at least half of the hypotheses, so if one of
    them is right there are at most `mistake_bound` = log2 |H| mistakes, rounded down.

    >>> space = VersionSpace([[0, 0], [0, 1], [1, 1], [1, 0]])
    >>> space.observe(0, 1)
    >>> space.remaining, space.best_probe()
    ([2, 3], 1)
    """

    def __init__(self, hypotheses: Any) -> None:
        self.table, self._codes, self._labels = coded_table(hypotheses)
        self._alive = np.ones(len(self.table), dtype=bool)
        self.mistakes = 0
        self.mistake_bound = len(self.table).bit_length() - 1

    @property
    def remaining(self) -> list[Any]:
        return self.table.index[self._alive].tolist()

    def predict(self, instance: Any) -> Any:
        return self._labels[np.bincount(self._codes[self._alive, self._column(instance)]).argmax()]

    def observe(self, instance: Any, label: Any) -> None:
        """Drop the hypotheses that disagree. If that is all of them, raise and change nothing."""
        code = self._labels.index(label) if label in self._labels else -1
        agreeing = self._alive & (self._codes[:, self._column(instance)] == code)
        if not agreeing.any():
            raise InputError(
                f"no remaining hypothesis gives {label!r} for {instance!r}; the truth is not among them"
            )
        self.mistakes += int(self.predict(instance) != label)
        self._alive = agreeing

    def best_probe(self) -> Any:
        """The first instance that splits the remaining hypotheses most evenly, or None if none splits them."""
        gains = bits(vote_counts(self._codes[self._alive])).round(12)
        return self.table.columns.tolist()[int(gains.argmax())] if gains.any() else None

    def __repr__(self) -> str:
        return (
            f"<VersionSpace: {self._alive.sum()} of {len(self.table)} remain, after {self.mistakes} mistakes>"
        )

    def _column(self, instance: Any) -> int:
        if instance not in self.table.columns:
            raise InputError(f"{instance!r} is not an instance; give one such as {self.table.columns[-1]!r}")
        return int(np.arange(self.table.shape[1])[self.table.columns.get_loc(instance)])
