"""Which strategies people play: the strategy frequency estimation of Dal Bó and Fréchette (2011), by EM."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arena.core.arguments import Progress, probability
from arena.core.arrays import Floats, Ints
from arena.core.display import as_html
from arena.core.errors import InputError
from arena.engine.registry import PlayerLike
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.learners.supervised.candidates import USUAL_CANDIDATES, Candidates
from arena.learners.unsupervised.mixture import ERROR, Mixture
from arena.learners.unsupervised.plays import read_plays

MAX_CELLS = 50_000_000


@dataclass(frozen=True, repr=False)
class Identification:
    """Maximum-likelihood estimates, with profile-likelihood intervals at the level `confidence`.

    Attributes:
        shares: a row for each candidate, with its `share`, `low` and `high`.
        error, error_interval: the chance that a move is not the one intended.
        posteriors: [subject, candidate], the chance that the subject follows it.
        alike: groups of candidates that these plays cannot tell apart. Only a group's total share
            means anything; it is split evenly.
    """

    shares: pd.DataFrame
    error: float
    error_interval: tuple[float, float]
    posteriors: pd.DataFrame
    alike: tuple[tuple[str, ...], ...]
    log_likelihood: float
    moves: int
    confidence: float

    @property
    def summary(self) -> str:
        low, high = self.error_interval
        return (
            f"{len(self.posteriors):,} subjects, {self.moves:,} moves; "
            f"error rate {self.error:.3f} ({low:.3f} to {high:.3f})"
        )

    @property
    def notes(self) -> list[str]:
        return [
            f"These plays cannot tell {' from '.join(group)}; only their total is known."
            for group in self.alike
        ]

    def __repr__(self) -> str:
        return "\n".join([self.summary, self.shares.to_string(float_format="{:.3f}".format), *self.notes])

    def _repr_html_(self) -> str:
        return as_html(self.summary, self.shares, *self.notes)


def identify(
    plays: Any,
    candidates: Iterable[PlayerLike] = USUAL_CANDIDATES,
    *,
    game: GameLike = DEFAULT_GAME,
    columns: Mapping[str, str] | None = None,
    codes: Mapping[Any, str] | None = None,
    confidence: float = 0.95,
    progress: Progress | None = None,
) -> Identification:
    """Estimate the share of each candidate in `plays`, a file or DataFrame that `read_plays` accepts.

    Each subject follows one candidate throughout, starts it afresh in every match, and slips
    independently on each move. Candidates react to the moves as they were made.
    """
    confidence = probability(confidence, "confidence", below_one=True)
    stage = as_stochastic_game(game)
    table = read_plays(plays, game=stage, columns=columns, codes=codes)
    pack = Candidates.of(candidates, stage, seat=0)
    if len(pack.their_labels) < 2:
        raise InputError(f"subjects have only one action in {stage.name}, so there is nothing to identify")
    subjects, names = pd.factorize(table["subject"])
    evidence, levels = _evidence(table, subjects, pack)
    # Short experiments leave many subjects with the same record.
    records, record_of, sharing = np.unique(evidence, axis=0, return_inverse=True, return_counts=True)
    mixture = Mixture(np.ascontiguousarray(records.T), sharing, levels, len(pack.their_labels))
    best, intervals = mixture.best_fit(), []
    for done, index in enumerate([*range(len(pack.names)), ERROR], 1):
        intervals.append(mixture.interval(best, index, confidence))
        if progress is not None:
            progress(done / len(best.estimates))
    shares = np.column_stack([best.estimates, intervals])[:ERROR]
    groups: dict[bytes, list[str]] = {}
    for name, counts in zip(pack.names, mixture.counts.swapaxes(0, 1), strict=True):
        groups.setdefault(counts.tobytes(), []).append(name)
    return Identification(
        shares=pd.DataFrame(shares, pd.Index(pack.names, name="name"), ["share", "low", "high"]),
        error=float(best.estimates[ERROR]),
        error_interval=intervals[ERROR],
        posteriors=pd.DataFrame(
            best.posteriors.T[record_of.ravel()], names.rename("subject"), list(pack.names)
        ),
        alike=tuple(tuple(group) for group in groups.values() if len(group) > 1),
        log_likelihood=best.log_likelihood,
        moves=len(table),
        confidence=confidence,
    )


def _evidence(table: pd.DataFrame, subjects: Ints, pack: Candidates) -> tuple[Floats, Floats]:
    """Counts [subject, candidate, level] and the levels, from following every candidate through all matches at once."""
    own, other = (
        pd.Index(labels).get_indexer(pd.Index(table[column]))
        for column, labels in zip(("move", "other"), pack.perspective.game.actions, strict=True)
    )
    levels, level_of = np.unique(pack.play[:, 0], return_inverse=True)
    level_of = level_of.reshape(len(pack.play), -1)
    shape = (int(subjects.max()) + 1, len(pack.names), len(levels))
    if np.prod(shape) > MAX_CELLS:
        raise InputError(
            f"subjects, candidates and their distinct chances make {shape}; the limit is {MAX_CELLS:,} cells"
        )
    counts = np.zeros(shape)
    opening = (table.groupby(["subject", "match"], sort=False).cumcount() == 0).to_numpy()
    rows, goes_on = np.flatnonzero(opening), np.append(~opening[1:], False)
    modes = np.tile(pack.first, (len(rows), 1))
    while len(rows):
        moves = own[rows, None]
        np.add.at(counts, (subjects[rows, None], np.arange(shape[1]), level_of[modes, moves]), 1)
        modes = pack.following[modes, other[rows, None], moves, 0][goes_on[rows]]
        rows = rows[goes_on[rows]] + 1
    return counts, levels
