"""Which features matter, and so what an opponent reacts to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from arena.core.arguments import one_of, probability, whole_number
from arena.core.arrays import Ints
from arena.core.errors import InputError
from arena.engine.match import Match, MatchResult
from arena.engine.registry import PlayerLike
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.learners.unsupervised.information import mutual_information, outcome_codes

METHODS = ("filter", "forward", "backward")
_FOLDS = 5


def history_features(
    match: MatchResult, *, seat: int = 0, depth: int = 2
) -> tuple[pd.DataFrame, pd.Series[Any]]:
    """A row for each turn with what the player in `seat` had seen, and the move that it then made.

    `own-1` is its last move, `other-2` the opponent's move before last, and so on back to `depth`.
    """
    return _history_tables([match], seat, depth)


def _history_tables(
    matches: Sequence[MatchResult], seat: int, depth: int
) -> tuple[pd.DataFrame, pd.Series[Any]]:
    game, turns = matches[0].game, len(matches[0].actions)
    seat, depth = (
        whole_number(seat, "seat", least=0, most=game.player_count - 1),
        whole_number(depth, "depth"),
    )
    if depth >= turns:
        raise InputError(f"depth is {depth}, and the match has only {turns} turns; give a lesser depth")
    actions, states = (
        np.concatenate([getattr(each, part) for each in matches]) for part in ("actions", "states")
    )
    rows = np.flatnonzero(np.arange(len(actions)) % turns >= depth)
    moves = [np.array(labels)[own] for labels, own in zip(game.actions, actions.T, strict=True)]
    others = {
        ("other" if len(moves) == 2 else game.players[i]): own for i, own in enumerate(moves) if i != seat
    }
    columns = {"state": np.array(game.states)[states[rows]]} if game.state_count > 1 else {}
    for lag in range(1, depth + 1):
        columns |= {f"{who}-{lag}": own[rows - lag] for who, own in {"own": moves[seat], **others}.items()}
    return pd.DataFrame(columns), pd.Series(moves[seat][rows], name="move")


def relevance(X: Any, y: Any, *, significance: float | None = 0.001) -> pd.DataFrame:
    """A row for each categorical feature: what it tells of `y`, and its relevance (Kohavi and John 1997).

    `information` is its mutual information with `y`, and `unique` the same given all other features,
    in bits. A feature is "strong" if it tells something that all the others do not, "weak" if it does
    so beside fewer of them, and otherwise "irrelevant". Dependence is judged by G-tests, with a chance
    of about `significance` of a false alarm for each feature; None takes the rows as the whole population.
    """
    names, columns, labels = _coded(X, y, most=12)
    level = None if significance is None else probability(significance, "significance")
    # keys[s]: each row's joint value on the features whose bits are set in s.
    keys = [np.zeros(len(labels), dtype=np.int32)]
    for column in columns.T:
        keys += [pd.factorize(key * np.int64(column.max() + 1) + column)[0].astype(np.int32) for key in keys]
    rows = []
    for index, column in enumerate(columns.T):
        contexts = [key for subset, key in enumerate(keys) if not subset >> index & 1]
        each = None if level is None else level / len(contexts)
        if _depends(column, labels, contexts[-1], level):
            verdict = "strong"
        else:
            verdict = (
                "weak" if any(_depends(column, labels, key, each) for key in contexts[:-1]) else "irrelevant"
            )
        rows.append(
            (mutual_information(column, labels), mutual_information(column, labels, contexts[-1]), verdict)
        )
    return pd.DataFrame(rows, names, ["information", "unique", "relevance"])


def select_features(
    X: Any, y: Any, method: str = "backward", *, estimator: Any = None, tolerance: float = 0.005
) -> list[Any]:
    """The columns of `X` that are worth keeping.

    "filter" keeps those with more than `tolerance` bits about `y` on their own. The wrappers add
    ("forward") or drop ("backward") a column at a time, by the cross-validated Brier score of a
    classifier, ID3 by default: a column must be worth `tolerance`. Only "backward" is sure to find
    columns that matter only together.
    """
    tolerance = probability(tolerance, "tolerance")
    if one_of(method, "method", METHODS) == "filter":
        names, columns, labels = _coded(X, y)
        return [
            name
            for name, own in zip(names, columns.T, strict=True)
            if mutual_information(own, labels) > tolerance
        ]
    from sklearn.base import is_classifier
    from sklearn.dummy import DummyClassifier
    from sklearn.feature_selection import SequentialFeatureSelector
    from sklearn.model_selection import KFold, cross_val_score

    from arena.learners.supervised.id3 import ID3

    table, labels = _examples(X, y)
    if len(labels) < _FOLDS:
        raise InputError(f"there are {len(labels)} examples; cross-validation needs at least {_FOLDS}")
    data = np.column_stack(
        [own if own.dtype.kind in "biuf" else outcome_codes(own) for _, own in table.items()]
    )
    model = ID3(smoothing=2) if estimator is None else estimator
    if not hasattr(model, "__sklearn_tags__") or isinstance(model, type) or not is_classifier(model):
        raise InputError(f"estimator is {model!r:.80}; give a scikit-learn classifier, such as SVC()")
    judging = {"scoring": _brier, "cv": KFold(_FOLDS, shuffle=True, random_state=0)}
    kept = np.ones(data.shape[1], dtype=bool)
    if len(kept) > 1:
        step = tolerance if method == "forward" else -tolerance
        kept = (
            SequentialFeatureSelector(model, tol=step, direction=method, **judging).fit(data, labels).support_
        )
    # scikit-learn's search never ends with none of the columns, or with all of them.
    options = [(DummyClassifier(), np.zeros_like(kept)), (model, kept), (model, np.ones_like(kept))]
    if method == "forward" and kept.sum() < len(kept) - 1:
        options.pop()
    scores = [
        cross_val_score(m, data[:, mask], labels, **judging).mean() - tolerance * mask.sum()
        for m, mask in options
    ]
    if np.isnan(scores).any():
        raise InputError(f"{model!r:.80} failed on some folds; give more examples, or another estimator")
    return table.columns[options[int(np.argmax(scores))][1]].tolist()


def reacts_to(
    player: PlayerLike,
    *,
    game: GameLike = DEFAULT_GAME,
    seat: int = 0,
    depth: int = 2,
    turns: int = 20,
    repetitions: int = 250,
    noise: float = 0.1,
    seed: int = 0,
) -> pd.DataFrame:
    """The `relevance` of recent moves to a player's next one, in matches against random play.

    The noise moves the player off its own path. Without it, its own moves could not be told from their
    causes. The matches are short, so that what sets off a lasting grudge is seen many times.
    """
    stage = as_stochastic_game(game)
    players: list[PlayerLike] = ["random"] * stage.player_count
    players[whole_number(seat, "seat", least=0, most=stage.player_count - 1)] = player
    match = Match(*players, game=stage, turns=turns, noise=noise, restart=True, seed=seed)
    results = []
    for repetition in range(whole_number(repetitions, "repetitions")):
        match.repetition = repetition
        results.append(match.play())
    return relevance(*_history_tables(results, seat, depth))


def _examples(X: Any, y: Any) -> tuple[pd.DataFrame, Ints]:
    table, labels = pd.DataFrame(X), outcome_codes(y)
    if table.empty or len(table) != len(labels):
        raise InputError(
            f"X has shape {table.shape} and y {len(labels)} labels; give a row of features for each"
        )
    return table, labels


def _coded(X: Any, y: Any, most: int | None = None) -> tuple[list[Any], Ints, Ints]:
    table, labels = _examples(X, y)
    if most is not None and table.shape[1] > most:
        raise InputError(
            f"there are {table.shape[1]} features; every subset is tried, so the limit is {most}"
        )
    return table.columns.tolist(), np.column_stack([outcome_codes(own) for _, own in table.items()]), labels


def _depends(feature: Ints, labels: Ints, context: Any, level: float | None) -> bool:
    """A G-test within each context, with Williams' correction for those that have few examples."""
    cell = pd.factorize((context * np.int64(feature.max() + 1) + feature) * (labels.max() + 1) + labels)[0]
    first, counts = np.unique(cell, return_index=True)[1], np.bincount(cell)
    context = context[first].astype(np.int64)
    sizes = np.bincount(context, counts)
    expected, freedom, inflation = 1 / sizes[context], np.ones(len(sizes)), 1 / (6 * sizes)
    for values in (feature[first], labels[first]):
        pairs, places = np.unique(context * (values.max() + 1) + values, return_inverse=True)
        margins, owners = np.bincount(places, counts), pairs // (values.max() + 1)
        expected *= margins[places]
        freedom *= np.bincount(owners) - 1
        inflation *= sizes * np.bincount(owners, 1 / margins) - 1
    statistic = 2 * float(counts @ np.log(counts / expected))
    if level is None or not freedom.any():
        return statistic > 1e-9 * len(labels)
    return bool(chdtrc(freedom.sum(), max(statistic, 0) / (1 + inflation.sum() / freedom.sum())) < level)


def _brier(model: Any, X: Any, y: Ints) -> float:
    """Higher is better. A classifier without chances is certain of what it predicts."""
    chances = (
        model.predict_proba(X)
        if hasattr(model, "predict_proba")
        else model.predict(X)[:, None] == model.classes_
    )
    return float((chances * (2 * (y[:, None] == model.classes_) - 1.0 * chances)).sum(axis=1).mean())
